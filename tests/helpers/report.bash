# shellcheck shell=bash
# Assertions on reports, for the host's tests and the guest's.

fail() {
	printf '%s\n' "$@" >&2
	return 1
}

# usage: has TEXT PART
has() {
	[[ $1 == *"$2"* ]] || fail "expected: $2" "in: $1"
}

lacks() {
	[[ $1 != *"$2"* ]] || fail "did not expect: $2" "in: $1"
}

# usage: matches TEXT REGEX
matches() {
	[[ $1 =~ $2 ]] || fail "expected a match of: $2" "in: $1"
}

# usage: between LOW VALUE HIGH
between() {
	awk -v low="$1" -v value="$2" -v high="$3" \
		'BEGIN { exit !(value != "" && low <= value + 0 && value + 0 <= high) }' ||
		fail "expected $1 to $3, got '$2'"
}

# usage: samples_of NAME <REPORT. Sums the first column of the rows that end with the name.
samples_of() {
	awk -v name="$1" '/^ *[0-9]/ && $NF == name { sum += $1 } END { print sum + 0 }'
}

total_samples() {
	awk '/^ *[0-9]+ +[0-9]/ { sum += $1 } END { print sum + 0 }'
}

# usage: has_samples AT-LEAST
has_samples() {
	(($(opreport 2>/dev/null | total_samples) >= $1))
}

# usage: is_three_to_one HEAVY LIGHT
# Within five standard deviations of the sampling error, and 3 points for a busy host.
is_three_to_one() {
	awk -v heavy="$1" -v light="$2" 'BEGIN {
		n = heavy + light
		exit !(n >= 100 && (heavy / n - 0.75) ^ 2 <= (0.03 + 5 * sqrt(0.1875 / n)) ^ 2)
	}' || fail "heavy has $1 samples and light $2: not 3:1, or too few"
}

# usage: has_known_ratio [OPREPORT-ARGUMENT...]
# shellcheck disable=SC2120
has_known_ratio() {
	local report
	report=$(opreport -l "$@") || return
	is_three_to_one "$(samples_of heavy <<<"$report")" "$(samples_of light <<<"$report")" ||
		fail "$report"
}

# usage: eventually COMMAND... Tries for 30 seconds.
eventually() {
	local deadline=$((SECONDS + 30))
	until "$@" &>/dev/null; do
		((SECONDS < deadline)) || { "$@" && return || return 1; }
		sleep 0.1
	done
}

# usage: refuses PART COMMAND... It fails, with one line on stderr that holds PART.
refuses() {
	local errors
	if errors=$("${@:2}" 2>&1 >/dev/null); then
		fail "expected a failure of: ${*:2}" "$errors"
		return
	fi
	errors=$(grep -v '^op[a-z]*: Using ' <<<"$errors")
	has "$errors" "$1" && lacks "$errors" $'\n'
}

# usage: only_chain FOLDED LEAF REGEX
# Every sample that fell in LEAF itself has a stack that matches, and there are some.
only_chain() {
	local stacks
	stacks=$(grep -E ";$2 [0-9]+$" <<<"$1") || fail "no sample in $2" "$1" || return
	! grep -vE "^[^;]+;$3 [0-9]+$" <<<"$stacks" >&2 || fail "those stacks do not match $3"
}

# usage: has_known_chains FOLDED. Of tests/programs/chains.c.
# Only while the kernel is rewriting the registers to enter on_signal may its stack be cut.
has_known_chains() {
	local start='_start;[^;]*libc_start_main[^;]*;([^;]+;){1,2}main' libc='([^;]+;)+'
	only_chain "$1" leaf "$start;outer;middle;leaf" &&
		only_chain "$1" compare "$start;sorting;${libc}compare" &&
		only_chain "$1" in_handler "$start;signalled;${libc}on_signal;in_handler" &&
		only_chain "$1" in_thread "([^;]+;){2,3}thread_main;in_thread" &&
		only_chain "$1" bottom "$start;(recurse;){100}bottom" &&
		lacks "$(grep -E 'in_thread|in_handler|on_signal [0-9]+$' <<<"$1")" truncated &&
		matches "$1" ';main;reading_clock;[^; ]*clock_gettime[^;]*;'
}
