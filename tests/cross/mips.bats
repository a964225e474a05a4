#!/usr/bin/env bats
# 32-bit big-endian MIPS, under qemu-user.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

units=(tests/unit/{daemonrc,events,session,text}_test)

setup_file() {
	mips=$("$top/scripts/build" mips "${units[@]}" tests/tools/make_session lib{cli,collector,command,image}.a)
	export mips QEMU_LD_PREFIX=/usr/mips-linux-gnu
}

@test "the unit tests of libop and libdb pass" {
	has "$(readelf -h "$mips/${units[0]}")" 'big endian'
	for unit in "${units[@]}"; do
		run -0 qemu-mips "$mips/$unit"
		matches "$output" 'PASSED  \] [1-9]'
	done
}

@test "a session that it writes opens here with the same counts" {
	qemu-mips "$mips/tests/tools/make_session" stacks theirs 3000
	"$OP_BUILD/tests/tools/make_session" stacks ours 3000
	[[ $(opreport -l --session-dir theirs | total_samples) == 6000 ]]
	diff <(opreport -d --session-dir ours) <(opreport -d --session-dir theirs)
	opstack --format=folded --session-dir theirs | sort >stacks
	[[ $(wc -l <stacks) == 3000 ]]
	opstack --format=folded --session-dir ours | sort | diff - stacks
}
