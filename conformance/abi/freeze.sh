#!/bin/bash
# Takes a copy of the plugin ABI's headers, to which every later version may only add. Run it for
# each release that adds to them. The copy of a version that is out never changes.
#
# usage: freeze.sh MAJOR.MINOR
set -euo pipefail
cd "$(dirname "$0")/../.."

if [[ ! ${1:-} =~ ^[0-9]+\.[0-9]+$ ]]; then
    echo "usage: freeze.sh MAJOR.MINOR" >&2
    exit 2
fi
frozen=conformance/abi/frozen-$1
rm -rf "$frozen"
mkdir -p "$frozen/reheat"
cp plugin-abi/include/reheat/*.h "$frozen/reheat"
