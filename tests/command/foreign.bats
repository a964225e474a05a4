#!/usr/bin/env bats
# Programs and sessions of other architectures, without a guest.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"
# shellcheck source=tests/helpers/foreign.bash
source "$top/tests/helpers/foreign.bash"

arm='arm-linux-gnueabihf'

# usage: write_session LAYOUT [CPU]
# Of ./program, a PIE, with a sample at the start of each function that symbols/program has.
write_session() {
	local offsets=() name
	for name in heavy light burn; do
		offsets+=($((0x$(nm symbols/program | awk -v name=$name '$3 == name { print $1 }') & ~1)))
	done
	python3 "$top/tests/helpers/write_classic.py" oprofile_data "$1" "$PWD/program" "${offsets[@]}" "${@:2}"
}

# usage: build_mixed [FLAG...]
build_mixed() {
	needs_program $arm-gcc
	mkdir symbols
	$arm-gcc -O2 -g -fPIE -pie -o symbols/program "$programs/mixed_arm.c" "$@"
	$arm-strip -o program symbols/program
	write_session 0x11-arm32-le
}

@test "a 32-bit x86 program is recorded" {
	[[ $HOSTTYPE == x86_64 ]] || skip 'needs x86-64'
	needs_program i686-linux-gnu-gcc
	i686-linux-gnu-gcc -O2 -g -pthread -static -o program "$programs"/{spin,burn}.c
	./program 0 || skip 'this kernel runs no 32-bit programs'
	record ./program 0.4
	has_known_ratio program
	has_known_lines program
	lists_as_objdump i686-linux-gnu program heavy
}

@test "Thumb, ARM and constants are listed as the cross objdump lists them" {
	build_mixed
	$arm-objcopy --only-keep-debug symbols/program program.debug
	mkdir debug
	mv program.debug debug
	for symbols in symbols debug; do
		matches "$(opreport -g -l -p $symbols)" $'\n4294967595 [^\n]*mixed_arm.c:[0-9]+ [^\n]* heavy\n100 [^\n]* light\n'
		lists_as_objdump $arm symbols/program heavy -p $symbols
		lists_as_objdump $arm symbols/program light -p $symbols
		matches "$(opannotate -a -i heavy -p $symbols)" $'\t.word\t0x12345678\n.*\t.short\t0x0201\n.*\tite?t?\t'
		matches "$(opannotate -a -i heavy -p $symbols --objdump-params=-w)" $'\tite?t?\t'
	done
	lists_as_objdump $arm symbols/program heavy -p symbols --objdump-params=-z
}

@test "stripped ARM code has only the names that it exports" {
	# BFD never frees the PLT that it reads to name ARM's stubs.
	excuse_leaks_in bfd_get_full_section_contents
	build_mixed -funwind-tables -Wl,--export-dynamic-symbol=heavy
	report=$(opreport -l)
	matches "$report" $'\n4294967595 [^\n]* heavy\n'
	matches "$report" $'\n100 [^\n]*/program\n'
	diff <(opannotate -a -i heavy | instructions | head -n 2 | cut -f 1,2) \
		<($arm-objdump --no-show-raw-insn --disassemble=heavy symbols/program | instructions | head -n 2 | cut -f 1,2)
}

@test "an objdump that cannot read ARM is explained" {
	build_mixed
	mkdir bin
	ln -s /bin/false bin/objdump
	has "$(PATH=$PWD/bin:$PATH opannotate -a -p symbols --objdump-params=-w 2>&1 || true)" binutils-multiarch
}

@test "arm64 code is listed as the cross objdump lists it" {
	needs_program aarch64-linux-gnu-gcc
	mkdir symbols
	aarch64-linux-gnu-gcc -O2 -g -pthread -fPIE -pie -o symbols/program "$programs"/{spin,burn}.c
	aarch64-linux-gnu-strip -o program symbols/program
	write_session 0x13-lp64-le
	lists_as_objdump aarch64-linux-gnu symbols/program heavy -p symbols
}

@test "a session from IA-64 opens" {
	mkdir symbols
	build_spin symbols/program -fPIE -pie
	cp symbols/program .
	write_session 0x11-lp64-le 9
	matches "$(opreport -l)" $'CPU: Itanium 2, .*\n4294967595 [^\n]* heavy\n100 [^\n]* light\n'
}
