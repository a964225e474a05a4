#!/usr/bin/env bats
# Recorded stacks are exactly the call chains that the program has, or are marked as cut.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

# usage: build_chains FLAG...
build_chains() {
	gcc -pthread -o chains "$programs/chains.c" "$@"
}

folded() {
	opstack --format=folded "$@"
}

complete_percent() {
	grep -oP '[0-9.]+(?=% of the stacks are complete)' record.log
}

@test "without frame pointers: leaves, libc, signals, threads, recursion, the vDSO" {
	record -g sh -c "$chains all 0.1; true"
	has_known_chains "$(folded --no-inline)"
	between 98 "$(complete_percent)" 100
	[[ $(folded | awk '{ sum += $NF } END { print sum }') == "$(opreport | total_samples)" ]]
}

@test "unoptimized, static, and with rules only in .debug_frame" {
	for flags in -O0 '-O2 -static' '-O2 -g -fno-asynchronous-unwind-tables'; do
		# shellcheck disable=SC2086 # several flags
		build_chains $flags
		record -g ./chains all 0.05
		has_known_chains "$(folded --no-inline)"
	done
}

@test "samples in PLT stubs keep their callers, with every linker" {
	for linker in bfd lld mold; do
		build_chains -O2 -fuse-ld=$linker
		record -g ./chains stub 0.3
		stacks=$(folded --no-inline | grep -E '(@plt|.plt|chains[]+][^;]*|testcancel[^;]*) [0-9]+$')
		[[ $(grep -v ';main;through_stub;[^;]* [0-9]*$' <<<"$stacks" | awk '{ n += $NF } END { print n + 0 }') -lt 10 ]]
		between 98 "$(complete_percent)" 100
	done
}

@test "code with no rules is unwound by its frame pointers, unless --unwind=cfi" {
	build_chains -O0 -fno-asynchronous-unwind-tables
	record -g ./chains plain 0.2
	matches "$(folded --no-inline | sort -k2 -n | tail -n 1)" '^chains;_start;.*;main;outer;middle;leaf '
	record --unwind=cfi ./chains plain 0.2
	only_chain "$(folded)" leaf '\[truncated\];leaf'
}

@test "with neither rules nor frame pointers, no caller is invented" {
	build_chains -O2 -fno-asynchronous-unwind-tables -fomit-frame-pointer
	record -g ./chains recursion 0.2
	only_chain "$(folded)" bottom '\[truncated\];bottom'
}

@test "--unwind=fp follows frame pointers beyond the copy, from a leaf that has none" {
	build_chains -O2 -fno-omit-frame-pointer
	record --unwind=fp ./chains recursion 0.2
	only_chain "$(folded --no-inline)" bottom '.*;main;(recurse;){100}bottom'
}

@test "a stack past the copy hangs under one root, and its own counts stay" {
	record -g "$chains" large 0.2
	only_chain "$(folded)" below_large '\[truncated\];large_frame;below_large'
	between 0 "$(complete_percent)" 10
	[[ $(folded | awk '/below_large [0-9]+$/ { print $NF }') == "$(opreport -l | samples_of below_large)" ]]
	record --stack-size=1K "$chains" recursion 0.1
	only_chain "$(folded)" bottom '\[truncated\];(recurse;){1,99}bottom'
}

@test "Go is unwound to its goroutine's root" {
	command -v go >/dev/null || skip 'needs go'
	cat >main.go <<-'END'
		package main
		import "time"
		//go:noinline
		func leaf(n int) (sum int) { for i := 0; i < n; i++ { sum += i * i }; return }
		//go:noinline
		func middle() (sum int) { for i := 0; i < 30000000; i++ { sum += short(i) }; return }
		//go:noinline
		func short(i int) int { return leaf(2) + i }
		func main() { println(middle()); for i := 0; i < 3000000; i++ { time.Now() } }
	END
	GOCACHE=$BATS_RUN_TMPDIR/go go build -o program main.go
	record -g ./program
	only_chain "$(folded)" main.leaf 'runtime.goexit[^;]*;runtime.main;main.main;main.middle;main.short;main.leaf'
	only_chain "$(folded)" main.short '.*;main.main;main.middle;main.short'
	between 85 "$(complete_percent)" 100
}

@test "with little locked memory the default rate goes down before the copy does" {
	needs_perf_events
	(($(</proc/sys/kernel/perf_event_paranoid) <= 2 || EUID != 0)) || skip 'only root may profile here'
	go_public
	cp "$chains" .
	errors=$(ulimit -l 0 && as_user ./operf -e TIMER -g ./chains plain 0.3 2>&1)
	matches "$errors" 'sampling TIMER at [0-9]+ Hz, so that whole stacks fit'
	only_chain "$(folded --no-inline)" leaf '_start;.*;outer;middle;leaf'
}

@test "stacks survive --append, and a kill" {
	record -g "$chains" plain 0.1
	record --append "$spin" 0.1
	start "$chains" recursion 100
	start operf -g -F 4000 --append --pid "$pid"
	eventually has_samples 2000
	kill -KILL "$pid"
	wait "$pid" || true
	only_chain "$(folded --no-inline)" leaf '_start;.*;outer;middle;leaf'
	only_chain "$(folded --no-inline)" bottom '_start;.*;main;(recurse;){100}bottom'
	only_chain "$(folded)" heavy heavy
}

@test "a frameless leaf without rules keeps its callers, and a function near the entry is no root" {
	cat >leaf.c <<-'END'
		void leaf(void) { for (int i = 0; i < 200000; i++) __asm__ volatile("nop"); }
	END
	gcc -O2 -fno-asynchronous-unwind-tables -c leaf.c
	sed 's/^APART void leaf(/void leaf(void); APART void unused(/' "$programs/chains.c" >chains.c
	gcc -O2 -pthread -o chains leaf.o chains.c
	record -g ./chains plain 0.2
	only_chain "$(folded --no-inline)" leaf '_start;.*;main;outer;middle;leaf'
	cat >bare.c <<-'END'
		void leaf(void);
		void _start(void) { leaf(); __builtin_trap(); }
		void leaf(void) { for (volatile int i = 0; i < 50000000; i++); }
	END
	gcc -O0 -nostdlib -static -fno-asynchronous-unwind-tables -o bare bare.c
	record -g ./bare 2>/dev/null || true
	only_chain "$(folded)" leaf '_start;leaf'
}
