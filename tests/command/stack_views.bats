#!/usr/bin/env bats
# opstack's views and exports, and opreport -c.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

# usage: share_of NAME COLUMN <TREE
share_of() {
	awk -v name="$1" -v column="$2" '$3 == name { print $column + 0; exit }'
}

hottest() {
	opstack --bottom-up --depth 1 | awk '/^ *[0-9.]+%/ { print $3; exit }'
}

@test "the tree has total and self shares, top-down and bottom-up" {
	record -g "$spin" 0.4
	tree=$(opstack)
	between 95 "$(share_of burn 1 <<<"$tree")" 100
	between 0 "$(share_of burn 2 <<<"$tree")" 3
	between 65 "$(share_of heavy 2 <<<"$tree")" 85
	# The threshold leaves out interrupts, which a busy host adds under any function.
	matches "$(opstack --threshold 10)" $'%  spin\n.* burn\n[^\n]* heavy\n[^\n]* light'
	matches "$(opstack --bottom-up)" $'%  heavy[^\n]*\n[^\n]*%    burn\n'
	lacks "$(opstack --threshold 50)" light
	lacks "$(opstack --depth 2)" heavy
	lacks "$(opstack --focus '^li.ht$')" heavy
	refuses 'matches no function' opstack --focus absent
	refuses 'regular expression' opstack --focus '('
	refuses 'whole stacks' opstack --format=pprof --depth 3
}

@test "inlined functions are frames, unless --no-inline" {
	for flags in -g '-g -gsplit-dwarf' -gdwarf-4; do
		# shellcheck disable=SC2086 # several flags
		gcc -O2 $flags -pthread -o chains "$programs/chains.c"
		record -g ./chains inline 0.1
		only_chain "$(opstack --format=folded)" inner_inline '.*;main;inlining;outer_inline;inner_inline'
	done
	has "$(opstack)" 'inner_inline (inlined)'
	lacks "$(opstack --no-inline)" inner_inline
}

@test "opreport -c has the classic layout, and counts a recursion once a sample" {
	record -g "$chains" recursion 0.2
	samples=$(opreport -l | samples_of bottom)
	report=$(opreport -c -x -i recurse,bottom)
	rule=$(printf -- '-%.0s' {1..79})
	matches "$report" "$rule"$'\n'"  $samples +100.000  recurse"$'\n'"$samples +[0-9.]+  bottom"$'\n'"  $samples +100.000  bottom .self."$'\n'"$rule"
	between "$samples" "$(awk '/^  / && $NF == "recurse" && $1 > most { most = $1 } END { print most }' <<<"$report")" "$(opreport | total_samples)"
}

@test "pprof reads the same total and top function" {
	command -v go >/dev/null || skip 'needs go'
	for stacks in -g -t; do
		record $stacks "$spin" 0.3
		opstack --format=pprof -o profile.pb.gz
		top=$(go tool pprof -sample_index=samples -top -nodefraction=0 profile.pb.gz)
		has "$top" "of $(opreport -m all | total_samples) total"
		[[ $(awk '/flat%/ { getline; print $1, $NF }' <<<"$top") == "$(opreport -l -m all | samples_of heavy) $(hottest)" ]]
	done
	has "$(go tool pprof -list=heavy profile.pb.gz | grep -E '^ +[0-9.]+ms')" 'the hot line'
}

@test "callgrind_annotate reads the same totals, own and inclusive" {
	command -v callgrind_annotate >/dev/null || skip 'needs valgrind'
	record -g "$chains" recursion 0.2
	opstack --format=callgrind -o callgrind.out
	samples_in() {
		callgrind_annotate --auto=no --threshold=100 "${@:2}" callgrind.out | tr -d , | awk -v name="$1" '$0 ~ name { print $1; exit }'
	}
	[[ $(samples_in 'PROGRAM TOTALS') == "$(opreport | total_samples)" ]]
	[[ $(samples_in ':bottom ') == "$(opreport -l | samples_of bottom)" ]]
	[[ $(samples_in ':recurse ' --inclusive=yes) == "$(opstack --format=folded --focus recurse | awk '{ n += $NF } END { print n }')" ]]
}

@test "awkward names stay text in every format, and totals do not change" {
	name=$'<b>&";\n\xff</script>'
	objcopy --redefine-sym "heavy=$name" "$spin" $'a;b\n<'
	record -g $'./a;b\n<' 0.2
	total=$(opreport | total_samples)
	[[ $(opstack --format=folded | awk '{ n += $NF } END { print n }') == "$total" ]]
	has "$(opstack --format=folded)" ';burn;<b>&"\x3b\x0a\xff</script> '
	opstack --format=svg -o graph.svg
	has "$(xmllint --xpath 'string(/)' graph.svg)" '<b>&";\x0a\xff</script> ('
	has "$(xmllint --xpath 'string(/)' graph.svg)" "$total samples of TIMER"
	opstack --format=callgrind -o callgrind.out
	has "$(callgrind_annotate --auto=no callgrind.out)" ':<b>&";\x0a\xff</script>'
	opstack --format=pprof -o profile.pb.gz
	has "$(go tool pprof -sample_index=samples -top profile.pb.gz)" '<b>&";\x0a\xff</script>'
	[[ $(opreport --format=html | grep -c '</script>') == 2 ]]
}

@test "two static functions of one name stay two" {
	for n in 1 2; do
		echo "__attribute__((noipa)) static void work(void) { for (volatile int i = 0; i < ${n}00000000; i++); } void f$n(void) { work(); }" >"$n.c"
	done
	echo 'void f1(void), f2(void); int main(void) { f1(); f2(); }' >main.c
	gcc -O1 -g -o program 1.c 2.c main.c
	record -g ./program
	[[ $(opstack --bottom-up --depth 1 | grep -c ' work') == 2 ]]
}
