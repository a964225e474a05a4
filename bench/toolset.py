"""Annotation, and reports of a very wide session."""

import resource
import shutil
from collections.abc import Iterator

from harness import OPERF, PERF_RECORD, Cost, Row, figure, growth, own_cost, race, wall_ms, workload


def wide_report(keys: int) -> Cost:
    shutil.rmtree("oprofile_data")
    wall_ms(["make_session", "wide", "oprofile_data", str(keys)])
    return min((own_cost(["opreport", "-l", "-m", "all"]) for _ in range(3)), key=lambda cost: cost.cpu_s)


def rows() -> Iterator[Row]:
    wall_ms(PERF_RECORD + workload("py"))
    wall_ms(OPERF + workload("py"))
    yield race("`opannotate --assembly`, py", ["perf", "annotate", "--stdio"], ["opannotate", "--assembly"], 50, repeats=1)

    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, limits[1]))
    small, large = wide_report(1_250_000), wide_report(5_000_000)
    resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    work = "`opreport -l -m all`, 256 CPUs and 5,000 images"
    yield growth(f"{work}, 1.25 and 5 million keys", 1000 * small.cpu_s, 1000 * large.cpu_s, "ms", 4)
    yield Row(["Its peak memory", "", figure(large.peak_mb, "MB"), "", "under 500 MB"], large.peak_mb < 500)
