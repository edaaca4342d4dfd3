#!/bin/bash
# Builds with Clang and with a current GCC, failing on any warning, and the amalgamation with musl.
# Each result then runs the semantics programs.
#
# usage: test-compilers.sh BUILD_FOLDER    (a finished build; the others go beside it)
set -euo pipefail
cd "$(dirname "$0")/.."

build=$1

check_compiler() {
    local folder=$build-$1 compiler=$2 flags=$3
    echo "compilers: $($compiler --version | head -n 1)"
    CC=$compiler cmake -S . -B "$folder" -G Ninja -DREHEAT_WERROR=ON \
        -DQJS_SOURCE_DIR="$(realpath "$build/engine/stock")" -DREHEAT_OPTIMIZATION="$flags"
    cmake --build "$folder" --parallel "${JOBS:-$(nproc)}" --target reheat-products
    ctest --test-dir "$folder" --parallel "${JOBS:-$(nproc)}" --output-on-failure --no-tests=error \
        --tests-regex '^semantics/both/'
}

check_amalgamation() {
    echo "compilers: the amalgamation, with $*"
    REHEAT_BUILD_DIR=$build MAKEFLAGS=-j${JOBS:-$(nproc)} \
        node conformance/static/amalgamation.test.mjs "$@"
}

check_compiler clang clang -O2

gcc=$(scripts/find-current-gcc.sh)
if [[ -n $gcc ]]; then
    # conda-forge's GCC comes with a C library of its own, and the program needs the system's.
    multiarch=$(cc -print-multiarch)
    check_compiler gcc "$gcc --sysroot=/ -isystem /usr/include/$multiarch -B/usr/lib/$multiarch" -O2
    check_amalgamation CC="$gcc"
else
    echo "compilers: skipped a current GCC, which comes from conda-forge: there is no micromamba."
fi

check_amalgamation CC=clang
check_amalgamation CC=musl-gcc CFLAGS=-O1 LDFLAGS=-static
