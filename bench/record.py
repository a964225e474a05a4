"""What recording costs."""

from collections.abc import Iterator

from harness import OPERF, PERF_RECORD, Row, growth, own_cost, race, recorder_rows, session_kb, workload

# Without root's copy of the kernel's names, as on the first recording after a boot.
FIRST_TIME = ["sh", "-c", 'rm -rf /run/oprofile-ng; exec "$@"', "-"]


def first_time_rows() -> Iterator[Row]:
    yield race("`operf true`, first time after a boot", ["perf", "record", "true"], [*FIRST_TIME, "operf", "true"], 10)
    command = workload("py")
    yield from recorder_rows("py, first time after a boot", PERF_RECORD + command, FIRST_TIME + OPERF + command, (3, 2))


def rows() -> Iterator[Row]:
    yield race("`operf true`, wall", ["perf", "record", "true"], ["operf", "true"], 10)
    yield race("The same, perf with `--no-bpf-event`", ["perf", "record", "--no-bpf-event", "true"], ["operf", "true"], 10)
    for name in ["gm", "py", "gxx", "sql", "fork", "node"]:
        command = workload(name)
        yield from recorder_rows(name, PERF_RECORD + command, OPERF + command, (3, 2))
    yield from first_time_rows()

    short, short_kb = own_cost([*OPERF, "spin", "2"]), session_kb()
    long, long_kb = own_cost([*OPERF, "spin", "20"]), session_kb()
    yield growth("Session of a steady loop, 2 s and 20 s", short_kb, long_kb, "kB", 1.5)
    yield growth("Collector's peak memory for the same", short.peak_mb, long.peak_mb, "MB", 1.1)
