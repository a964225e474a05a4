#!/usr/bin/env bats
# Recording by time: time:, --by time, --live, and the limits.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	for name in first second third; do
		build_spin $name -Dheavy=$name
	done
	operf -g -e TIMER -F 2000 --timeline=1 sh -c \
		'timeout 2 ./first 9; timeout 2 ./second 9; timeout 2 ./third 9; true' 2>record.log || true
}

use_phases() {
	needs_perf_events
	cp -r "$BATS_FILE_TMPDIR/oprofile_data" .
}

total() {
	opreport -m lib "$@" | total_samples
}

@test "each range shows its own phase, and the slices add up to the whole" {
	use_phases
	for phase in first:+0s..+2s second:+3s..+4s third:+5s; do
		report=$(opreport -l -m lib -t 30 "time:${phase#*:}")
		[[ $(grep -c '^[0-9]' <<<"$report") == 1 ]]
		has "$report" " ${phase%:*}"
	done
	whole=$(sed -nE 's/operf: ([0-9]+) samples, .*/\1/p' "$BATS_FILE_TMPDIR/record.log")
	(($(total) == whole && $(total time:..+2s) + $(total time:+2s..+5s) + $(total time:+5s..) == whole))
	[[ $(opreport --by time -n | awk '{ n += $4 } END { print n }') == "$whole" ]]
	[[ $(opstack --list-slices | awk '{ n += $4 } END { print n }') == "$whole" ]]
	[[ $(opstack --format=folded time:-1h | awk '{ n += $NF } END { print n }') == "$whole" ]]
}

@test "clock times and dates select, and the header says what was really covered" {
	use_phases
	second=$(opstack --list-slices | awk 'NR == 3 { printf "%.0f", $2 / 1000 }')
	# Slices begin anywhere within a second. A range takes those whose middle it holds.
	read -r from samples < <(opstack --list-slices | awk -v start="${second}000" '
		{ middle = ($2 + $3) / 2 - start }
		middle >= 0 && middle < 2000 { if (!from) from = $2; samples += $4 }
		END { print from, samples }')
	in_tokyo() { TZ=Asia/Tokyo date -d "@$1" "+$2"; }
	report=$(TZ=Asia/Tokyo opreport -m lib "time:$(in_tokyo "$second" %T)..$(in_tokyo $((second + 2)) %T)")
	has "$report" "Covering $(in_tokyo $(((from + 500) / 1000)) '%F %T') to "
	[[ $(total_samples <<<"$report") == "$samples" ]]
	has "$(opannotate -s "time:$(date -u -d "@$((from / 1000))" +%FT%TZ)..")" Covering
	refuses 'no slice is of that time; the session has 20' opreport time:2001-01-01
	refuses 'is no time or range' opreport time:soon
	record "$spin" 0.01
	refuses 'has no timeline' opreport time:-1h
	refuses 'has no timeline' opreport --by time
}

@test "--by time has the top functions, and bars on a terminal" {
	use_phases
	matches "$(opreport --by time)" '1\.0 +[0-9]+  [0-9]+% first, [0-9]+% light.* second,.* third,'
	matches "$(on_terminal opreport --by time)" '█.* first'
	has "$(opreport --by time --format=csv)" '"second",'
}

@test "--compare takes two intervals of different lengths" {
	use_phases
	output=$(opreport --compare time:+0s..+2s time:+3s..+4s --format=csv 2>notices)
	has "$(<notices)" 'old costs are scaled to the new length'
	matches "$output" '"second",[^"]*"TIMER",0,[^"]*"slower"'
	between 100000000 "$(awk -F , '$2 == "\"total\"" { print $8 }' <<<"$output")" 1050000000
}

@test "an archive keeps the times" {
	use_phases
	oparchive -o kept
	[[ $(opreport --by time -n archive:kept) == "$(opreport --by time -n)" ]]
	(($(total archive:kept time:+2s..+4s) == $(total time:+2s..+4s)))
}

@test "a killed recorder's open slice stays, a restart goes on, and each build keeps its names" {
	needs_perf_events
	build_spin program
	start ./program 100
	workload=$pid
	start operf -e TIMER -F 2000 --timeline=3600 --pid "$workload"
	eventually has_samples 500
	kill -KILL "$pid" "$workload"
	wait "$pid" || true
	seen=$(total)
	build_spin program -Dheavy=renamed
	record --append --timeline=1 ./program 0.2
	rm program
	(($(total slice:1) == seen))
	has_known_ratio slice:1
	lacks "$(opreport -l time:+0s)" heavy
	has "$(opreport -l time:+0s)" renamed
}

@test "a damaged slice is named, and the others are reported" {
	use_phases
	read -r serial _ _ samples < <(opstack --list-slices | sed -n 2p)
	whole=$(total)
	truncate -s 50 oprofile_data/samples/current/timeline/*/*."$serial"
	has "$(opreport 2>&1)" "its $samples samples are missing"
	(($(total) == whole - samples))
}

@test "--keep drops old slices and the binaries that only they needed" {
	build_spin early -Wl,--build-id=0x1111000000000000
	record --timeline=1 --keep=1s sh -c "./early 0.2; sleep 3.5; ls oprofile_data/samples/.binaries >kept; $spin 0.1"
	lacks "$(<kept)" 1111000000000000
	lacks "$(opreport)" early
	between 1 "$(opstack --list-slices | wc -l)" 3
	refuses 'add --timeline' operf --keep=7d true
	refuses 'at least 1M' operf --timeline=1 --max-size=5 true
}

@test "--keep needs a unit that cannot be mistaken" {
	refuses 'with its unit' operf --timeline=1 --keep=7 true
	refuses 'with its unit' operf --timeline=1 --keep=3M true
	record --timeline=1 --keep=0 true
}

@test "over many slices the size limit holds, and the newest stay" {
	use_phases
	"$OP_BUILD/tests/tools/replay_timeline" oprofile_data/samples/current long "$(rounds 600 10080)" 1M
	between 700 "$(du -sk long | cut -f 1)" 1024
	has "$(opreport --session-dir long time:-10m..-5m)" 'with 300.0 s recorded'
	refuses 'no slice is of that time' opreport --session-dir long time:-9h..-8h
}

@test "--live shows the last few seconds in tmux, and leaves at q" {
	needs_perf_events
	screen() { tmux -S socket capture-pane -p; }
	shows() { grep -E "$1" <<<"$(screen)"; }
	hides() { ! shows "$1"; }
	start operf -e TIMER --timeline=2 sh -c \
		"until [ -e next ]; do $BATS_FILE_TMPDIR/first 0.1; done; exec $BATS_FILE_TMPDIR/second 100"
	eventually test -e oprofile_data/samples/current/manifest
	tmux -S socket new-session -d -x 100 -y 8 'opreport --live --window 2; echo "ended with $?"; sleep 20' 3>&-
	eventually shows '^[0-9]+ +[0-9.]+ +first +first'
	touch next
	eventually shows '^[0-9]+ +[0-9.]+ +second +second'
	eventually hides first
	has "$(screen | head -n 1)" 'samples in the last 2 s'
	tmux -S socket send-keys q
	eventually shows 'ended with 0'
	hides 'symbol name'
	tmux -S socket kill-server
	kill -TERM "$pid"
	wait "$pid" || true
}

@test "--live says why it shows none of the samples" {
	needs_perf_events
	start operf -e TIMER "$spin" 100
	recorder=$pid
	eventually test -e oprofile_data/samples/current/manifest
	start opreport --live cpu:0 >screen
	eventually grep -q 'not separated by cpu' screen
	kill -TERM "$recorder"
	wait "$recorder" || true
}
