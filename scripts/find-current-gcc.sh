#!/bin/bash
# Prints the path of conda-forge's GCC, installing it with micromamba if need be. Prints nothing
# where there is no micromamba.
set -euo pipefail

version=16
cache=${XDG_CACHE_HOME:-$HOME/.cache}/reheat
folder=$cache/gcc-$version
compiler=$folder/bin/$(uname -m)-conda-linux-gnu-gcc

if [[ ! -x $compiler ]]; then
    command -v micromamba >/dev/null || exit 0
    platform=$(uname -m)
    micromamba create --yes --quiet --prefix "$folder" --channel conda-forge \
        "gcc_impl_linux-${platform#x86_}=$version" >&2
fi
echo "$compiler"
