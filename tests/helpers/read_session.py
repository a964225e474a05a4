"""Prints the samples of each image of a session. Written from doc/file-format.md alone."""

import collections
import pathlib
import struct
import subprocess
import sys
import zlib


class Cursor:
    def __init__(self, data):
        self.data, self.at = data, 0

    def number(self):
        value = shift = 0
        while True:
            byte = self.bytes(1)[0]
            value |= (byte & 0x7F) << shift
            shift += 7
            if byte < 0x80:
                return value

    def bytes(self, size):
        self.at += size
        return self.data[self.at - size : self.at]

    def string(self):
        return self.bytes(self.data.index(0, self.at) - self.at + 1)[:-1].decode()

    def fields(self, layout):
        """n: number, s: string, b: bytes, N and S: lists of numbers and strings, H: of sharings."""
        read = {
            "n": self.number,
            "s": self.string,
            "b": lambda: self.bytes(self.number()),
            "N": lambda: [self.number() for _ in range(self.number())],
            "S": lambda: [self.string() for _ in range(self.number())],
            "H": lambda: self.list("snnn"),
        }
        return [read[kind]() for kind in layout]

    def list(self, layout):
        return [self.fields(layout) for _ in range(self.number())]


def blocks(path, kind):
    data = path.read_bytes()
    while len(data) >= 24:
        header = struct.unpack_from("<4sHHIIII", data)
        assert header[:3] == (b"OPNG", 1, kind) and header[6] == zlib.crc32(data[:20])
        stored, data = data[24 : 24 + header[3]], data[24 + header[3] :]
        assert header[5] == zlib.crc32(stored)
        payload = subprocess.run(["zstd", "-d"], input=stored, capture_output=True).stdout
        assert len(payload) == header[4]
        yield Cursor(payload)


def read_data(cursor, totals):
    cursor.list("nnnnnnnssssnssnnnNHS")
    cursor.list("ssnnsnnsnnnn")
    images = cursor.list("nsbnnnnn")
    cursor.list("nnnnnsnsnn")
    for image in images:
        cursor.list("nns")
        length = cursor.number()
        columns = cursor.fields("n" * 3 * length)
        totals[image[1]] += sum(columns[2 * length :])
    for _table in ("nodes", "stacks"):
        cursor.fields("n" * 3 * cursor.number())
    return images


def file_path(image, serial):
    kind, name, image_id = image[:3]
    tree = {0: "{root}", 1: "{kern}", 2: "{kern}"}.get(kind, "{anon}")
    name = name.rsplit("/", 1)[-1] if kind == 1 else name
    return f"{tree}/{name}/{image_id.hex() or 'no-id'}.{serial}"


def main(session):
    totals = collections.Counter()
    (manifest,) = blocks(session / "manifest", 1)
    paths = [f"journal.{manifest.number()}"]
    images = read_data(manifest, totals)
    paths += [file_path(images[file[0]], file[1]) for file in manifest.list("nnnN")]
    for path in paths:
        for block in blocks(session / path, 2):
            read_data(block, totals)
    for name, count in (+totals).items():
        print(count, name)


main(pathlib.Path(sys.argv[1]))
