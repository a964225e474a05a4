"""What a sample costs through the driver, in the arm64 guest whose clock counts instructions."""

from collections.abc import Iterator

from harness import TOP, Row, against_perf, output_of


def rows() -> Iterator[Row]:
    lines = output_of(TOP / "scripts/vm", "--arch", "arm64", "--icount", "--", "bash", TOP / "bench/driver.sh")
    cost = {name: float(value) for name, value in map(str.split, lines.splitlines())}
    yield against_perf("A sample through the driver", cost["perf"], cost["driver"], "instructions", 1)
    yield against_perf("The same, with call chains", cost["perf-g"], cost["driver-g"], "instructions", 1)
