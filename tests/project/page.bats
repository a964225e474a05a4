#!/usr/bin/env bats
# The HTML report, driven in headless Chromium.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

drive() {
	command -v chromedriver >/dev/null || skip 'needs chromium-driver'
	opreport --format=html -o report.html
	/usr/bin/python3 "$top/tests/helpers/drive_page.py" "$1" "$PWD/report.html" "$(opreport | total_samples)"
}

@test "the views are linked, and work by mouse and by keyboard" {
	objcopy --redefine-sym 'light=</script><img src=x>' "$spin" spin
	record -g ./spin 0.4
	drive views
}

@test "it copes with 100,000 distinct stacks" {
	"$OP_BUILD/tests/tools/make_session" stacks oprofile_data 100000
	drive large
}

@test "dragging over the timeline chooses what all views show" {
	build_spin first -Dheavy=first
	build_spin second -Dheavy=second
	record -g --timeline=1 sh -c 'timeout 1.5 ./first 9; timeout 3 ./second 9; true'
	drive timeline
}
