#!/usr/bin/env bats
# Processes that come and go, and code that is replaced, hidden or made at run time.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

lost_samples() {
	sed -nE 's/.* samples?, ([0-9]+) lost.*/\1/p' record.log
}

needs_namespaces() {
	unshare -Urmpf true || skip 'needs user namespaces'
}

@test "a thousand short processes are attributed, forked or executed" {
	for program in '' "$spin"; do
		record "$situations" children 1000 0.001 ${program:+"$program"}
		has_known_ratio -m lib
		(($(lost_samples) * 100 < $(opreport -m lib | total_samples)))
	done
}

@test "poor coverage of short processes gets a warning with the cure" {
	needs_perf_events
	has "$(operf -e TIMER -F 50 "$situations" children 500 0.002 2>&1)" 'record as root with --short-tasks'
	lacks "$(operf -e TIMER -F 200 "$spin" 0.3 2>&1)" short-tasks
}

@test "a binary that is replaced during the run keeps its own names" {
	build_spin program
	build_spin other -Dheavy=renamed -Dlight=also_renamed
	record sh -c './program 0.3 & sleep 0.15; mv other program; wait; ./program 0.3; rm program'
	has_known_ratio
	report=$(opreport -l)
	is_three_to_one "$(samples_of renamed <<<"$report")" "$(samples_of also_renamed <<<"$report")"
	[[ $(opreport -m lib | grep -c 'program (build ') == 2 ]]
	lacks "$report" deleted
}

@test "a program that runs from a memfd is named" {
	record "$situations" memfd "$spin" 0.3
	has_known_ratio
}

@test "a library at the address of an unloaded one is not taken for it" {
	gcc -O2 -shared -fPIC -o a.so "$programs/burn.c" -Dheavy=in_aaa
	gcc -O2 -shared -fPIC -o b.so "$programs/burn.c" -Dheavy=in_bbb
	record "$situations" plugins ./a.so ./b.so ./a.so ./a.so
	report=$(opreport -l)
	is_three_to_one "$(samples_of in_aaa <<<"$report")" "$(samples_of in_bbb <<<"$report")"
}

@test "a program in a container that has gone is named from the file that ran" {
	needs_namespaces
	mkdir inside
	build_spin inside/program -Dheavy=wrong
	for flag in -Wl,--build-id -Wl,--build-id=none; do
		build_spin real $flag
		record unshare -Urmpf sh -c 'mount -t tmpfs none inside && mv real inside/program && inside/program 0.4'
		has_known_ratio
	done
}

@test "files with one inode number on two file systems stay two" {
	needs_namespaces
	mkdir inside
	build_spin first -Wl,--build-id=none
	build_spin second -Wl,--build-id=none -Dheavy=renamed
	# shellcheck disable=SC2016 # for the inner shell
	record unshare -Urm sh -c 'for name in first second; do
		mount -t tmpfs none inside && cp $name inside/program && inside/program 0.3; done'
	report=$(opreport -l)
	(($(samples_of heavy <<<"$report") > 300 && $(samples_of renamed <<<"$report") > 300))
}

@test "in a JIT map the later entry wins from its time on, and bad lines are counted" {
	needs_perf_events
	rm "$(record "$situations" jit)"
	has_known_ratio
	matches "$(opreport -l 2>&1)" 'has 2 lines not of the form.* a later heavy.* the first light'
}

@test "a JIT in a container has its own /tmp and process ID" {
	needs_namespaces
	exec 5<"$situations"
	record unshare -Urmpf sh -c 'mount -t tmpfs none /tmp && /dev/fd/5 jit'
	has_known_ratio
}

@test "the map of an earlier process with that ID is not used after attaching" {
	needs_perf_events
	start "$situations" jit without-map
	target=$pid
	eventually grep -q rwx "/proc/$target/maps"
	kill -STOP "$target"
	echo '0 ffffffff stale' >"/tmp/perf-$target.map"
	touch -d '1 minute ago' "/tmp/perf-$target.map"
	start operf -e TIMER --pid "$target" 2>record.log
	eventually grep -q started record.log
	kill -CONT "$target"
	wait "$pid"
	rm "/tmp/perf-$target.map"
	has "$(<record.log)" 'older than the process'
}

@test "without a map, JIT code is unnamed and the report says how to name it" {
	record "$situations" jit without-map
	matches "$(opreport -l 2>&1)" 'no names, in anonymous memory; .*--perf-basic-prof'
}

@test "attaching to 300 threads with few descriptors samples old and new ones" {
	needs_perf_events
	start "$situations" threads 300
	eventually test -e ready
	start bash -c "ulimit -Sn 256; exec operf -e TIMER -F 2000 --separate-thread --pid $pid"
	eventually sh -c 'opreport --by thread | grep -c "(old)" | grep -qx 300'
	has "$(opreport --by thread)" '(new)'
	refuses 'ulimit -Hn' bash -c "ulimit -n 256; operf -d other --pid ${started[0]}"
}

@test "what a stopped collector misses is counted, and mappings recover" {
	needs_perf_events
	gcc -O2 -shared -fPIC -o a.so "$programs/burn.c" -Dheavy=in_library
	# shellcheck disable=SC2016 # for the inner shell
	operf -e PAGE_FAULTS:1,TIMER sh -c 'kill -STOP $PPID; "$0" faults 30000; "$0" plugins ./a.so ./a.so ./a.so &
		sleep 0.1; kill -CONT $PPID; wait' "$situations" 2>record.log
	(($(lost_samples) > 10000))
	between 30000 $(($(lost_samples) + $(opreport -m lib event:PAGE_FAULTS | total_samples))) 32000
	[[ $(opreport -l 2>&1 | grep -c 'buffer was full') == 1 ]]
	has "$(opreport -l)" in_library
}

@test "with little locked memory the buffers shrink, also for two sessions at once" {
	needs_perf_events
	go_public
	as_user ./operf -d probe true 2>/dev/null || skip 'a user may not profile here'
	as_user bash -c 'ulimit -l 64; ./operf -d a -e TIMER -F 20000 ./spin 0.4 2>a.log &
		./operf -d b -e TIMER -F 20000 ./spin 0.4 2>b.log; wait' || has "$(<b.log)" 'ulimit -l'
	has "$(cat a.log b.log)" 'locked-memory limit'
	has_known_ratio --session-dir a || has_known_ratio --session-dir b
}

@test "an empty profile, another event and a missing session get three messages" {
	needs_perf_events
	operf -e TIMER:100000000000 true 2>/dev/null
	refuses 'empty: it has 0 samples of TIMER:100000000000 in' opreport
	refuses 'no such event was recorded: the session has 0 samples of TIMER' opreport event:PAGE_FAULTS
	refuses 'no such session' opreport session:other
}
