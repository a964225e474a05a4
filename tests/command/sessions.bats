#!/usr/bin/env bats
# What a session survives: kills, full disks, damage, and changes to the binaries.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

@test "reports work during the recording, and after kill -9" {
	needs_perf_events
	start "$spin" 100
	start operf -F 4000 --pid "$pid"
	eventually has_samples 1000
	seen=$(opreport | total_samples)
	kill -KILL "$pid"
	wait "$pid" || true
	has_samples "$seen"
	has_known_ratio
	has "$(opreport 2>&1)" 'was cut off'
	record --append "$spin" 0.1
	has_samples $((seen + 100))
}

@test "when nothing more can be written, what was flushed stays and the failure is named" {
	needs_perf_events
	start "$spin" 100
	start bash -c "exec operf -F 4000 --pid $pid 2> >(cat >errors)"
	eventually has_samples 1000
	prlimit --pid "$pid" --fsize=1
	eventually grep -q 'File too large' errors
	kill -INT "$pid"
	status=0
	wait "$pid" || status=$?
	((status == 2))
	has_known_ratio
}

@test "each session keeps its names and lines when the binary is rebuilt or overwritten" {
	build_spin program
	record ./program 0.3
	build_spin other -Dheavy=renamed -Dlight=also_renamed -O1
	cat other >program
	record ./program 0.3
	rm program
	has_known_ratio session:previous
	lacks "$(opreport -l session:previous)" renamed
	matches "$(opreport -l -g)" 'burn.c:[0-9]+ .*renamed'
	lacks "$(opreport -l)" heavy
}

@test "copies of binaries go when no session needs them" {
	for level in 1 2 3; do
		build_spin program -O$level -Wl,--build-id=0x"$level$level$level$level"000000000000
		record ./program 0.05
	done
	[[ ! -e oprofile_data/samples/.binaries/1111000000000000 && -e oprofile_data/samples/.binaries/2222000000000000 ]]
}

@test "another build is never used for names" {
	build_spin program
	record ./program 0.1
	rm -r oprofile_data/samples/.binaries
	build_spin program -Dheavy=wrong
	run opreport -l
	has "$output" 'no longer the build that ran'
	lacks "$output" wrong
}

@test "a damaged file is named, and the rest is reported" {
	cp "$spin" one
	build_spin two -O1
	record sh -c './one 0.1; ./two 0.1'
	file=$(echo oprofile_data/samples/current/'{root}'"$PWD"/one/*)
	truncate -s -1 "$file"
	run -0 opreport -l
	matches "$output" 'one/[0-9a-f.]+ is cut short; its [0-9]+ samples are missing'
	matches "$output" 'two +heavy'
}

@test "a missing, empty or damaged session gets one line" {
	refuses 'record one with operf' opreport --session-dir .
	record -F 1 true
	refuses 'the session is empty' opreport
	echo rubbish >oprofile_data/samples/current/manifest
	refuses 'manifest is' opreport
	refuses 'manifest is' opannotate -s
}

@test "a reader written from the manual gets the same counts" {
	record --separate-thread "$spin" 0.1 threads 2
	record --append "$spin" 0.1
	ours=$(opreport -n -f -m all | awk '{ print $1, $3 }' | sort)
	theirs=$(python3 "$top/tests/helpers/read_session.py" oprofile_data/samples/current | sort)
	[[ -n $ours && $ours == "$theirs" ]] || fail "$ours" "$theirs"
}

@test "a session keeps the debug file of a stripped binary, and names a damaged copy" {
	build_spin program
	objcopy --only-keep-debug program program.dbg
	objcopy --strip-all --add-gnu-debuglink=program.dbg program
	record ./program 0.3
	rm program program.dbg
	matches "$(opreport -l -g)" 'burn.c:[0-9]+ .*heavy'
	truncate -s 5000 oprofile_data/samples/.binaries/*
	has "$(opreport -l 2>&1)" 'is cut short'
}

@test "a session that root made does not stop a user from recording" {
	needs_root
	needs_perf_events
	(($(</proc/sys/kernel/perf_event_paranoid) <= 2)) || skip 'only root may profile here'
	go_public
	as_user ./operf ./spin 0.01
	./operf ./spin 0.01
	for _ in 1 2 3; do
		errors=$(as_user ./operf ./spin 0.01 2>&1)
	done
	has "$errors" 'remove it as root'
}
