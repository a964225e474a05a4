"""What the groups of benchmarks share: workloads, measuring, and rows of the table."""

import os
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

TOP = Path(__file__).resolve().parent.parent
REPEATS = 5

# The timer at 4 kHz, so that a machine with counters measures the same thing.
OPERF = ["operf", "-e", "TIMER:250000"]
PERF_RECORD = ["perf", "record", "-q", "-e", "cpu-clock", "-c", "250000"]


@dataclass
class Cost:
    wall_s: float
    cpu_s: float
    peak_mb: float


@dataclass
class Row:
    cells: list[str]
    met: bool

    def __str__(self) -> str:
        return "| " + " | ".join([*self.cells, "yes" if self.met else "**no**"]) + " |"


def figure(value: float, unit: str = "") -> str:
    return (f"{value:,.0f}" if value >= 100 else f"{value:.3g}") + (f" {unit}" if unit else "")


def against_perf(work: str, theirs: float, ours: float, unit: str, target: float) -> Row:
    """The ratio is perf's cost over ours."""
    cells = [figure(theirs, unit), figure(ours, unit), figure(theirs / ours), f"at least {target:g}"]
    return Row([work, *cells], theirs / ours >= target)


def growth(work: str, before: float, after: float, unit: str, limit: float) -> Row:
    """The ratio is of two costs of ours."""
    ours = f"{figure(before)} to {figure(after, unit)}"
    return Row([work, "", ours, figure(after / before), f"at most {limit:g}"], after / before <= limit)


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, text=True, errors="replace", stdout=subprocess.PIPE).stdout


def prepare() -> None:
    output_of(TOP / "scripts/install-packages", "build", "bench")
    build = output_of(TOP / "scripts/build", "release", "check-programs").strip()
    os.environ["PATH"] = f"{build}:{build}/tests/tools:{os.environ['PATH']}"
    os.environ.pop("DEBUGINFOD_URLS", None)


def workload(name: str) -> list[str]:
    script = 'source "$0" && load_workload "$1" && printf "%s\\0" "${workload[@]}"'
    return output_of("bash", "-c", script, TOP / "bench/workloads.sh", name).split("\0")[:-1]


def wall_ms(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    return 1000 * (time.perf_counter() - start)


def own_cost(command: list[str]) -> Cost:
    """Of the command's own threads, without the processes that it starts."""
    return Cost(*map(float, output_of("own-cost", *command).split()))


def medians(*measures: Callable[[], float], repeats: int = REPEATS) -> list[float]:
    """They take turns, so that a busy spell of the host hits them alike."""
    rounds = [[measure() for measure in measures] for _ in range(repeats)]
    return [statistics.median(values) for values in zip(*rounds)]


def race(work: str, theirs: list[str], ours: list[str], target: float, repeats: int = REPEATS) -> Row:
    """A slow command of perf's may be run once; ours always has all its runs."""
    if repeats == REPEATS:
        perf_ms, our_ms = medians(lambda: wall_ms(theirs), lambda: wall_ms(ours))
    else:
        perf_ms, our_ms = medians(lambda: wall_ms(theirs), repeats=repeats) + medians(lambda: wall_ms(ours))
    return against_perf(work, perf_ms, our_ms, "ms", target)


def recorder_rows(work: str, theirs: list[str], ours: list[str], targets: tuple[float, float]) -> list[Row]:
    rounds = [(own_cost(theirs), own_cost(ours)) for _ in range(REPEATS)]
    cpu = [statistics.median(1000 * cost.cpu_s for cost in side) for side in zip(*rounds)]
    peak = [statistics.median(cost.peak_mb for cost in side) for side in zip(*rounds)]
    return [
        against_perf(f"Collector's CPU, {work}", cpu[0], cpu[1], "ms", targets[0]),
        against_perf(f"Collector's peak memory, {work}", peak[0], peak[1], "MB", targets[1]),
    ]


def session_kb() -> float:
    files = Path("oprofile_data/samples/current").rglob("*")
    return sum(file.stat().st_size for file in files if file.is_file()) / 1000
