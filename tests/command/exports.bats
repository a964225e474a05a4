#!/usr/bin/env bats
# Output for programs, archives, gprof, and reports of many columns.

# shellcheck source=tests/helpers/common.bash
source "$BATS_TEST_DIRNAME/../helpers/common.bash"

@test "JSON, CSV and XML hold the text's counts, and no cell is a formula" {
	objcopy --redefine-sym 'light==cmd|"<x>",1' "$spin" spin
	record --separate-thread --separate-cpu ./spin 0.1 threads 2
	for format in json csv xml; do
		opreport -l -g --format=$format -o "out.$format"
	done
	python3 - "$(opreport -m all | total_samples)" "$(opreport -l -m all | samples_of heavy)" <<-'END'
		import csv, json, sys, xml.etree.ElementTree as ET
		total, heavy = map(int, sys.argv[1:])
		document, table = json.load(open("out.json")), list(csv.DictReader(open("out.csv")))
		assert document["version"] == 1 and table[0]["version"] == "1"
		for rows in document["rows"], table:
		    assert sum(int(row["samples"]) for row in rows) == total
		    assert sum(int(row["samples"]) for row in rows if row["symbol"] == "heavy") == heavy
		assert '=cmd|"<x>",1' in {row["symbol"] for row in document["rows"]}
		assert '\'=cmd|"<x>",1' in {row["symbol"] for row in table}
		assert not any(cell.startswith(tuple("=+-@")) for row in table for cell in row.values())
		tree = ET.parse("out.xml")
		id = tree.find("symboltable/symboldata[@name='heavy']").get("id")
		assert sum(int(count.text) for count in tree.findall(f".//symbol[@idref='{id}']/count")) == heavy
		assert sum(int(count.text) for count in tree.findall("process/thread/count")) == total
	END
}

@test "JSON has the images, the addresses and the calls too" {
	record -g "$spin" 0.1
	opreport --format=json -o images.json
	opreport --format=json -d -o addresses.json
	opreport --format=json -c -o calls.json
	python3 - "$(opreport | total_samples)" "$(opreport -l | samples_of heavy)" <<-'END'
		import json, sys
		total, heavy = map(int, sys.argv[1:])
		def samples(name, **wanted):
		    rows = json.load(open(name + ".json"))["rows"]
		    return sum(row["samples"] for row in rows if wanted.items() <= row.items())
		assert samples("images", kind="image") == total
		assert samples("addresses", kind="address", symbol="heavy") == heavy > 0
		assert heavy <= samples("calls", kind="caller", of="heavy") <= total
	END
}

@test "an archive reports the same without the binaries or the sources, and two are summed" {
	mkdir work
	cp "$programs"/{spin.c,burn.[ch]} work
	gcc -O2 -g -pthread -o work/program "$PWD"/work/*.c
	objcopy --only-keep-debug work/program work/program.dbg
	objcopy --strip-all --add-gnu-debuglink=work/program.dbg work/program
	record -g work/program 0.2
	before=$(opreport -d -g && opstack -t 0 && opannotate -s -x | tail -n +3)
	first=$(opreport | total_samples)
	has "$(oparchive -l)" "$PWD/work/program"
	oparchive --with-source -o one
	oparchive --with-source -o one
	record work/program 0.1
	oparchive -o two
	second=$(opreport | total_samples)
	rm -r work oprofile_data
	[[ $(opreport -d -g archive:one && opstack -t 0 archive:one && opannotate -s -x archive:one | tail -n +3) == "$before" ]]
	[[ $(opreport archive:one,two | total_samples) == $((first + second)) ]]
	has "$(opreport --compare one two)" heavy
	refuses 'other than /' oparchive -o / archive:one
	refuses 'the session itself' oparchive -o one archive:one
}

@test "gprof reads opgprof's samples and arcs" {
	record -g "$spin" 0.3
	samples=$(opreport -l | samples_of heavy)
	opgprof
	flat=$(gprof -b -p "$spin")
	[[ $(awk '$NF == "heavy" { print $3 + 0, $4 }' <<<"$flat" | cut -d' ' -f1) == "$samples" ]]
	matches "$(gprof -b -q "$spin")" '[0-9]+/[0-9]+ +burn [^-]* heavy'
	cp "$spin" other
	record sh -c "$spin 0.05; ./other 0.05"
	refuses 'name one of' opgprof
	opgprof -o other.out other
	cp other.out kept.out
	refuses 'enough samples' opgprof -t 100 -o other.out other
	cmp other.out kept.out
}

@test "256 CPUs are a total and a spread on a terminal, and columns in a pipe" {
	"$OP_BUILD/tests/tools/make_session" wide oprofile_data 1280000
	for options in '' -l; do
		report=$(on_terminal opreport $options made_7)
		has "$report" 'Totals of 256 CPUs; see also --by cpu, --merge cpu, or cpu:N'
		matches "$report" '256/256|64/256'
		(($(LC_ALL=C.UTF-8 wc -L <<<"$report") <= 120))
	done
	report=$(on_terminal opreport -l made_7 '{' session:current '}' '{}')
	has "$report" 'Totals of 256 CPUs'
	(($(LC_ALL=C.UTF-8 wc -L <<<"$report") <= 120))
	[[ $(opreport made_7 | grep -c '^Samples on CPU') == 256 ]]
	[[ $(opreport --by cpu -n made_7 | wc -l) == 256 ]]
	[[ $(opreport --by cpu -l made_7 | total_samples) == "$(opreport -m cpu made_7 | total_samples)" ]]
	refuses 'not kept apart by thread' opreport --by thread made_7
}

@test "--by gives threads and processes with their names" {
	record --separate-thread sh -c "$spin 0.05 threads 2; $spin 0.05"
	[[ $(opreport --by thread -t 10 | grep -c 'tid:[0-9]* (worker)') == 2 ]]
	[[ $(opreport --by process -t 10 | grep -c 'tgid:[0-9]* (spin)') == 2 ]]
}

@test "on a terminal a long name is shortened to fit" {
	objcopy --redefine-sym "heavy=start_$(printf 'x%.0s' {1..300})_end" "$spin" spin
	record ./spin 0.1
	matches "$(on_terminal opreport -l -t 50)" ' start_x{20,70}…x{10,40}_end$'
	matches "$(on_terminal opreport --compare current current -t 50)" $' spin +start_x{10,40}…x{5,20}_end\n'
	for columns in 100 80 60; do
		rows=$(on_terminal opreport --compare current current -t 50 | grep -E ' (noise|verdict) ')
		matches "$rows" ' noise +(spin +)?start_x+…x+_end'
		(($(LC_ALL=C.UTF-8 wc -L <<<"$rows") <= columns))
	done
}

@test "where a C++ name does not fit, it loses its arguments and keeps its function" {
	objcopy --redefine-sym "heavy=_ZN5TableI300$(printf 'x%.0s' {1..300})E6lookupEPKc" "$spin" spin
	record ./spin 0.1
	for command in 'opreport -l' 'opreport --compare current current' opstack; do
		has "$(on_terminal "$command")" ' Table<…>::lookup(…)'
		has "$($command)" 'xx>::lookup(char const*)'
	done
	has "$(opstack --format=svg)" '>Table&lt;…&gt;::lookup(…)</text>'
	has "$(opreport --format=html)" '::lookup(…)"'
}

@test "text that goes into a file named like another format gets a warning" {
	record "$spin" 0.05
	has "$(opreport -o report.html 2>&1)" 'add --format=html'
	has "$(opstack -o flame.svg 2>&1)" 'add --format=svg'
	lacks "$(opreport -o report.text 2>&1; opreport -X -o report.xml 2>&1)" 'add --format'
}

@test "a renamed thread goes by the name that it did its work under" {
	cat >renamed.c <<-'END'
		#include <sys/prctl.h>
		void burn(double seconds);
		int main(void) { burn(0.02); prctl(PR_SET_NAME, "busy"); burn(0.2); prctl(PR_SET_NAME, "late"); burn(0.02); }
	END
	gcc -O2 -o renamed renamed.c "$programs/burn.c"
	record --separate-thread ./renamed
	has "$(opreport --by thread)" '(busy)'
	has "$(opreport --by process)" '(busy)'
}

@test "one archive keeps the builds of all its sessions, and sums those of one name" {
	for level in 1 2; do
		build_spin program -O$level
		record ./program 0.1
	done
	previous=$(opreport -l -x session:previous) current=$(opreport -l -x)
	total=$(opreport session:previous,current | total_samples)
	refuses 'takes one build' opgprof session:previous,current
	oparchive -o both session:previous
	oparchive -o both session:current
	cp -r oprofile_data/samples/previous oprofile_data/current
	oparchive -o summed session:./oprofile_data/current,current,./oprofile_data/samples/current
	rm -r program oprofile_data
	[[ $(opreport -l -x archive:both session:previous) == "$previous" ]]
	[[ $(opreport -l -x archive:both) == "$current" ]]
	[[ $(opreport archive:summed | total_samples) == "$total" ]]
}
