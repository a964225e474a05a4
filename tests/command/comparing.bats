#!/usr/bin/env bats
# Two profiles: the classic difference, --compare, and its flame graph.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

# Exact costs, by page faults, so that the host's speed does not come into it.
record_faults() {
	needs_perf_events
	cat >faults.c <<-'END'
		#include <sys/mman.h>
		#define TOUCH(name) __attribute__((noipa)) void name(int count) { \
			volatile char *pages = mmap(0, count << 16, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0); \
			madvise((void *)pages, count << 16, MADV_NOHUGEPAGE); \
			for (int i = 0; i < count; i++) pages[i << 16] = 1; }
		TOUCH(steady) TOUCH(changing) TOUCH(LAST)
		int main(void) { steady(2000); changing(COUNT); LAST(400); }
	END
	gcc -O1 -g -o faults faults.c -DCOUNT="$1" -DLAST="$2"
	operf --unwind=fp -e "PAGE_FAULTS:${3:-1}" ./faults 2>/dev/null
}

@test "--compare tells real changes from noise, across a rebuild and another count" {
	record_faults 1000 removed
	record_faults 2000 added 2
	report=$(opreport --compare previous current)
	matches "$(sed -n 4p <<<"$report")" '^ +100[0-9].0 +[0-9.]+ +\+[0-9.]+ +\+[0-9.]+% +\+[0-9.]+ to \+[0-9.]+  slower  faults +changing$'
	matches "$report" 'faster  faults +removed.*noise   faults +steady.*slower +total'
	matches "$report" 'new .* slower  faults +added'
	run -2 opreport --compare previous current --fail-above 50 -e added
	has "$output" 'changing grew by more than 50%'
	opreport --compare previous current --fail-above 150 -e added
	opreport --compare current current --fail-above 0
	opreport --compare oprofile_data/samples/previous oprofile_data --format=json |
		python3 -c 'import json, sys; row = json.load(sys.stdin)["rows"][0]; assert row["change_low"] < 1000 < row["change_high"]'
	refuses 'two sessions' opreport --compare current
	refuses 'needs --compare' opreport --fail-above 5
}

@test "the classic difference marks new and gone symbols" {
	record_faults 1000 removed
	record_faults 2000 added
	report=$(opreport -l -x '{' session:previous '}' '{' '}')
	matches "$report" $'diff %    symbol name\n.*\\+5[0-9]\\.[0-9]{4}  changing\n'
	matches "$report" '40[01] +[0-9.]+  \+\+\+       added'
	matches "$report" '40[01]      ---      ---       removed'
	lacks "$(opreport -l -t 40 '{' session:previous '}' '{}')" steady
	refuses 'add --symbols' opreport '{' session:previous '}' '{}'
	refuses 'each brace' opreport -l '{' session:previous '}'
	refuses 'does not go with' opreport -d '{' session:previous '}' '{}'
}

@test "the flame graph is coloured by change" {
	record_faults 1000 removed
	record_faults 2000 added
	graph=$(opstack --compare previous current)
	xmllint --noout - <<<"$graph"
	matches "$graph" 'changing \([^)]*, \+100%\)</title><rect [^>]*fill="#eba[01]a[01]"'
	matches "$graph" 'steady \([^)]*, [-+]0%\)</title><rect [^>]*fill="#ebebeb"'
	matches "$graph" 'added \([^)]*, new\)'
}
