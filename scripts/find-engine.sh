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

say() {
    echo "engine: $*" >&2
}

# Upstream's Unicode tables open with their licence. Debian generates them again, and leaves that
# comment empty. So the comment's text is not hashed, but its first and last lines are.
print_hashed_part() {
    if [[ $1 == */libunicode-table.h ]]; then
        LC_ALL=C sed '4,/\*/{/\*/!d}' "$1"
    else
        cat "$1"
    fi
}

find_mismatch() {
    local hash name
    while read -r hash name; do
        if [[ ! -f $1/$name ]]; then
            echo "it has no $name"
            return
        elif [[ $(print_hashed_part "$1/$name" | sha256sum) != "$hash  -" ]]; then
            echo "its $name differs"
            return
        fi
    done <"$hashes"
}

is_the_engine() {
    local folder=$1 description=${2:-$1} mismatch
    mismatch=$(find_mismatch "$folder")
    if [[ -n $mismatch ]]; then
        say "passing over $description, which is not QuickJS-ng $version: $mismatch"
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

# Debian 12 has no qjs-src, so it comes from sid.
download_from_debian() {
    command -v dpkg >/dev/null &&
        "$(dirname "$0")/fetch-debian.sh" sid "$(dpkg --print-architecture)" "$scratch/package" \
            qjs-src &&
        mv "$scratch/package/usr/src/quickjs-ng" "$1"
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

if download_from_debian "$scratch/debian"; then
    finish_if_downloaded "$scratch/debian" "Debian's package"
fi
if download_from_upstream "$scratch/upstream"; then
    finish_if_downloaded "$scratch/upstream" "the release archive"
fi

say "found no QuickJS-ng $version. Unpack its release archive and run: make QJS_SOURCE_DIR=FOLDER"
exit 1
