#!/usr/bin/env bats
# OProfile's own sample files, in every layout, and opimport.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

layouts=({0x11,0x12,0x13}-{lp64-le,lp64-be,arm32-le,arm32-be,i386-le})

# usage: write_session DIR LAYOUT. The code of a PIE from GNU ld lies at its own file offsets.
write_session() {
	local offsets=() name
	[[ -e program ]] || build_spin program -pie -fPIE
	for name in heavy light burn; do
		offsets+=("0x$(nm program | awk -v name=$name '$3 == name { print $1 }')")
	done
	python3 "$top/tests/helpers/write_classic.py" "$1" "$2" "$PWD/program" "${offsets[@]}"
}

is_the_known_session() {
	local report
	report=$(opreport -c --session-dir "$1" 2>&1)
	has "$report" 'CPU: ARM Cortex-A9, speed 1200 MHz'
	matches "$report" $'\n  77 +100.000 +program +burn\n4294967595 [0-9. ]+program +heavy\n'
	matches "$report" $'\n100 [^\n]* light\n.*\n5 [^\n]*no-vmlinux'
	has "$report" '[heap] (tgid:42 range:0x1000-0x2000)'
	lacks "$report" warning
}

@test "every version, word size and byte order opens directly" {
	for layout in "${layouts[@]}"; do
		write_session "$layout" "$layout"
		is_the_known_session "$layout"
	done
	has "$(opannotate -s --session-dir "$layout")" '4294967595'
	has "$(opstack --session-dir "$layout" 2>&1)" "OProfile's arcs, not stacks"
}

@test "opimport converts a whole session, once" {
	write_session old 0x11-arm32-be
	opimport -o new old
	[[ -f new/samples/current/manifest ]]
	is_the_known_session new
	refuses '--force' opimport -o new old
	opimport -f -o new old/samples/current
	is_the_known_session new
	refuses 'for one file' opimport -a old/abi -o other old
	refuses 'none of OProfile' opimport -o other new
}

@test "opimport converts single files to the native layout" {
	write_session old 0x11-i386-le
	while read -r file; do
		mkdir -p "new/$(dirname "$file")"
		opimport -a old/abi -o "new/$file" "old/$file"
		[[ $(od -An -j 4 -N 4 -t x4 "new/$file") == ' 00000013' ]]
		last=$file
	done < <(cd old && find samples -type f)
	is_the_known_session new
	write_session native 0x13-lp64-le
	refuses 'layout already' opimport -a native/abi -o out "native/$last"
	refuses 'does not describe' opimport -a native/abi -o out "old/$last"
	refuses 'not a sample file' opimport -a old/abi -o out old/abi
	refuses 'needs --abi' opimport -o out "old/$last"
}

@test "a damaged file and a changed binary are named" {
	write_session old 0x12-lp64-le
	truncate -s -4 "$(find old -path '*no-vmlinux/*')"
	touch -d yesterday program
	run -0 opreport -l --session-dir old
	has "$output" 'is cut short or damaged; its samples are missing'
	has "$output" 'another time than the binary that was sampled'
	has "$output" heavy
}

@test "a session that is named in two ways counts once" {
	write_session old 0x13-lp64-le
	ln -s old link
	[[ $(opreport --session-dir old session:current,./link/samples/current) == "$(opreport --session-dir old)" ]]
}

@test "-p is taken inside an archive, and patterns match where it found the binary" {
	write_session old 0x13-lp64-le
	oparchive --session-dir old -o archive
	mkdir moved archive/only-here
	mv program moved
	mv "archive$PWD/program" archive/only-here
	has "$(opreport -l archive:archive -p /only-here)" heavy
	has "$(opreport -l -p /only-here '{' archive:archive '}' '{' session:./old/samples/current '}')" heavy
	refuses 'give directories' opreport -l archive:archive -p /nowhere
	has "$(opreport -l --session-dir old -p moved moved/program)" heavy
	has "$(opreport -l --session-dir old -p moved 'lib-image:*/moved/*')" heavy
	refuses 'no samples match' opreport -l --session-dir old -p moved 'lib-image:*/elsewhere/*'
}

@test "an archive refuses a second build that it could not keep" {
	build_spin program -pie -fPIE
	mkdir builds
	touch -d yesterday program
	write_session old 0x13-lp64-le
	oparchive --session-dir old -o archive
	mv program builds
	build_spin program -pie -fPIE -O1
	write_session new 0x13-lp64-le
	mv new/samples/current old/samples/second
	refuses 'two builds' oparchive --session-dir old -o archive session:second
	refuses 'two builds' oparchive --session-dir old -o other -p builds session:current,second
	[[ ! -e other && ! -e archive/var/lib/oprofile/samples/second ]]
	cmp builds/program "archive$PWD/program"
}
