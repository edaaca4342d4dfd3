#!/bin/bash
# Unpacks Debian packages into a new folder, without installing them or what they depend on.
#
# usage: fetch-debian.sh SUITE ARCHITECTURE FOLDER PACKAGE...
#
# They come from the mirror that apt already uses. A private apt state keeps the suite and the
# architecture out of the system's own sources and lists.
set -euo pipefail

suite=$1
architecture=$2
folder=$3
shift 3
keyring=/usr/share/keyrings/debian-archive-keyring.gpg

debian_mirror() {
    command -v apt-get >/dev/null || return 0
    # shellcheck disable=SC2016 # The placeholder is apt's own.
    apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE)' |
        awk '$1 ~ /debian\/?$/ && $2 !~ /security/ && !found { print $1; found = 1 }'
}

mirror=$(debian_mirror)
if [[ -z $mirror ]]; then
    echo "apt has no Debian mirror to download from: $*" >&2
    exit 1
fi
echo "Downloading from Debian $suite, for $architecture: $*" >&2

state=$(mktemp -d)
mkdir -p "$(dirname "$folder")"
unpacked=$(mktemp -d "$folder.XXXXXX")
trap 'rm -rf "$state" "$unpacked"' EXIT
mkdir -p "$state/lists/partial" "$state/cache/archives/partial"
touch "$state/status"
echo "deb [signed-by=$keyring] $mirror $suite main" >"$state/sources.list"
# Under root, apt downloads as another user, who has to reach the folder.
chmod a+rx "$state" "$unpacked"
if ((EUID == 0)); then
    chown _apt "$state"
fi

apt=(apt-get -qq
    -o "Dir::Etc::sourcelist=$state/sources.list" -o Dir::Etc::sourceparts=-
    -o "Dir::State::Lists=$state/lists" -o "Dir::State::status=$state/status"
    -o "Dir::Cache=$state/cache"
    -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture"
    -o Acquire::Languages=none -o Acquire::Retries=3)
"${apt[@]}" update >&2
(cd "$state" && "${apt[@]}" download "$@" >&2)
for package in "$state"/*.deb; do
    dpkg -x "$package" "$unpacked"
done
# The folder appears only when it is complete.
mv --no-target-directory "$unpacked" "$folder"
