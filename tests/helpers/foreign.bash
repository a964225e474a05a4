# shellcheck shell=bash
# For tests of other architectures' programs.

needs_program() {
	command -v "$1" >/dev/null || skip "needs $1"
}

instructions() {
	grep -oP '^(.*:)? +\K[0-9a-f]+:\t.*'
}

# usage: lists_as_objdump TRIPLET BINARY FUNCTION [OPANNOTATE-ARGUMENT...]
lists_as_objdump() {
	local expected
	expected=$("$1-objdump" --no-show-raw-insn "--disassemble=$3" "$2" | instructions) || return
	diff <(echo "$expected") <(opannotate -a -i "$3" "${@:4}" | instructions)
}

# usage: has_known_lines [OPANNOTATE-ARGUMENT...]
has_known_lines() {
	local text
	text=$(opannotate -s "$@") || return
	is_three_to_one "$(awk '/the hot line/ { print $1 }' <<<"$text")" \
		"$(awk '/the cool line/ { print $1 }' <<<"$text")"
}
