#!/bin/bash
# Prints a folder that holds Debian's arm64 builds of the libraries, downloading them if need be.
set -euo pipefail

# shellcheck source=/dev/null
suite=$(. /etc/os-release && echo "${VERSION_CODENAME:-sid}")
cache=${XDG_CACHE_HOME:-$HOME/.cache}/reheat
folder=$cache/arm64-$suite

mkdir -p "$cache"
exec 9>"$cache/arm64.lock"
flock 9
if [[ ! -d $folder ]]; then
    "$(dirname "$0")/fetch-debian.sh" "$suite" arm64 "$folder" \
        libcapstone-dev libffi-dev libjemalloc-dev
fi
# These links lead to shared libraries that the emulator would not find. The static ones remain.
rm -f "$folder"/usr/lib/aarch64-linux-gnu/*.so
echo "$folder"
