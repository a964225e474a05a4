#!/usr/bin/env bats
# opannotate's listings, and source files as people save them.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

instructions() {
	grep -oP '^(.{15}:)? +\K[0-9a-f]+:\t.*' | sed 's/ *#.*//'
}

@test "the listing is objdump's, and its samples add up" {
	record "$spin" 0.3
	for name in heavy burn; do
		[[ $(opreport -l | samples_of $name) != 0 ]] || continue
		diff <(opannotate -a -x -i $name | instructions) <(objdump --no-show-raw-insn --disassemble=$name "$spin" | instructions)
	done
	listing=$(opannotate -a -i heavy)
	samples=$(opreport -l | samples_of heavy)
	[[ $(total_samples <<<"$listing") == "$samples" ]]
	matches "$listing" "<heavy>: /\\* heavy total: +$samples 100.000"
	(($(opannotate -a -i heavy --context 0 | instructions | wc -l) < $(instructions <<<"$listing" | wc -l)))
	matches "$(opannotate -a -s -i heavy)" $'the hot line \\*/\n[^\n]*:\t'
	lacks "$(opannotate -a -t 50)" '<light>:'
}

@test "when most samples have no lines, the listing says so" {
	strip -g -o bare "$spin"
	objcopy --remove-section .note.gnu.build-id bare
	record sh -c "./bare 0.4; $spin 0.05"
	has "$(opannotate -s 2>&1)" 'of the samples are in code without lines'
	lacks "$(opannotate -s image:spin 2>&1)" 'without lines'
}

@test "--objdump-params runs objdump" {
	record "$spin" 0.2
	listing=$(opannotate -a -i heavy --objdump-params='--show-raw-insn,-w')
	matches "$listing" $':\t([0-9a-f]{2} ?){2,}'
	[[ $(total_samples <<<"$listing") == "$(opreport -l | samples_of heavy)" ]]
	mkdir moved
	sed 's/the hot line/the moved line/' "$programs/burn.c" >moved/burn.c
	compiled_in=$(opreport -l -g -f -i heavy | grep -o '/[^ ]*/burn.c')
	has "$(opannotate -s -a -i heavy --objdump-params=-w -d moved -b "${compiled_in%/*}")" 'the moved line'
	has "$(opannotate -s -a -i heavy --objdump-params=-w)" 'the hot line'
	refuses 'add --source' opannotate -a -d moved
	refuses 'needs --assembly' opannotate -s --objdump-params=-w
	has "$(opannotate -a --objdump-params=--no-such 2>&1 || true)" 'objdump failed'
}

@test "CRLF, Latin-1, a long line and a missing last newline pass through intact" {
	cp "$programs"/{spin.c,burn.h} .
	{
		sed 's/$/\r/' "$programs/burn.c"
		printf '/* caf\xe9 %0100000d */\r\n/* end */' 0
	} >burn.c
	gcc -O2 -g -pthread -o program spin.c burn.c
	record ./program 0.2
	opannotate -s -o out
	head -n "$(($(wc -l <burn.c) + 1))" "out$PWD/burn.c" | LC_ALL=C sed 's/^[^:]*://; s| /\* [a-z_]* total: [^*]*\*/||' |
		head -c -1 | cmp - burn.c
	[[ $(opannotate -s --include-file burn.c | tail -c 10) == ':/* end */' ]]
	touch -d tomorrow burn.c
	has "$(opannotate -s 2>&1)" 'burn.c is newer than the binary'
	has "$(opannotate -s -a 2>&1)" 'burn.c is newer than the binary'
}

@test "of two archives, each build is shown on its own source" {
	cp "$programs"/{spin.c,burn.[ch]} .
	for build in old new; do
		sed -i "1i /* the $build text */" burn.c
		gcc -O2 -g -pthread -o program spin.c burn.c
		record ./program 0.1
		oparchive --with-source -o $build
	done
	oparchive -o bare
	rm burn.c
	body() {
		opannotate -s --include-file burn.c "archive:$1" | grep 'the hot line' | awk '{ print $1 }' | sort
	}
	for both in old,new new,old; do
		[[ $(body $both) == "$({ body old && body new; } | sort)" ]]
	done
	has "$(opannotate -s archive:old,bare 2>&1)" 'burn.c is from another archive'
}
