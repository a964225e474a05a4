#!/usr/bin/env bats
# operf's options, signals, exit status and messages.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

@test "the command keeps its input, output and exit status" {
	needs_perf_events
	run -7 --separate-stderr operf sh -c 'tr a-z A-Z; exit 7' <<<'quiet'
	[[ $output == QUIET ]]
	has "${stderr-}" 'sh exited with status 7'
	run -139 operf sh -c 'kill -SEGV $$'
}

@test "the command inherits no descriptor and no blocked signal" {
	needs_perf_events
	[[ $(operf ls /proc/self/fd) == "$(ls /proc/self/fd)" ]]
	[[ $(operf grep SigBlk /proc/self/status) == "$(grep SigBlk /proc/self/status)" ]]
}

@test "an ordinary user can record and report" {
	needs_perf_events
	(($(</proc/sys/kernel/perf_event_paranoid) <= 2 || EUID != 0)) || skip 'only root may profile here'
	go_public
	as_user ./operf -F 4000 ./spin 0.3
	report=$(as_user ./opreport -l)
	is_three_to_one "$(samples_of heavy <<<"$report")" "$(samples_of light <<<"$report")"
}

@test "the last session becomes previous, and --append adds to current" {
	cp "$spin" one
	cp "$spin" two
	record ./one 0.1
	record ./two 0.1
	lacks "$(opreport)" one
	has "$(opreport session:previous)" one
	before=$(opreport | samples_of two)
	record --append ./one 0.1
	has "$(opreport)" one
	[[ $(opreport | samples_of two) == "$before" ]]
}

@test "a mistake leaves the sessions alone" {
	record "$spin" 0.05
	before=$(opreport)
	refuses 'not in PATH' operf no-such-command
	refuses 'cannot run ./absent' operf ./absent
	printf '#!/bin/sh\r\n' >crlf
	chmod +x crlf
	refuses 'interpreter' operf ./crlf
	refuses 'ophelp lists' operf -e NO_SUCH_EVENT:1000 true
	refuses 'not a whole number' operf -e TIMER:many true
	refuses 'nothing to profile' operf
	refuses 'too many things' operf --pid 1 true
	refuses 'no such process' operf --pid 2147483647
	refuses 'frequency "0"' operf -F 0 true
	refuses '--help' operf --frobnicate true
	refuses '--session-dir' operf -d /proc/nowhere true
	[[ $(opreport) == "$before" ]]
}

@test "the default rate is about 1 kHz, and --frequency sets it" {
	needs_perf_events
	operf -e TIMER "$spin" 0.4
	between 300 "$(opreport | total_samples)" 650
	operf -e TIMER --frequency 250 "$spin" 0.4
	between 70 "$(opreport | total_samples)" 170
}

@test "a cycle event works with or without counters, and the header tells which" {
	needs_perf_events
	errors=$(operf -e CPU_CYCLES:1500000 "$spin" 0.4 2>&1)
	has_known_ratio event:CPU_CYCLES count:1500000
	if [[ $(ophelp) == *'no hardware counters'* ]]; then
		has "$errors" 'the timer stands in for CPU_CYCLES'
		matches "$(opreport)" 'timer interrupt at [0-9]+ Hz, in place of CPU_CYCLES:1500000'
	else
		has "$(opreport)" 'Counted CPU_CYCLES events'
	fi
}

@test "24 events are sampled at once, and a 25th is refused" {
	needs_perf_events
	events=$(seq -s, -f 'TIMER:%.0f' 10000001 10000024)
	operf -e "$events" "$spin" 0.2
	[[ $(opreport | grep -c 'timer interrupt') == 24 ]]
	refuses 'at most 24' operf -e "$events,PAGE_FAULTS:1" true
}

@test "--separate-cpu gives the CPU that the command ran on" {
	cpu=$(awk '/^Cpus_allowed_list/ { print $NF }' FS='[-,\t]' /proc/self/status)
	record --separate-cpu taskset -c "$cpu" "$spin" 0.3
	has_known_ratio "cpu:$cpu"
}

@test "--pid follows a running process and its threads, and SIGINT keeps the profile" {
	needs_perf_events
	start "$spin" 100 threads 2
	target=$pid
	eventually grep -q 'Threads:.3' "/proc/$target/status"
	start operf -F 4000 --pid "$target"
	eventually has_samples 1000
	kill -INT "$pid"
	wait "$pid"
	kill -0 "$target"
	has_known_ratio
	lacks "$(opreport 2>&1)" warning
}

@test "--pid ends with the process" {
	needs_perf_events
	start "$spin" 2
	operf -F 4000 --pid "$pid"
	has_known_ratio
}

@test "SIGINT ends the command and keeps the profile" {
	needs_perf_events
	start operf -F 4000 "$spin" 60
	eventually has_samples 500
	kill -INT "$pid"
	wait "$pid" || (($? > 128))
	has_known_ratio
}

@test "on a terminal there is a live line, and Ctrl-C keeps the profile" {
	needs_perf_events
	start "$spin" 100
	terminal=(tmux -S "$PWD/tmux")
	"${terminal[@]}" new-session -d -x 120 -c "$PWD" \
		"bash -c 'trap : INT; $OP_BUILD/operf -F 4000 --pid $pid; sleep 40'" 3>&-
	started+=("$("${terminal[@]}" display-message -p '#{pid}')")
	shows() {
		matches "$("${terminal[@]}" capture-pane -p)" "$1"
	}
	eventually shows '0:[0-9]+  [0-9]{4,} samples  0 lost'
	"${terminal[@]}" send-keys C-c
	eventually shows 'next: opreport -l'
	has_known_ratio
}

@test "a second recorder in the same place is refused" {
	needs_perf_events
	start operf -F 4000 "$spin" 10
	eventually has_samples 1
	refuses 'another operf' operf true
	kill "$pid"
	wait "$pid" || true
}
