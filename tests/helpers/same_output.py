"""usage: same_output.py EXPECTED ACTUAL. Compares XML as parsed trees, and text with tied rows in any order."""

import difflib
import itertools
import re
import sys
import xml.etree.ElementTree as ET


def tree_lines(element, depth=0):
    yield " " * depth + f"{element.tag} {sorted(element.attrib.items())} {(element.text or '').strip()}"
    for child in element:
        yield from tree_lines(child, depth + 1)


def text_lines(text):
    def count_of(line):
        row = re.match(r"\s*\d+ +[0-9.]+ +(?!:)", line)
        return row.group(0) if row else object()

    for _, rows in itertools.groupby(text.split("\n"), count_of):
        yield from sorted(rows)


def lines(path):
    text = open(path).read()
    return list(tree_lines(ET.fromstring(text)) if text.startswith("<?xml") else text_lines(text))


difference = list(difflib.unified_diff(*map(lines, sys.argv[1:]), lineterm=""))
print("\n".join(difference[:40]), end="")
sys.exit(bool(difference))
