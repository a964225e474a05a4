"""How long flat reports take."""

from collections.abc import Iterator

from harness import OPERF, PERF_RECORD, Row, race, wall_ms, workload

PERF_REPORT = ["perf", "report", "--stdio"]


def rows() -> Iterator[Row]:
    for name, lines_target in [("gm", 100), ("py", 20)]:
        wall_ms(PERF_RECORD + workload(name))
        wall_ms(OPERF + workload(name))
        yield race(f"`opreport -l`, {name}", PERF_REPORT, ["opreport", "-l"], 4)
        yield race(
            f"`opreport -d -g` against `--sort srcline`, {name}",
            [*PERF_REPORT, "--sort", "srcline"],
            ["opreport", "-d", "-g"],
            lines_target,
            repeats=1,
        )
