# shellcheck shell=bash
# Bash completion for all of oprofile-ng's programs. It asks them, so it knows what they know.

# usage: _oprofile_values PROGRAM OPTION. Prints nothing for an option that takes a path or a number.
_oprofile_values() {
	case $1:$2 in
	op[ec]*:-e | ocount:-e | *:--event | *:--events | *:event:)
		ophelp 2>/dev/null | sed -n 's/: (counter: .*//p'
		;;
	*:session: | *:session-exclude: | *:--session | *:--compare) _oprofile_sessions ;;
	*:--cpu-type | ophelp:-c) ophelp --list-cpus 2>/dev/null | cut -d ' ' -f 1 ;;
	*:--preset) printf '%s\n' ipc memory branch faults ;;
	*:--source) [[ $1 == opannotate ]] || printf '%s\n' auto driver perf ptrace ;;
	*:--unwind) printf '%s\n' auto fp cfi ;;
	*:--separate) printf '%s\n' none lib kernel thread cpu cgroup all ;;
	*:--merge | opreport:-m | opannotate:-m) printf '%s\n' cpu tid tgid unitmask lib all ;;
	*:--by) printf '%s\n' cpu thread process cgroup time ;;
	*:--sort | opreport:-s) printf '%s\n' sample image app-name symbol debug vma ;;
	*:--demangle | opreport:-D | opannotate:-D | opstack:-D) printf '%s\n' none normal smart ;;
	opreport:--format) printf '%s\n' text html json csv xml ;;
	opstack:--format) printf '%s\n' text folded svg pprof callgrind ;;
	esac
}

_oprofile_sessions() {
	local dir=oprofile_data session
	[[ -d $dir ]] || dir=$(opreport --help 2>/dev/null | grep -oP 'else \K/[^)]*')
	[[ ! $COMP_LINE =~ --session-dir[=\ ]([^ ]+) ]] || dir=${BASH_REMATCH[1]}
	for session in "${dir/#\~/$HOME}"/samples/*/; do
		[[ ! -d $session ]] || basename "$session"
	done
}

# Names are offered as they are, and never expanded. As in events, case does not matter, nor - against _.
_oprofile_offer() {
	local value quoted typed=${2//_/-} plain
	while IFS= read -r value; do
		printf -v quoted %q "$value"
		plain=${value//_/-}
		[[ ${plain,,} != "${typed,,}"* ]] || COMPREPLY+=("$1$quoted")
	done
}

# A file comes first, since it names an image.
_oprofile_tags() {
	[[ $1 =~ ^op(report|annotate|stack|archive|gprof)$ && -n $2 && -z $(compgen -f -- "$2") ]] || return 0
	_oprofile_offer '' "$2" < <(printf '%s:\n' archive cgroup count cpu event image image-exclude lib-image \
		session session-exclude slice tgid tid time unit-mask)
	compopt -o nospace 2>/dev/null || true
}

# What operf and ocount run. A path is left to the shell.
_oprofile_commands() {
	[[ $1 =~ ^(operf|ocount)$ && $2 =~ ^[^/.][^/]*$ ]] || return 0
	_oprofile_offer '' "$2" < <(compgen -c -- "$2")
}

_oprofile() {
	local program=${1##*/} line=${COMP_LINE:0:COMP_POINT} word earlier key
	word=${line##* }
	read -ra earlier <<<"${line%"$word"}"
	key=${earlier[-1]}
	[[ ${#earlier[@]} -lt 3 || ${earlier[-2]} != --compare ]] || key=--compare
	COMPREPLY=()
	if [[ $word == --*=* ]]; then
		key=${word%%=*} word=${word#*=}
	elif [[ $word == -* ]]; then
		_oprofile_offer '' "$word" < <("$1" --help 2>/dev/null | grep -oP '^ +(-., )?\K--[a-z-]+')
		return
	elif [[ $word == *:* ]]; then
		key=${word%%:*}: word=${word#*:}
	fi
	_oprofile_offer "${word%"${word##*,}"}" "${word##*,}" < <(_oprofile_values "$program" "$key")
	[[ ${#COMPREPLY[@]} != 0 || $line != *" $word" ]] || _oprofile_tags "$program" "$word"
	[[ ${#COMPREPLY[@]} != 0 || ! ${earlier[*]:1} =~ ^(-g|--callgraph)?$ ]] || _oprofile_commands "$program" "$word"
}

complete -o default -F _oprofile ocount opannotate oparchive opcontrol operf opgprof ophelp opimport \
	opimport_pull oppush opreport oprofiled opstack
