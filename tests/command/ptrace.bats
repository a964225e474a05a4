#!/usr/bin/env bats
# Profiling where perf_event_open is refused.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

no_perf=$OP_BUILD/tests/tools/no_perf

traced() {
	"$no_perf" operf --source=ptrace "$@" 2>record.log
}

@test "the refusal names its cause and the way out, and leaves no child" {
	refuses 'seccomp filter' "$no_perf" operf sh -c 'touch ran'
	refuses 'operf --source=ptrace COMMAND' "$no_perf" operf sh -c 'touch ran'
	[[ ! -e ran ]]
}

@test "threads and children are sampled by their CPU time, and sleepers are not" {
	traced --separate-thread sh -c "sleep 0.5 & $spin 0.3 threads 2; $spin 0.3 forks 2; wait"
	has_known_ratio -m all
	between 900 "$(opreport -m all | total_samples)" 1300
	[[ $(opreport --by thread -t 10 | grep -c '(worker)') == 4 ]]
}

@test "threads that share a CPU keep their samples, and time in the kernel gets none" {
	cpu=$(awk '/^Cpus_allowed_list/ { print $2 + 0 }' /proc/self/status)
	taskset -c "$cpu" "$no_perf" operf --source=ptrace "$spin" 0.3 threads 4
	between 950 "$(opreport | total_samples)" 1300
	traced sh -c "$spin 0.1; timeout 1 cat /dev/urandom >/dev/null; true"
	between 50 "$(opreport | total_samples)" 300
}

@test "stacks are those that perf_events gives" {
	traced -g -F 2000 "$chains" all 0.1
	has_known_chains "$(opstack --format=folded --no-inline)"
}

@test "a library that is loaded later is named" {
	gcc -O2 -shared -fPIC -o a.so "$programs/burn.c" -Dheavy=in_aaa
	gcc -O2 -shared -fPIC -o b.so "$programs/burn.c" -Dheavy=in_bbb
	traced "$situations" plugins ./a.so ./b.so ./a.so ./a.so
	report=$(opreport -l)
	is_three_to_one "$(samples_of in_aaa <<<"$report")" "$(samples_of in_bbb <<<"$report")"
}

@test "no system call fails with EINTR" {
	[[ $(traced -F 10000 "$situations" waits 4000) == '0 interrupted' ]]
	has_samples 50
}

@test "signals, their handlers and the exit status are as usual" {
	run -7 traced sh -c 'trap "echo caught" USR1; kill -USR1 $$; exit 7'
	[[ $output == caught ]]
	run -139 traced sh -c 'ulimit -c 0; kill -SEGV $$'
	# shellcheck disable=SC2016 # for the inner shell
	run -0 traced sh -c 'sleep 20 & kill $!; wait $!; echo $?'
	has "$output" 143
}

@test "a stopped command stays stopped until it is continued" {
	start "$no_perf" operf --source=ptrace sh -c 'echo $$ >pid; kill -STOP $$; touch continued'
	eventually test -s pid
	sleep 0.5
	[[ ! -e continued ]]
	kill -CONT "$(<pid)"
	wait "$pid"
	[[ -e continued ]]
}

@test "Ctrl-Z reaches the command's handler before the job stops, and one fg continues it" {
	cat >editor <<-'END'
		trap 'touch tidied; trap - TSTP; kill -TSTP $$; exit 5' TSTP
		touch ready
		while :; do :; done
	END
	set -m
	start "$no_perf" operf --source=ptrace sh editor
	set +m
	started+=("-$pid")
	eventually test -e ready
	kill -TSTP -- "-$pid"
	eventually grep -q '^State:.T' "/proc/$pid/status"
	[[ -e tidied ]]
	kill -CONT -- "-$pid"
	eventually test ! -e "/proc/$pid"
	wait "$pid" || (($? == 5))
}

@test "a child that outlives the command goes on" {
	traced sh -c "($spin 0.3; touch finished) >/dev/null 2>&1 3>&- &"
	eventually test -e finished
}

@test "what ptrace cannot do is refused" {
	refuses 'a command' operf --source=ptrace --pid $$
	refuses 'by the timer' operf --source=ptrace -e PAGE_FAULTS true
}

@test "the advice on short tasks does not lead to a refusal" {
	refuses 'leave out --short-tasks' operf --source=ptrace --separate-cgroup true
	traced -F 100 "$spin" 0.004 forks 150
	has "$(<record.log)" '--short-tasks in place of --source=ptrace'
}
