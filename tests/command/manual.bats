#!/usr/bin/env bats
# The manual and the shell's completion agree with the programs.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

@test "the tutorial's commands find the hot spot and prove the gain" {
	needs_perf_events
	ln -s "$top/examples" .
	run -0 bash -e <(sed -n 's/^    \$ //p' "$top/doc/tutorial.md")
	matches "$output" '[0-9] +(words +)?remember.* main.*seen\[i\] == word.* faster +words +remember'
	[[ $(grep -E '^[0-9]+ distinct words' <<<"$output" | uniq -c) == *"2 $(grep -oE '[0-9]+ distinct words' "$top/doc/tutorial.md")" ]]
	[[ -s report.html ]]
}

@test "each program's options and its manual page agree" {
	for page in "$OP_BUILD"/doc/man/o*.1; do
		program=$(basename "$page" .1)
		text=$(MANWIDTH=1000 LC_ALL=C man --warnings -l "$page" 2>warnings)
		[[ ! -s warnings ]] || fail "$(<warnings)"
		[[ $program != oprofile ]] || continue
		matches "$("$program" --version)" "^$program: oprofile [0-9.]+ compiled on "
		diff <("$program" --help | grep -oP '^ +(-., )?\K--[a-z-]+' | sort -u) \
			<(grep -P '^ {7}-' <<<"$text" | sed -E 's/^ +//; s/  .*//' | grep -oP '(?<!\w)--[a-z-]+' | sort -u) ||
			fail "$program: < only in --help, > only in the manual"
	done
}

@test "every page of the manual is in the README's table, and every link leads somewhere" {
	cd "$top"
	for page in doc/*.md; do
		has "$(<README.md)" "]($page)"
	done
	for page in *.md doc/*.md; do
		while read -r link; do
			[[ -e $(dirname "$page")/$link ]] || fail "$page: $link"
		done < <(grep -oP '\]\(\K(?!https?:)[^)#]+' "$page")
	done
}

completions() {
	local COMP_LINE=$1 COMP_POINT=${#1} COMPREPLY
	_oprofile "${1%% *}"
	echo "${COMPREPLY[*]}"
}

@test "bash completes flags, events and session names, and runs nothing in a name" {
	# shellcheck source=utils/completion.bash
	source "$top/utils/completion.bash"
	mkdir -p oprofile_data/samples/{current,previous} "other/samples/\$(touch ran)"
	[[ $(completions 'opreport --comp') == --compare ]]
	has "$(completions 'operf -g sha256s')" sha256sum
	[[ $(completions 'operf -e TIMER,page') == TIMER,PAGE_FAULTS ]]
	[[ $(completions 'opcontrol --event=TIM') == TIMER && $(completions 'opstack --format=p') == pprof ]]
	[[ $(completions 'operf -e page-f') == PAGE_FAULTS && $(completions 'opreport -D s') == smart ]]
	[[ $(completions 'opstack -b sess') == 'session: session-exclude:' && -z $(completions 'opstack --focus=sess') ]]
	[[ $(completions 'opreport session:pre') == previous ]]
	[[ $(completions 'opreport --compare previous ') == 'current previous' ]]
	has "$(completions 'opstack --session-dir=other session:')" '\$\(touch'
	[[ ! -e ran ]]
}
