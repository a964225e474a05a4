# shellcheck shell=bash disable=SC2154
# For the armhf guest. It is slow, so the rates are low.

# usage: counts_cycles SOURCE
counts_cycles() {
	insmod "$VM_MODULES/helloworld.ko"
	opcontrol --start --source="$1" --event=CPU_CYCLES:4000037
	"$spin" 3
	echo 3000 >/sys/module/helloworld/parameters/burn
	opcontrol --stop
	rmmod helloworld
	matches "$(opreport -V stats 2>&1)" "through $1"
	has "$(opreport)" 'Counted CPU_CYCLES events'
	has_known_ratio "$spin"
	has_known_ratio -p "$VM_MODULES" lib-image:/helloworld
	matches "$(opannotate -s "$spin" | grep 'the hot line')" '^ +[0-9]+ '
}

test_cycles_in_a_program_and_a_module_through_perf_events() {
	counts_cycles perf
}

test_cycles_in_a_program_and_a_module_through_the_driver() {
	counts_cycles driver
}
