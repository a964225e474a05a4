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
