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
	has "$(on_terminal opstack --compare previous current)" 'give -o change.svg'
}

@test "--compare pairs a function with its clones, and a program that was renamed" {
	record_faults 1000 last
	objcopy --redefine-sym steady=steady.constprop.0.isra.0 --redefine-sym changing=changing.part.1 \
		--redefine-sym last=last.cold faults renamed
	operf --unwind=fp -e PAGE_FAULTS:1 ./renamed 2>/dev/null
	run -0 opreport --compare previous current --fail-above 50
	has "$output" 'taking renamed as the new build of faults'
	matches "$output" $'noise   renamed +steady\n'
	lacks "$output" slower
}

@test "--compare pairs JavaScript whatever its line, directory and tier, in the table and the graph" {
	record_faults 1000 last
	objcopy --redefine-sym 'steady=JS:^get size /old dir/app.js:4:14' \
		--redefine-sym 'changing=JS:* file:///old/app.js:9:1' --remove-section .note.gnu.build-id faults old
	objcopy --redefine-sym 'steady=JS:*get size /new/app.js:15:2' --redefine-sym last=last.isra.0 \
		--redefine-sym 'changing=JS:~ file:///new/app.js:20:1' --remove-section .note.gnu.build-id faults new
	for build in old new; do
		cp $build faults
		operf --unwind=fp -e PAGE_FAULTS:1 ./faults 2>/dev/null
	done
	run -0 opreport --compare previous current --fail-above 50
	matches "$output" $'noise   faults +JS:get size app.js\n'
	matches "$output" $'noise   faults +JS: app.js\n'
	graph=$(opstack --compare previous current)
	matches "$graph" 'JS:get size app.js \([^)]*, [-+]0%\)'
	matches "$graph" '>last \([^)]*, [-+]0%\)'
}

@test "--compare pairs anonymous and JIT code of other processes" {
	[[ $(uname -m) == x86_64 ]] || skip 'needs x86-64'
	cat >jit.c <<-'END'
		#include <stdio.h>
		#include <string.h>
		#include <sys/mman.h>
		#include <unistd.h>
		int main(int argc, char **argv) {
			char *code = mmap(0, 4096, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), path[64];
			memcpy(code, "\x48\xff\xcf\x75\xfb\xc3", 6);
			sprintf(path, "/tmp/perf-%d.map", getpid());
			FILE *map = argc > 1 ? fopen(path, "w") : NULL;
			if (map) fprintf(map, "%lx 6 compiled\n", (long)code), fclose(map), puts(path);
			((void (*)(long))code)(200000000);
		}
	END
	gcc -o jit jit.c
	for mode in '' mapped; do
		for _ in old new; do
			record sh -c "./jit $mode; ./jit $mode" >>maps
		done
		xargs -r rm -f <maps
		report=$(opreport --compare previous current -n -t 20)
		lacks "$report" tgid
		lacks "$report" ' new '
		[[ $(grep -cE 'anon$|compiled$' <<<"$report") == 1 ]]
	done
	has "$report" compiled
}

@test "stripped code is one function in the table and the graph, wherever it has moved" {
	record_faults 1000 last
	for alignment in 64 512; do
		gcc -s -O1 -falign-functions=$alignment -o faults faults.c -DCOUNT=1000 -DLAST=last
		operf --unwind=fp -e PAGE_FAULTS:1 ./faults 2>/dev/null
	done
	matches "$(opreport --compare previous current)" $'noise   faults +/[^\n]*/faults\n'
	graph=$(opstack --compare previous current)
	lacks "$graph" 'faults+0x'
	matches "$graph" '>\[faults\] \([^)]*, [-+]0%\)'
}
