#!/usr/bin/env bats
# Files that another user controls, and kills at any moment.
# shellcheck disable=SC2119

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

@test "a FIFO, a link or another user's file in place of a JIT map is named and not used" {
	needs_root
	echo '0 ffffffff secret' >secret
	# shellcheck disable=SC2016 # for the inner shell
	for plant in 'mkfifo $map' 'ln -s $PWD/secret $map' 'install -o 65534 secret $map' 'truncate -s 1T $map'; do
		record sh -c 'map=/tmp/perf-$$.map; echo $map >planted; '"$plant; exec $situations jit without-map"
		rm "$(<planted)"
		has "$(opreport -l 2>&1)" 'is not used for names, since it is'
	done
}

@test "a JIT map of a million entries in falling order does not hold up the collector" {
	awk 'BEGIN { for (i = 1000000; i; i--) printf "%x 10 f%d\n", i * 16, i }' >big
	# shellcheck disable=SC2016 # for the inner shell
	record sh -c 'echo /tmp/perf-$$.map >planted; cp big $(cat planted); exec "$0" jit without-map' "$situations"
	rm "$(<planted)"
	has_samples 100
}

@test "a JIT map that outgrows its limit no longer gives its old names" {
	# shellcheck disable=SC2016 # for the inner shell
	record sh -c 'map=/tmp/perf-$$.map; echo $map >planted
		(until grep -qs "no number" $map; do sleep 0.01; done; sleep 0.3; truncate -s 1T $map) &
		exec "$0" jit' "$situations"
	rm "$(<planted)"
	report=$(opreport -l 2>&1)
	has "$report" 'larger than the limit'
	(($(samples_of light <<<"$report") < 700))
}

@test "links planted in the session directory lead no write elsewhere" {
	mkdir target
	echo precious >target/file
	for place in samples samples/current samples/.binaries 'samples/current/{root}' \
		samples/current/manifest.new samples/current/journal.1 samples/.binaries/partial; do
		for target in target target/file; do
			rm -rf oprofile_data
			mkdir -p "$(dirname "oprofile_data/$place")"
			ln -s "$PWD/$target" "oprofile_data/$place"
			operf --append "$spin" 0.01 2>/dev/null || (($? <= 2))
			[[ $(ls -A target) == file && $(<target/file) == precious ]]
		done
	done
}

@test "a FIFO in place of a binary or of a session's file is an error, not a wait" {
	build_spin program
	record ./program 0.1
	rm -r program oprofile_data/samples/.binaries
	mkfifo program
	has "$(timeout 20 opreport -l 2>&1)" 'could not be found'
	rm oprofile_data/samples/current/manifest
	mkfifo oprofile_data/samples/current/manifest
	refuses manifest timeout 20 opreport
	refuses 'not a plain file' timeout 20 operf -e TIMER --append true
}

@test "damaged, huge and shrinking binaries that still run are recorded and reported" {
	needs_perf_events
	# libelf never frees its copy of a note that is out of alignment.
	excuse_leaks_in libelf.so
	build_spin sound -Wl,--build-id=none
	for seed in $(seq "$(rounds 12 300)"); do
		python3 "$top/tests/helpers/damage_elf.py" sound program "$seed"
		timeout 60 operf -g -e TIMER -F 4000 ./program 0.02 2>log || fail "seed $seed" "$(<log)"
		timeout 60 opstack &>log || (($? == 1)) || fail "seed $seed" "$(<log)"
		timeout 60 opannotate -a -s &>log || (($? == 1)) || fail "seed $seed" "$(<log)"
	done
	cp sound huge
	truncate -s 100G huge
	record -g ./huge 0.1
	has "$(opreport -l 2>&1)" "$PWD/huge"
	gcc -O2 -g -shared -fPIC -o a.so "$programs/burn.c"
	record -g sh -c "$situations plugins ./a.so ./a.so & sleep 0.1; : >a.so; wait"
}

@test "the collector may be killed at any moment, and every flush stays" {
	needs_perf_events
	start "$spin" 100000
	workload=$pid
	record --append "$spin" 0.05
	seen=0
	for ((round = 0; round < $(rounds 40 1000); round++)); do
		operf -g -e TIMER -F 4000 --append --pid "$workload" &>/dev/null 3>&- &
		# Mostly around the folds at the start and at the end, and now and then around a flush.
		((round % 20)) || sleep 1
		sleep "0.0$((RANDOM % 6))$((RANDOM % 10))"
		((round % 2)) || { kill -INT $! && sleep "0.00$((RANDOM % 10))"; }
		kill -KILL $! 2>/dev/null || true
		wait $! 2>/dev/null || true
		now=$(opreport 2>errors -m lib | total_samples)
		((now >= seen)) || fail "round $round: $now samples after $seen" "$(<errors)"
		! grep -E 'damaged|missing|cut short' errors || fail "round $round"
		seen=$now
	done
	has_known_ratio
	[[ $(opstack --format=folded | awk '{ n += $NF } END { print n }') == "$seen" ]]
}

@test "a disk that is full at any stage costs nothing that was there" {
	needs_perf_events
	unshare -Urm true || skip 'needs user namespaces'
	mkdir small
	# shellcheck disable=SC2016 # for the inner shell
	unshare -Urm bash -ec 'source "$0/tests/helpers/report.bash"
		mount -t tmpfs -o size=1M none small
		operf -d small -g -e TIMER -F 4000 "$1" 0.1 2>/dev/null
		seen=$(opreport --session-dir small | total_samples)
		head -c 2M /dev/zero >small/filler 2>/dev/null || true
		for page in $(seq 24); do
			status=0
			operf -d small --append -g -e TIMER -F 4000 "$1" 0.02 2>log || status=$?
			((!status)) || has "$(<log)" "No space left"
			now=$(opreport --session-dir small 2>errors | total_samples)
			((now > seen || (status && now == seen))) || fail "$now after $seen" "$(<log)"
			lacks "$(<errors)" damaged
			seen=$now
			truncate -s -4K small/filler
		done
		((!status))' "$top" "$spin"
}

@test "a timeline restarts on a disk that its own expired slices have filled" {
	needs_perf_events
	unshare -Urm true || skip 'needs user namespaces'
	mkdir small
	# shellcheck disable=SC2016 # for the inner shell
	unshare -Urm bash -ec 'mount -t tmpfs -o size=1M none small
		operf -d small -e TIMER --timeline=1 "$0" 3.2 2>/dev/null
		head -c 2M /dev/zero >small/filler 2>/dev/null || true
		sleep 1
		operf -d small -e TIMER --append --timeline=1 --keep=1s "$0" 0.1 2>&1 | grep " samples, "' "$spin"
}
