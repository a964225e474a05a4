# Downloads Debian packages of $arch into the cache, without touching the system's apt state.
# shellcheck shell=bash disable=SC2154

cache=${XDG_CACHE_HOME:-$HOME/.cache}/oprofile-ng

# The system's sources, keys and proxies, but private state and no hooks.
configure_apt() {
	mkdir -p "$staging"/apt/{lists,archives}/partial
	touch "$staging/apt/status"
	cat >"$staging/apt.conf" <<-END
		#clear APT::Update::Pre-Invoke;
		#clear APT::Update::Post-Invoke;
		#clear APT::Update::Post-Invoke-Success;
		#clear APT::Architectures;
		APT::Architecture "$arch";
		APT::Architectures { "$arch"; "$(dpkg --print-architecture)"; };
		APT::Install-Recommends "false";
		Acquire::Languages "none";
		Acquire::Retries "3";
		Dir::Cache "$staging/apt";
		Dir::State "$staging/apt";
		Dir::State::status "$staging/apt/status";
	END
	# An unrelated source that is down must not stop the download.
	private_apt apt-get update >&2 || true
}

fail() {
	cat "$staging/apt.log" >&2
	echo "scripts/vm: $1" >&2
	exit 1
}

# Runs apt-get or apt-cache. Their warnings matter only after a failure.
private_apt() {
	LC_ALL=C "$1" -c "$staging/apt.conf" -qq "${@:2}" 2>>"$staging/apt.log"
}

# usage: unpack_debs DIRECTORY DEB... The tree has a merged /usr, as the host's has.
unpack_debs() {
	local name deb
	for name in bin sbin lib; do
		mkdir -p "$1/usr/$name"
		ln -sfT "usr/$name" "$1/$name"
	done
	for deb in "${@:2}"; do
		dpkg-deb --fsys-tarfile "$deb" | tar -C "$1" -x --keep-directory-symlink
	done
}

# usage: fetch_once NAME FUNCTION
# Prints the cache's directory NAME. If it is missing, FUNCTION makes it as $staging/result.
# It appears by one rename, so it is complete if it exists.
fetch_once() {
	mkdir -p "$cache"
	target=$(realpath "$cache")/$1
	staging=$target.partial
	exec 9>"$target.lock"
	flock 9
	if [[ ! -d $target ]]; then
		rm -rf "$staging"
		trap 'rm -rf "$staging"' EXIT
		configure_apt
		"$2"
		mv -T "$staging/result" "$target"
	fi
	echo "$target"
}
