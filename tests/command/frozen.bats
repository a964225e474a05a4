#!/usr/bin/env bats
# Sessions that a release stored still give that release's reports. Nothing in tests/frozen may change.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

# A file of reports starts with its command. The root hides this machine's binaries.
@test "format 1: flat, stacks, separated, timeline, and one that was killed" {
	cp -r "$top/tests/frozen/format-1" .
	cd format-1
	for expected in reports/*; do
		read -ra words <"$expected"
		TZ=UTC "${words[@]}" --session-dir . --root reports 2>errors >found || fail "$expected" "$(<errors)"
		tail -n +2 "$expected" | diff - found || fail "$expected"
		lacks "$(<errors)" missing
	done
	(($(find reports -type f | wc -l) >= 10))
}

@test "a timeline of format 1 can be continued" {
	cp -r "$top/tests/frozen/format-1" .
	mv format-1/samples/{timeline,current}
	before=$(opreport --session-dir format-1 demo | total_samples)
	record -d format-1 --append --timeline=1 "$spin" 0.05
	(($(opreport --session-dir format-1 demo | total_samples) == before))
	has "$(opreport --session-dir format-1 -l)" heavy
}
