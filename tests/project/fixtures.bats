#!/usr/bin/env bats
# Sessions that OProfile recorded, and what it printed for them. They lie beside the repository.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

fixtures=${OP_FIXTURES:-$top/../shared/fixtures}

unpack() {
	[[ -f $fixtures/$1 ]] || skip "$fixtures/$1 is absent"
	tar -xzf "$fixtures/$1"
}

# Undoes the differences that doc/compatibility.md lists.
as_oprofile_would() {
	case $1 in
	callgraph.txt | callgraph-threshold.txt | xml-callgraph.txt)
		# It drops the arcs from a binary that is missing. Here the files go instead.
		find sessions/callgraph -depth -path '*libc.so.6/{cg}*' -delete
		;;
	annotate-mixed.txt)
		command+=' --search-dirs=src --base-dirs=/opt/demo/src'
		;;
	esac
}

@test "the 56 commands give the original's output and exit status" {
	unpack legacy-session/legacy-session.tar.gz
	cd legacy-session
	count=0 failed=0
	while IFS=$'\t' read -r name wanted_status command; do
		as_oprofile_would "$name"
		sed "s|/opt/fixture/legacy-session|$PWD|g" "$fixtures/legacy-session/expected/$name" >../expected
		status=0
		bash -c "$command" >../actual 2>/dev/null || status=$?
		[[ $name != annotate-mixed.txt ]] || sed -i 's| --search-dirs=src --base-dirs=/opt/demo/src||' ../actual
		if ! python3 "$top/tests/helpers/same_output.py" ../expected ../actual || ((status != wanted_status)); then
			printf '\n%s differs, with status %d\n' "$name" "$status"
			failed=1
		fi
		count=$((count + 1))
	done < <(tail -n +2 "$fixtures/legacy-session/commands.tsv")
	((count == 56 && !failed))
}

@test "a session of version 0x12 from real hardware gives its known counts" {
	unpack public-sessions/gi-learning-v0x12.tar.gz
	counts() {
		opreport -n -m lib "$@" | awk '{ printf "%s %s, ", $3, $1 }'
	}
	[[ $(counts) == 'no-vmlinux 42, ld-2.20.so 16, giLearning 15, libc-2.20.so 5, libstdc++.so.6.0.19 2, ' ]]
	has "$(counts session:previous)" 'no-vmlinux 22, giLearning 18, ld-2.20.so 15, '
	has "$(opreport)" 'CPU: Intel Sandy Bridge microarchitecture, speed 2600 MHz'
}
