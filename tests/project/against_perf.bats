#!/usr/bin/env bats
# On real programs, our shares are perf's.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"
# shellcheck source=bench/workloads.sh
source "$top/bench/workloads.sh"

# Both watch the same run, in user mode, so that only sampling error parts them. Aliases make the
# names of one function differ, so a name that we do not use is passed over; most must be found.
agrees_with_perf() {
	needs_perf_events
	load_workload "$1" || skip "$1 cannot run here"
	perf record -q -N --no-bpf-event -e cpu-clock:u -c 263003 -o perf.data -- \
		operf -e TIMER:250000:0:0:1 "${workload[@]}" >/dev/null
	program=$(basename "${workload[0]}")
	perf report -i perf.data --stdio -q -n --no-demangle --comms "$program" --sort symbol -F sample,symbol |
		awk 'NF >= 3 { print $1, $3 }' | sort -nr >theirs
	opreport -l -n -D none | awk '{ print $1, $NF }' >ours
	awk 'NR == FNR { ours[$2] += $1; n += $1; next }
		{ m += $1 }
		$2 !~ /^0x/ && ++top <= 10 { theirs[$2] = $1 }
		END {
			for (name in theirs) {
				if (!(name in ours)) continue
				found++
				p = ours[name] / n; q = theirs[name] / m; both = (p + q) / 2
				printf "%s: ours %.4f, perf %.4f\n", name, p, q
				bad += (p - q) ^ 2 > 25 * both * (1 - both) * (1 / n + 1 / m)
			}
			exit bad || found < 6 || n < 1000
		}' ours theirs
}

@test "py" {
	agrees_with_perf py
}

@test "sql" {
	agrees_with_perf sql
}

@test "gm" {
	agrees_with_perf gm
}
