# shellcheck shell=bash disable=SC2154
# For the arm64 guest with --icount, whose counters count real instructions.

# usage: counts_the_loop SOURCE
counts_the_loop() {
	opcontrol --start --source="$1" --event=INST_RETIRED:1000003:0:0:1
	"$tools/tests/tools/counted_loop" 30000000
	opcontrol --stop
	between 294 "$(opreport -l | samples_of counted)" 306
}

test_samples_times_period_are_the_instructions_through_the_driver() {
	counts_the_loop driver
}

test_samples_times_period_are_the_instructions_through_perf_events() {
	counts_the_loop perf
}

test_raw_event_codes_work_and_too_many_counters_are_refused() {
	mount -t oprofilefs nodev /dev/oprofile
	cd /dev/oprofile || return
	[[ $(<cpu_type) == arm/armv8-ca57 ]]
	for counter in 0 1 2 3 4 5 6 7; do
		echo 0x11 >$counter/event
		echo 5000011 >$counter/count
		echo 1 | tee $counter/{enabled,user} >/dev/null
	done
	has "$({ echo 1 >enable; } 2>&1 7<buffer)" 'No space left'
	echo 0 | tee {1,2,3,4,5,6,7}/enabled >/dev/null
	{
		echo 1 >enable
		elapsed=$("$tools/tests/tools/counted_loop" 3000000)
	} 7<buffer
	between $((elapsed * 8 / 50000110)) "$(<stats/cpu0/sample_received)" $((elapsed * 13 / 50000110))
}

loop=$tools/tests/tools/counted_loop

# The emulator takes 16 cycles for an instruction.
test_the_ipc_preset_gives_the_emulators_rate_and_ocount_agrees_with_perf() {
	operf --preset=ipc -F 100 "$loop" 20000000
	matches "$(opreport --metrics)" ' 0\.06 +stalled much of the time +counted_loop +counted'
	theirs=$(perf stat -x , -e instructions "$loop" 5000000 2>&1 >/dev/null | cut -d , -f 1)
	counts=$(ocount -b --preset=ipc "$loop" 5000000)
	between $((theirs * 98 / 100)) "$(grep -oP 'INST_RETIRED,\K\d+' <<<"$counts")" $((theirs * 102 / 100))
	has "$counts" metric,IPC,0.06
	refuses 'needs CACHE_MISSES, which this CPU cannot count' operf --preset=memory true
}

test_more_events_than_counters_take_turns_and_are_scaled() {
	opcontrol --start --event="$(printf 'INST_RETIRED:10000%d:0:0:1,' {10..21})"
	"$loop" 30000000
	opcontrol --stop
	has "$(opcontrol --status)" 'Source: perf_events'
	has "$(opreport 2>&1)" 'had a counter for only'
	counts=$(opreport --compare current current count:1000015 --format=csv)
	between 250000000 "$(awk -F , '$4 == "\"counted\"" { print $8 }' <<<"$counts")" 350000000
	counts=$(ocount -e "$(printf 'r%s8,' '' 0 00 000 0000 00000 000000 0000000 00000000)" "$loop" 30000000)
	has "$counts" '(scaled)'
	between 270000000 "$(awk '$1 == "r8" { gsub(",", ""); print $2 }' <<<"$counts")" 340000000
}

test_arm_codes_are_those_of_the_kernel_and_of_libpfm4() {
	codes() {
		ophelp --json "$@" | sed -nE 's/.*\{"name": "([A-Z0-9_]+)".*"code": ([0-9]+).*/\1 \2/p' | sort
	}
	codes -c arm/armv8 >ours
	codes -c arm_ac57 >theirs
	for event in /sys/bus/event_source/devices/armv8*/events/*; do
		name=${event##*/}
		grep -qx "${name^^} $(($(cut -d = -f 2 "$event")))" ours
	done
	(($(join ours theirs | grep -c '^L[12]') > 10))
	[[ -z $(join ours theirs | awk '$2 != $3') ]]
}
