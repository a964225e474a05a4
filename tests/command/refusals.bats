#!/usr/bin/env bats
# Mistakes on the command line and in files. Each gets one line that names it, and harms nothing.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

# Reads lines of "PART OF THE MESSAGE | COMMAND".
refuses_each() {
	local part line words failed=0
	while IFS='|' read -r part line; do
		read -ra words <<<"$line"
		refuses "${part% }" "${words[@]}" </dev/null || failed=1
	done
	return $failed
}

@test "reports refuse options that contradict each other or select nothing" {
	record -g "$spin" 0.05
	before=$(opreport -l)
	refuses_each <<-'END'
		no symbol with samples is left | opreport -l -i nothing_at_all
		applies to nested rows | opreport -l --global-percent
		--window is for --live | opreport --window 3
		leave out --output-file | opreport --live -o file
		from 1 to 600 | opreport --live --window 0
		follows one session | opreport --live time:-5s
		contradict each other | opreport --xml --format=csv
		contradict each other | opreport --merge lib --exclude-dependent
		"size" is unknown | opreport --merge size
		size | opreport -l --sort size
		--root missing | opreport --root missing
		give numbers with commas | opreport cpu:first
		needs a value | opreport image:
		needs a directory | opreport archive:
		that oparchive made | opreport archive:missing
		leaves no session | opreport session-exclude:current
		opstack --list-slices | opreport slice:last
		shows no stacks | opstack --list-slices --bottom-up
		one session:NAME at most | opstack --list-slices image:spin
		for a table | opstack --compare current current --format=folded
		say what to annotate | opannotate
		--output-dir, --include-file | opannotate --assembly --output-dir out
		give that too | opannotate --source --base-dirs /src
		cannot write | opannotate --source --output-dir /dev/null/out
		cannot | oparchive -o /dev/null/out
	END
	has "$(on_terminal opstack --format=pprof)" 'give a file with -o'
	PATH=$OP_BUILD run -1 opannotate --assembly --objdump-params=-Mintel
	has "$output" 'install binutils'
	[[ $(opreport -l) == "$before" ]]
}

@test "what takes one event says how to choose it" {
	needs_perf_events
	operf -e PAGE_FAULTS:1 "$spin" 0.05 2>/dev/null
	record "$spin" 0.05
	refuses 'record both with the same event' opreport --compare previous current
	operf -e TIMER:250000,TIMER:500000 --separate-cpu --timeline=1 "$spin" 0.1 2>/dev/null
	refuses_each <<-END
		choose with event:NAME | opreport --by cpu
		choose with event:NAME | opreport --by time
		choose with event:NAME | opreport --compare current current
		choose with event:NAME | opgprof $spin
	END
	has "$(opreport --by cpu count:250000)" cpu:
}

@test "a recording that is refused leaves the last session alone" {
	record "$spin" 0.05
	before=$(opreport -l)
	cp "$spin" here
	refuses_each <<-END
		write ./here | operf here
		give the ID of one process | operf --pid 1,2
		--group is for | operf --group root true
		give whole seconds | operf --timeline=soon true
		choose from auto, driver, perf and ptrace | operf --source=magic true
		choose from auto, fp and cfi | operf -g --unwind=magic true
		such as 16384 or 16K | operf -g --stack-size=big true
		a name has at most | operf -e $(printf 'x%.0s' {1..300}) true
		a frequency sets the count | operf -e PAGE_FAULTS:1 -F 100 true
		the list is empty | ocount --process-list=,
		cannot write | ocount -e PAGE_FAULTS --output-file /dev/null/out true
		cannot write | ocount -e PAGE_FAULTS --output-file /dev/full true
	END
	[[ $(opreport -l) == "$before" ]]
}

@test "ophelp, opimport and the daemon refuse what makes no sense" {
	refuses_each <<-'END'
		events to check | ophelp --check-events
		give one event | ophelp --unit-mask
		ask different things | ophelp --list-cpus --doctor
		takes no event | ophelp --list-cpus TIMER
		take no --cpu-type | ophelp --doctor --cpu-type arm/armv7-ca9
		--callgraph is for --check-events | ophelp --callgraph 5
		give one input | opimport
		cannot read missing | opimport -o out missing
		is no option | oprofiled ./program
		not supported | oprofiled --xen-image=xen
		is no option | opcontrol ./program
		--timer is the only event | opcontrol --timer --event=TIMER
		--verbose is for the daemon | opcontrol --status --verbose
	END
}

@test "a mistake in a user's event file is named with its line" {
	mkdir events
	export OPROFILE_EVENTS_DIR=$PWD/events
	while IFS='|' read -r part line; do
		printf '# mine\n%s\n' "$line" >events/my.events
		refuses "my.events, line 2: ${part% }" ophelp
	done <<-'END'
		"colour" is no KEY=VALUE | event MINE colour=red
		type=magic | event MINE type=magic config=1
		when=often | reading mine when=often
		"evnet" is none of | evnet MINE
		the event has no name | event
		MINE needs config= | event MINE type=raw
	END
	iconv -t UTF-16 <<<'event MINE type=raw config=1' >events/my.events
	refuses 'save it as UTF-8' ophelp
	OPROFILE_EVENTS_DIR=missing refuses OPROFILE_EVENTS_DIR=missing ophelp
}

@test "opannotate does not write over the source" {
	cp "$programs"/{spin.c,burn.[ch]} .
	gcc -O2 -g -pthread -o spin "$PWD"/*.c
	record ./spin 0.05
	mkdir -p "out$PWD"
	ln -s "$PWD/burn.c" "out$PWD/burn.c"
	refuses 'is the source itself' opannotate --source --output-dir out ./spin
	cmp burn.c "$programs/burn.c"
}

@test "operf says so when its session is deleted under it, and starts it anew" {
	record sh -c "until grep -q 'Profiler started' record.log; do sleep 0.01; done
		rm -r oprofile_data/samples/current; $spin 0.3"
	has "$(<record.log)" 'the session was deleted during the recording'
	has_known_ratio
}

@test "settings that make no sense are named, and a file of them is left as it is" {
	needs_root
	mkdir settings
	echo 'separate threads' >settings/daemonrc
	refuses 'is not KEY=value' opcontrol --separate=thread
	[[ $(<settings/daemonrc) == 'separate threads' ]]
	rm settings/daemonrc
	refuses_each <<-END
		contradict each other | opcontrol --vmlinux=$spin --no-vmlinux
		ptrace cannot sample the whole machine | opcontrol --source=ptrace
		there is no such group | opcontrol --group=nobody-has-this
		cannot | env OPROFILE_SETTINGS_DIR=/dev/null/settings opcontrol --separate=thread
	END
}
