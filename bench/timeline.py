"""Always on: the collector at 19 Hz, and a simulated week."""

import shlex
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from harness import Row, figure, growth, medians, output_of, wall_ms, workload

WARM_UP_S = 30
MEASURED_S = 120
WEEK_MINUTES = 7 * 24 * 60
LIMIT_MB = 100


def cpu_s(pid: int) -> float:
    return sum(int(path.read_text().split()[0]) for path in Path(f"/proc/{pid}/task").glob("*/schedstat")) / 1e9


def steady_cost(command: list[str], seconds: int) -> tuple[float, float, float]:
    """Once warm: the collector's percent of a CPU, the CPUs that the command keeps busy, and its MB."""
    options = ["-g", "-e", "TIMER", "-F", "19", "--timeline=60"]
    with subprocess.Popen(["operf", *options, *command], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as operf:
        time.sleep(WARM_UP_S)
        before = cpu_s(operf.pid)
        time.sleep(seconds)
        used = cpu_s(operf.pid) - before
        peak_kb = Path(f"/proc/{operf.pid}/status").read_text().split("VmHWM:")[1].split()[0]
    samples = sum(int(line.split()[3]) for line in output_of("opstack", "--list-slices").splitlines())
    return 100 * used / seconds, samples / 19 / (WARM_UP_S + seconds), int(peak_kb) / 1000


def limit_row(work: str, value: float, unit: str, limit: float) -> Row:
    return Row([work, "", figure(value, unit), "", f"under {limit:g} {unit}"], value < limit)


def week_rows() -> Iterator[Row]:
    # A second at 2,280 Hz has as many samples as a minute of two busy CPUs at 19 Hz.
    mixed = "; ".join(shlex.join(workload(name)) for name in ["gm", "py", "gxx", "sql"])
    wall_ms(["operf", "-d", "real", "-g", "-e", "TIMER", "-F", "2280", "--timeline=1", "sh", "-c", mixed])
    for name, minutes in [("week", WEEK_MINUTES), ("hour", 60)]:
        wall_ms(["replay_timeline", "real/samples/current", name, str(minutes), f"{LIMIT_MB}M"])
    yield limit_row(f"A week of slices with `--max-size={LIMIT_MB}M`", int(output_of("du", "-sk", "week").split()[0]) / 1024, "MiB", LIMIT_MB)

    wall_ms(["replay_timeline", "real/samples/current", "whole-week", str(WEEK_MINUTES), "500M"])
    query = ["opreport", "-l", "time:-20m..-10m", "--session-dir"]
    hour, week = medians(lambda: wall_ms([*query, "hour"]), lambda: wall_ms([*query, "whole-week"]))
    yield growth("`opreport -l` of ten minutes, out of an hour and a week", hour, week, "ms", 2)


def rows() -> Iterator[Row]:
    for name in ["py", "sql"]:
        loop = f"while :; do {shlex.join(workload(name))}; done"
        share, busy, peak_mb = steady_cost(["timeout", "--preserve-status", str(WARM_UP_S + MEASURED_S + 2), "sh", "-c", loop], MEASURED_S)
        yield limit_row(f"Collector's CPU for each busy CPU at 19 Hz, {name}", share / busy, "%", 0.2)
        yield limit_row("Its peak memory", peak_mb, "MB", 50)
    yield limit_row("Collector's CPU when idle", steady_cost(["sleep", str(WARM_UP_S + 62)], 60)[0], "%", 0.05)
    yield from week_rows()
