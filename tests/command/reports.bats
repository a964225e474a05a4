#!/usr/bin/env bats
# opreport's and opannotate's options, and where they find names.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

@test "a pipe gets the classic layouts" {
	record "$spin" 0.2
	run -0 --separate-stderr opreport spin -m lib image:spin
	matches "${lines[0]}" '^CPU: '
	[[ ${lines[1]} == 'Profiling through timer interrupt' ]]
	[[ ${lines[2]} == '     TIMER:250000|' && ${lines[3]} == '  samples|      %|' ]]
	matches "${lines[5]}" '^ {5,7}[0-9]+ [0-9.]{7} spin$'
	run -0 --separate-stderr opreport -l -x
	[[ ${lines[2]} == 'samples  %        symbol name' ]]
	matches "${lines[3]}" '^[0-9 ]{9}[0-9]{2}\.[0-9]{4}  heavy$'
}

@test "threshold, sorting and symbol lists choose the rows" {
	record "$spin" 0.3
	names() {
		opreport -l -n -x "$@" | awk '{ printf "%s ", $NF }'
	}
	[[ $(names -t 50) == 'heavy ' ]]
	[[ $(names -t 10% -r) == 'light heavy ' ]]
	[[ $(names -t 10 -s symbol -r) == 'light heavy ' ]]
	[[ $(names -t 50 -e heavy) == 'light ' ]]
	has "$(opreport -l -i light)" '100.000'
	refuses 'from 0 to 100' opreport -t 200
	refuses 'add --symbols' opreport -g
}

@test "the profile specification selects images" {
	mkdir bin
	cp "$spin" bin/one
	cp "$spin" bin/two
	record sh -c 'bin/one 0.1; bin/two 0.1'
	for word in one bin/one '*/o?e' image:one "lib-image:$PWD/bin/one" image-exclude:two; do
		report=$(opreport "$word")
		has "$report" ' one'
		lacks "$report" ' two'
	done
	refuses 'no samples match' opreport three
	refuses 'write session:NAME' opreport previous
	refuses 'not separated by thread' opreport tid:1
	refuses 'no such event' opreport event:PAGE_FAULTS
	refuses 'choose from current' opreport session:other
}

@test "two axes are refused until one is merged" {
	record -e PAGE_FAULTS:1 --separate-thread "$spin" 0.1 threads 2
	refuses '--merge tid' opreport
	has "$(opreport -m tid)" 'PAGE_FAULTS:1|'
}

@test "names and lines come from a separate debug file" {
	build_spin program
	objcopy --only-keep-debug --compress-debug-sections program program.dbg
	objcopy --strip-all --add-gnu-debuglink=program.dbg program
	record ./program 0.3
	has_known_ratio
	matches "$(opreport -l -g)" 'burn.c:[0-9]+ .*heavy'
	rm -r program.dbg oprofile_data/samples/.binaries
	lacks "$(opreport -l)" heavy
}

@test "--image-path finds the unstripped twin of a stripped program" {
	mkdir -p symbols/deep
	build_spin symbols/deep/program
	strip -o program symbols/deep/program
	record --session-dir elsewhere ./program 0.3
	has_known_ratio --session-dir elsewhere -p symbols
	refuses '--image-path absent' opreport --session-dir elsewhere -p absent
}

@test "C++ names are demangled" {
	cat >program.cc <<-'END'
		#include <vector>
		namespace deep { __attribute__((noipa)) void sum(std::vector<int> &v) {
			for (volatile int i = 0; i < 100000000; i = i + 1); } }
		int main() { std::vector<int> v; deep::sum(v); }
	END
	g++ -O1 -o program program.cc
	record ./program
	has "$(opreport -l)" 'deep::sum(std::vector<int, std::allocator<int> >&)'
	has "$(opreport -l -D smart)" 'deep::sum(vector<int>&)'
	has "$(opreport -l -D none)" '_ZN4deep3sum'
}

@test "a hostile file name stays text" {
	name=$'a\e[31m b\n\xff'
	cp "$spin" "$name"
	record "./$name" 0.2
	has "$(opreport)" 'a\x1b[31m b\x0a\xff'
	has_known_ratio
}

@test "opannotate finds sources that have moved, and writes a tree" {
	mkdir old
	cp "$programs"/{spin.c,burn.[ch]} old
	gcc -O2 -g -pthread -o program "$PWD"/old/*.c
	record ./program 0.2
	mv old new
	has "$(opannotate -s program -x 2>&1)" "cannot read $PWD/old/burn.c"
	opannotate -s -x -b "$PWD/old" -d new -o out
	[[ $(grep -n 'hot line' "out$PWD/new/burn.c" | cut -d: -f1) == "$(grep -n 'hot line' new/burn.c | cut -d: -f1)" ]]
	matches "$(grep 'hot line' "out$PWD/new/burn.c")" '^ +[0-9]+ [0-9.]{7} :'
}

@test "output that cannot be written is an error" {
	record "$spin" 0.05
	refuses 'No space left' opreport -o /dev/full
}

@test "lines come from zstd-compressed DWARF, after the build directory has gone" {
	mkdir src build
	cp "$programs"/{spin.c,burn.[ch]} src
	(cd build && gcc -O2 -g -pthread -Wl,--compress-debug-sections=zstd -o ../program ../src/*.c)
	rmdir build
	record ./program 0.2
	matches "$(opannotate -s -x | grep 'hot line')" '^ +[0-9]+ [0-9.]{7} :'
}

@test "stripped code gets a row for each function, and no neighbour's name" {
	build_spin program -Wl,--export-dynamic-symbol=light
	address=$(nm program | awk '$3 == "heavy" { print $1 }')
	strip program
	record ./program 0.3
	report=$(opreport -l)
	is_three_to_one "$(samples_of "$(printf 'program+%#x' "0x$address")" <<<"$report")" "$(samples_of light <<<"$report")"
}

@test "a function does not get the last line of the one before it" {
	[[ $(uname -m) == x86_64 ]] || skip 'needs x86-64'
	cat >lines.s <<-'END'
		.file 1 "lines.c"
		.section .text.a,"ax"
		before: .loc 1 50 1
		ret
		.loc 1 51 1 is_stmt 0 view .Lview
		.section .text.b,"ax"
		.globl main
		.type main,@function
		main: .loc 1 10 1 is_stmt 1
		mov $200000000, %eax
		1: dec %eax
		jnz 1b
		ret
		.size main,.-main
		.section .note.GNU-stack,""
	END
	gcc -o lines lines.s
	record ./lines
	matches "$(opreport -l -g -i main)" 'lines.c:10 +main'
}

@test "an option that a format has no use for is refused" {
	for option in -c -g -w -f -n; do
		refuses 'does not go with' opreport --format=html "$option"
	done
	refuses 'global-percent' opreport -% -d --format=csv
	refuses 'global-percent' opreport -% --by thread
	refuses 'no-header' opreport -n --format=csv
}
