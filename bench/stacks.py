"""Recording and showing call stacks, against perf's copies of them."""

import os
import re
from collections.abc import Iterator

import harness
from harness import Row, against_perf, figure, growth, own_cost, race, recorder_rows, session_kb, wall_ms, workload

OPERF = [*harness.OPERF, "-g"]
PERF_RECORD = [*harness.PERF_RECORD, "--call-graph", "dwarf"]


def summary(command: list[str]) -> str:
    return harness.output_of("sh", "-c", '"$@" 2>&1 >/dev/null', "-", *OPERF, *command)


def number_before(text: str, words: str) -> float:
    return float(re.findall(r"([0-9.]+)" + words, text)[-1])


def perf_kb(*arguments: str) -> float:
    wall_ms([*PERF_RECORD, *arguments])
    return os.path.getsize("perf.data") / 1000


def recording_rows(name: str, target: float) -> Iterator[Row]:
    command = workload(name)
    share = number_before(summary(command), "% of the stacks")
    yield Row([f"Stacks that reach the root, {name}", "", f"{share}%", "", f"at least {target}%"], share >= target)
    ours = session_kb()
    yield against_perf(f"Stacks on disk, {name}", perf_kb(*command), ours, "kB", 100)
    yield against_perf(f"The same against `-z`, {name}", perf_kb("-z", *command), ours, "kB", 1)
    yield from recorder_rows(f"stacks, {name}", PERF_RECORD + command, OPERF + command, (2, 2))


def loss_row() -> Row:
    text = summary(["spin", "0.05", "threads", "200"])
    lost = number_before(text, " lost")
    share = 100 * lost / (lost + number_before(text, " samples,"))
    return Row(["Samples lost, 200 busy threads", "", f"{share:.3f}%", "", "under 0.1%"], share < 0.1)


def reading_rows(name: str, target: float) -> Iterator[Row]:
    command = workload(name)
    wall_ms(PERF_RECORD + command)
    wall_ms(OPERF + command)
    yield race(f"`opstack` against `--inline`, {name}", ["perf", "report", "--stdio", "--inline"], ["opstack"], target, repeats=1)
    (once,) = harness.medians(lambda: wall_ms(["opstack"]))
    for _ in range(9):
        wall_ms([*OPERF, "--append", *command])
    (tenfold,) = harness.medians(lambda: wall_ms(["opstack"]))
    yield growth(f"`opstack` at 10 times the samples, {name}", once, tenfold, "ms", 3)
    peak = own_cost(["opstack"]).peak_mb
    yield Row([f"Its peak memory, {name}", "", figure(peak, "MB"), "", "under 300 MB"], peak < 300)


def rows() -> Iterator[Row]:
    for name, share in [("gm", 99), ("py", 99), ("gxx", 99), ("sql", 99), ("node", 95)]:
        yield from recording_rows(name, share)
    yield loss_row()
    yield from reading_rows("gm", 100)
    yield from reading_rows("py", 20)
