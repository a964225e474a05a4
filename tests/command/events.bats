#!/usr/bin/env bats
# ophelp, the files in events/, presets and metrics.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

@test "every known CPU has a list, and its XML and JSON have the same events" {
	for cpu in $(ophelp --list-cpus | cut -d ' ' -f 1 | grep -v '^mips\|^ppc'); do
		(($(ophelp -c "$cpu" | grep -c 'counter: all') > 50)) || fail "$cpu"
	done
	for cpu in arm/armv7-ca9 i386/skylake; do
		names=$(ophelp -c $cpu | sed -n 's/: (counter: all)$//p')
		[[ $(ophelp -c $cpu -X | xmllint --xpath '//event/@event_name' - | cut -d '"' -f 2) == "$names" ]]
		[[ $(ophelp -c $cpu --json | python3 -c 'import json, sys
for event in json.load(sys.stdin)["events"]: print(event["name"])') == "$names" ]]
	done
	has "$(ophelp -c skl)" $'\tUnit masks (default 0x1)\n\t----------\n\t0x01: (name='
}

@test "another CPU answers by name or number, with its codes and masks" {
	[[ $(ophelp -c arm/armv7-ca9 -r) == 'ARM Cortex-A9' && $(ophelp -c 48 -r) == 'ARM Cortex-A9' ]]
	[[ $(ophelp -c arm/armv7-ca9 CPU_CYCLES) == 17 && $(ophelp -c i386/skylake cpu_clk_unhalted) == 60 ]]
	[[ $(ophelp -c skl -u L1D:2000) == 1 && $(ophelp -c skl -i -u uops_retired:stall_cycles) == stall_cycles ]]
	(($(ophelp -c skl -E uops_retired:2000:stall_cycles) == 0x1800001))
	matches "$(ophelp -c mips/24K -d)" '^CPU_CYCLES:'
	[[ $(ophelp -c skl -e cycles:6000 LLC_MISSES:500:0x41) == '0 1 ' ]]
	refuses 'at least 90000' ophelp -c skl -e --callgraph 8 cycles:6000
}

@test "a search finds names, descriptions and masks, and a misspelling gets a suggestion" {
	has "$(ophelp -c arm/armv8 --search 'table walk')" DTLB_WALK
	lacks "$(ophelp -c arm/armv8 --search 'table walk')" CPU_CYCLES
	has "$(ophelp -c skl --search l3-miss)" MEM_LOAD_RETIRED
	refuses 'mentions "zebra"' ophelp --search zebra
	refuses 'did you mean PAGE_FAULTS?' operf -e page-fualts true
	refuses 'did you mean MEM_LOAD_RETIRED?' ophelp -c skl MEM_LOAD_RETRED
	refuses 'did you mean arm/armv7-ca9?' ophelp -c arm/armv7-a9
}

@test "a file adds an event, a preset and a metric, however it was saved" {
	needs_perf_events
	mkdir own
	printf '\xef\xbb\xbf# Ours\r\nEvent  TOUCHES type=software config=2 min=1 count=1 : First touches\r\n\r\n' >own/a.events
	printf 'preset mine needs=TIMER,TOUCHES\nmetric t/s of=TOUCHES per=TIMER times=1000000000 : touches a second' >own/b.events
	export OPROFILE_EVENTS_DIR=$PWD/own
	operf --preset=mine -F 4000 "$situations" faults 50000 2>/dev/null
	has "$(opreport --metrics)" 't/s: touches a second'
	has "$(OPROFILE_EVENTS_DIR='' opreport)" 'TOUCHES events (First touches)'
	echo 'event BROKEN config=one' >>own/a.events
	refuses 'a.events, line 4: config=one' ophelp
}

@test "the faults preset finds the function that faults, at the rate that ocount counts" {
	needs_perf_events
	operf --preset=faults -F 4000 sh -c "$situations faults 100000; $spin 0.1" 2>/dev/null
	report=$(opreport --metrics)
	matches "$report" 'likely slowed by page faults +situations +faults'
	matches "$(grep ' heavy$' <<<"$report")" ' 0\.00 +spin +heavy'
	between 99000 $((13 * $(opreport -l event:faults | samples_of faults))) 101000
	has "$(ocount --preset=faults "$situations" faults 50000)" 'Reading: likely slowed by page faults'
	has "$(ocount --preset=faults -e page-faults:0:0:1 true)" 'No metrics: give their events the same modes'
}

@test "ratios, readings and blanks of a made session, scaled for the time without a counter" {
	"$OP_BUILD/tests/tools/make_session" counted oprofile_data 0
	report=$(opreport --metrics -t 0 2>&1)
	has "$report" 'CACHE_MISSES:10000 had a counter for only 50% of the time'
	matches "$report" ' 0\.25 +40\.00 +likely waiting on memory +made_0 +function_0'
	matches "$report" ' 3\.00 +0\.00 +busy computing +made_0 +function_1'
	matches "$report" $'\n +5 +0\\.25 +made_0 +function_2'
	has "$(opreport --metrics --format=csv)" '"function_0",1000,"IPC",0.2500,"likely waiting on memory"'
	refuses 'record with --preset' opreport --metrics event:cycles
}

@test "a preset that the machine cannot serve says what is missing" {
	refuses 'needs CPU_CYCLES, INST_RETIRED' operf --source=ptrace --preset=ipc true
	refuses 'choose from ipc, memory, branch, faults' ocount --preset=cache true
}

@test "the doctor names what is refused, and the way out" {
	matches "$(ophelp --doctor)" 'permissions.*kernel symbols.*counters.*presets +.*faults.*driver'
	matches "$("$OP_BUILD/tests/tools/no_perf" ophelp --doctor)" 'seccomp.*The smallest improvement: .*--source=ptrace'
}
