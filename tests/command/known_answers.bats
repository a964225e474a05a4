#!/usr/bin/env bats
# A program that burns CPU time 3:1 is reported so, however it is built and run.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

shows_ratio_and_hot_line() {
	local text
	has_known_ratio "$@"
	text=$(opannotate --source "$@")
	is_three_to_one "$(awk '/the hot line/ { print $1 }' <<<"$text")" \
		"$(awk '/the cool line/ { print $1 }' <<<"$text")"
}

@test "a PIE" {
	build_spin program -fPIE -pie
	record ./program 0.4
	shows_ratio_and_hot_line
}

@test "not a PIE" {
	build_spin program -fno-PIE -no-pie
	record ./program 0.4
	shows_ratio_and_hot_line
}

@test "static" {
	build_spin program -static
	record ./program 0.4
	shows_ratio_and_hot_line
}

@test "linked by lld and by mold, whose segments share pages" {
	for linker in lld mold; do
		build_spin program -fuse-ld=$linker
		record ./program 0.3
		shows_ratio_and_hot_line
	done
}

@test "with no build ID" {
	build_spin program -Wl,--build-id=none
	record ./program 0.4
	shows_ratio_and_hot_line
}

@test "in a shared library" {
	gcc -O2 -g -shared -fPIC -o libburn.so "$programs/burn.c"
	gcc -O2 -pthread -o program "$programs/spin.c" -L. -lburn -Wl,-rpath,"$PWD"
	record ./program 0.4
	shows_ratio_and_hot_line
	matches "$(opreport -l)" 'libburn.so +heavy'
	lacks "$(opreport -l -x 2>&1)" heavy
}

@test "in threads, which stay apart if asked" {
	record --separate-thread "$spin" 0.2 threads 3
	shows_ratio_and_hot_line --merge tid
	mapfile -t tids < <(opreport -l -i heavy | awk '/thread ID of/ { print $NF }')
	busy=0
	for tid in "${tids[@]}"; do
		if has_known_ratio "tid:$tid"; then
			busy=$((busy + 1))
		fi
	done
	((busy == 3))
}

@test "in forked children" {
	record "$spin" 0.15 forks 3
	shows_ratio_and_hot_line
}

@test "after exec, each program has its own samples" {
	cp "$spin" first
	build_spin second -O1
	record sh -c './first 0.3; exec ./second 0.1'
	is_three_to_one "$(opreport | samples_of first)" "$(opreport | samples_of second)"
}

@test "the samples add up to the CPU time" {
	record "$spin" 0.5
	between 1500 "$(opreport | total_samples)" 3000
	[[ $(opreport | total_samples) == "$(opreport -l | total_samples)" ]]
	has "$(<record.log)" "operf: $(opreport | total_samples) samples, 0 lost, covering"
}

@test "addresses and lines are those of nm and addr2line" {
	record "$spin" 0.3
	report=$(opreport -d -g -n -i heavy)
	read -r address _ <<<"$report"
	((0x$address == 0x$(nm "$spin" | awk '$3 == "heavy" { print $1 }')))
	tail -n +2 <<<"$report" | while read -r address _ _ line; do
		has "$(addr2line -s -e "$spin" "0x$address")" "$line"
	done
	(($(wc -l <<<"$report") > 2))
}

@test "page faults are counted exactly" {
	needs_perf_events
	cat >touch.c <<-'END'
		#include <sys/mman.h>
		int main(void) {
			volatile char *pages = mmap(0, 5000 << 16, 3, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
			madvise((void *)pages, 5000 << 16, MADV_NOHUGEPAGE);
			for (int i = 0; i < 5000; i++) pages[i << 16] = 1;
		}
	END
	gcc -O1 -o touch touch.c
	operf -e PAGE_FAULTS:1 ./touch
	between 5000 "$(opreport -l | samples_of main)" 5002
}
