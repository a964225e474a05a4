#!/usr/bin/env bats
# doc/boards.md: static tools record a stripped program in an ARM guest, and this machine reports it.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"
# shellcheck source=tests/helpers/foreign.bash
source "$top/tests/helpers/foreign.bash"

# usage: build_tools ARCH [CONFIGURE-OPTION...]
build_tools() {
	tools=$("$top/scripts/cross-build" "$1" --enable-werror "${@:2}")
	lacks "$(<"$tools/../../build.log")" 'warning:'
	lacks "$(readelf -l "$tools"/op{control,rofiled,erf,help})" INTERP
}

# usage: build_program NAME [FLAG...]. The sources then move, as on another machine.
build_program() {
	mkdir -p built symbols sources out/app
	cp "$programs"/{spin.c,burn.[ch]} built
	(cd built && "$triplet-gcc" -O2 -g -fdebug-prefix-map="$PWD=." -pthread -o "../symbols/$1" spin.c burn.c "${@:2}")
	mv built/* sources
	"$triplet-strip" -o "out/app/$1" "symbols/$1"
}

# usage: record_on_board ARCH PROGRAM...
record_on_board() {
	"$top/scripts/vm" --arch "$1" --tools "$tools" --out out -- "$top/tests/cross/on-board" "$triplet" "${@:2}"
	rm -r out/app
}

is_reported() {
	local session=(--session-dir "out/$1")
	matches "$(opreport "${session[@]}" -m all)" "Counted CPU_CYCLES events.* $1"
	lacks "$(opreport -l "${session[@]}")" heavy
	has_known_ratio -g -p symbols "${session[@]}"
	matches "$(opreport -g -l -p symbols "${session[@]}")" $' burn.c:[0-9]+ [^\n]* heavy\n'
	has_known_lines -p symbols -d sources "${session[@]}"
	matches "$(opannotate -p symbols -a "${session[@]}")" '<heavy>: /\* heavy total'
	lists_as_objdump "$triplet" "symbols/$1" heavy -p symbols "${session[@]}"
	lists_as_objdump "$triplet" "symbols/$1" light -p symbols "${session[@]}"
}

@test "arm64, with the reports linked statically too" {
	triplet=aarch64-linux-gnu
	build_tools arm64 --enable-reports
	lacks "$(readelf -l "$tools/opannotate")" INTERP
	build_program spin
	record_on_board arm64 spin
	is_reported spin
}

@test "32-bit ARM and Thumb" {
	triplet=arm-linux-gnueabihf
	build_tools armhf
	[[ ! -e $tools/opreport ]]
	build_program arm -marm
	build_program thumb -mthumb
	record_on_board armhf arm thumb
	is_reported arm
	is_reported thumb
}
