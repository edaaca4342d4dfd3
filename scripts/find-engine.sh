#!/bin/bash
# Prints the folder that holds the QuickJS-ng sources, downloading them if need be.
#
# usage: find-engine.sh [PREFERRED_FOLDER]
#
# The JIT depends on the engine's private layouts, so a source is only taken if every file in
# cmake/engine.sha256 matches. One that differs is passed over for the next.
set -euo pipefail

version=0.17.0
hashes=$(cd "$(dirname "$0")/../cmake" && pwd)/engine.sha256
cache=${XDG_CACHE_HOME:-$HOME/.cache}/reheat
cached_engine=$cache/quickjs-ng-$version
archive_url=https://github.com/quickjs-ng/quickjs/archive/refs/tags/v$version.tar.gz
keyring=/usr/share/keyrings/debian-archive-keyring.gpg

say() {
    echo "engine: $*" >&2
}

is_the_engine() {
    local folder=$1 description=${2:-$1} report
    if ! report=$(cd "$folder" 2>&1 && sha256sum --check --quiet "$hashes" 2>&1); then
        say "passing over $description, which is not QuickJS-ng $version (${report%%$'\n'*})"
        return 1
    fi
}

finish_if_usable() {
    if is_the_engine "$1"; then
        (cd "$1" && pwd)
        exit 0
    fi
}

finish_if_downloaded() {
    if is_the_engine "$1" "$2"; then
        rm -rf "$cached_engine"
        mv "$1" "$cached_engine"
        finish_if_usable "$cached_engine"
    fi
}

debian_mirror() {
    # shellcheck disable=SC2016 # The placeholder is apt's own.
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' |
        awk '$1 ~ /debian\/?$/ && $2 !~ /security/ && !found { print $1; found = 1 }'
}

# Debian 12 has no qjs-src, so it comes from sid. A private apt state keeps sid out of the
# system's own sources and lists.
download_from_debian() {
    local state=$scratch/apt mirror
    command -v apt-get >/dev/null || return 1
    mirror=$(debian_mirror)
    [[ -n $mirror ]] || return 1
    say "downloading Debian's qjs-src package"
    mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
    echo "deb [signed-by=$keyring] $mirror sid main" >"$state/sources.list"
    if ((EUID == 0)); then
        chown _apt "$state"
    fi
    local apt=(apt-get -qq
        -o "Dir::Etc::sourcelist=$state/sources.list" -o Dir::Etc::sourceparts=-
        -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache"
        -o Acquire::Languages=none -o Acquire::Retries=3)
    "${apt[@]}" update >&2 || return 1
    (cd "$state" && "${apt[@]}" download qjs-src >&2) || return 1
    dpkg -x "$state"/qjs-src_*.deb "$state/package" || return 1
    mv "$state/package/usr/src/quickjs-ng" "$1"
}

download_from_upstream() {
    say "downloading $archive_url"
    mkdir "$1"
    curl --fail --silent --show-error --location "$archive_url" |
        tar -xz --strip-components=1 -C "$1"
}

if [[ -n ${1:-} ]]; then
    finish_if_usable "$1"
fi
if [[ -d /usr/src/quickjs-ng ]]; then
    finish_if_usable /usr/src/quickjs-ng
fi

# Build folders that are configured at the same time share one download.
mkdir -p "$cache"
exec 9>"$cache/lock"
flock 9
if [[ -d $cached_engine ]]; then
    finish_if_usable "$cached_engine"
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Under root, apt downloads as another user, who has to reach the folder.
chmod a+rx "$scratch"

if download_from_debian "$scratch/debian"; then
    finish_if_downloaded "$scratch/debian" "Debian's package"
fi
if download_from_upstream "$scratch/upstream"; then
    finish_if_downloaded "$scratch/upstream" "the release archive"
fi

say "found no QuickJS-ng $version. Unpack its release archive and run: make QJS_SOURCE_DIR=FOLDER"
exit 1
