#!/usr/bin/env bats
# ocount.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

# usage: count_of LABEL <BRIEF
count_of() {
	awk -F , -v label="$1" '$(NF > 2 ? NF - 2 : 1) == label { sum += $(NF - 1) } END { print sum + 0 }'
}

@test "counts agree with perf stat, children included" {
	needs_perf_events
	command=(sh -c "$situations faults 20000; $situations faults 10000")
	theirs=$(perf stat -x , -e page-faults:u "${command[@]}" 2>&1 | cut -d , -f 1)
	between $((theirs - 30)) "$(ocount -b -e page-faults:0:0:1 "${command[@]}" | count_of PAGE_FAULTS:0x0:0:1)" $((theirs + 30))
	theirs=$(perf stat -x , -e instructions:u "$OP_BUILD/tests/tools/counted_loop" 50000000 2>&1 >/dev/null | cut -d , -f 1)
	[[ $theirs == '<'* ]] || between $((theirs * 95 / 100)) \
		"$(ocount -b -e instructions "$OP_BUILD/tests/tools/counted_loop" 50000000 | count_of INSTRUCTIONS)" $((theirs * 110 / 100))
}

@test "the layout is the classic one, and the status is the command's" {
	needs_perf_events
	run -3 ocount -f counts -e page-faults,TIMER -e PAGE_FAULTS sh -c "$situations faults 2000; exit 3"
	matches "$(<counts)" $'^\nEvents were actively counted for [0-9.]+ (nano)?seconds.\nEvent counts \\(actual\\) for /[a-z/]*/sh:
\tEvent {15}Count {20}% time counted\n\tPAGE_FAULTS {9}2,[0-9]{3} {20}100.00\n\tTIMER {15}[0-9,]+ +100.00$'
}

@test "intervals show the increase, and after the last the command is ended" {
	needs_perf_events
	output=$(ocount -b -e TASK_CLOCK -i 240:3 "$spin" 100)
	[[ $(grep -cE '^timestamp,[0-9]+\.[0-9]$' <<<"$output") == 3 ]]
	between 1 "$(count_of TASK_CLOCK <<<"$output")" 2000000000
	has "$(ocount -e TIMER -i 1000:1 true)" 'Current time (seconds since epoch): '
}

@test "processes and threads are counted until SIGINT or their end, apart if asked" {
	needs_perf_events
	start "$spin" 100 threads 2
	workload=$pid
	eventually bash -c "ls /proc/$workload/task | wc -l | grep -qx 3"
	[[ $(ocount -b -e TASK_CLOCK -t -i 100:1 -p "$workload" | grep -c TASK_CLOCK) == 3 ]]
	[[ $(ocount -b -e TASK_CLOCK -i 100:1 -r "$workload" | count_of TASK_CLOCK) -lt 20000000 ]]
	start bash -c "exec ocount -e TASK_CLOCK -t -p $workload >counts 2>log"
	eventually grep -q 'to stop' log
	kill -INT "$pid"
	wait "$pid"
	matches "$(<counts)" 'the specified process\(es\):.*Task ID'
	sleep 1 &
	has "$(ocount -e TIMER -p $!)" 'Event counts'
}

@test "a process that has ended need not be reaped first" {
	needs_perf_events
	python3 -c 'import subprocess as s; p = s.Popen(["sleep", "1"]); s.run(["ocount", "-p", str(p.pid)], timeout=30, check=True)'
}

@test "mistakes are refused" {
	refuses 'nothing to count' ocount
	refuses 'too many things' ocount -s true
	refuses 'needs --system-wide' ocount -c true
	refuses 'needs --process-list' ocount -t true
	refuses 'not online' ocount -C 9999
	refuses 'no such process' ocount -p 99999999
	refuses 'milliseconds' ocount -i soon true
	refuses 'NAME[:UNITMASK' ocount -e TIMER:0:1:1:1 true
}
