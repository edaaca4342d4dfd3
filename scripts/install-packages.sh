#!/bin/bash
# Installs the Debian packages that a job needs and the machine lacks, or lists them elsewhere.
#
# usage: install-packages.sh libraries|build|amalgamation|arm64|compilers|package|hosts|test|lint...
set -euo pipefail

missing=()

# A program counts wherever it came from, so that a Node.js from another source is left alone.
need_program() {
    command -v "$1" >/dev/null || missing+=("$2")
}

need_library() {
    if ! command -v cc >/dev/null || [[ $(cc "-print-file-name=$1") != /* ]]; then
        missing+=("$2")
    fi
}

is_installed() {
    [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

need_for_libraries() {
    need_program cc gcc
    case ${CC:-} in
    clang) need_program clang clang ;;
    musl-gcc) need_program musl-gcc musl-tools ;;
    esac
    need_program cmake cmake
    need_program ninja ninja-build
    need_program patch patch
    need_program curl curl
    need_library libc.so libc6-dev
    # Debian's copy of the engine leaves the Unicode licence to this package.
    if command -v apt-get >/dev/null && ! is_installed unicode-data; then
        missing+=(unicode-data)
    fi
}

need_for_build() {
    need_for_libraries
    need_program pkg-config pkg-config
    need_program node nodejs
    need_program npm npm
    need_library libjemalloc_pic.a libjemalloc-dev
    need_library libffi.a libffi-dev
    need_library libcapstone.so libcapstone-dev
}

need_for_amalgamation() {
    need_program node nodejs
}

need_for_arm64() {
    need_program aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu
    need_program qemu-aarch64 qemu-user
    [[ -e /usr/aarch64-linux-gnu/lib/libc.so ]] || missing+=(libc6-dev-arm64-cross)
}

need_for_compilers() {
    need_program clang clang
    need_program musl-gcc musl-tools
}

need_for_package() {
    need_program dpkg-shlibdeps dpkg-dev
    need_program file file
}

need_for_hosts() {
    need_program node nodejs
    need_program pgrep procps
    need_program valgrind valgrind
    need_program wrk wrk
}

need_for_test() {
    need_program nm binutils
    need_program node nodejs
    need_program xz xz-utils
    need_program git git
    # `reheat run` opens these when a script needs them. The names of the packages that hold the
    # libraries themselves change with each release.
    need_library libbrotlienc.so libbrotli-dev
    need_library libcrypto.so libssl-dev
    need_library libicui18n.so libicu-dev
    need_library libz.so zlib1g-dev
}

need_for_lint() {
    need_program clang-format clang-format
    need_program clang-tidy clang-tidy
    need_program shellcheck shellcheck
    need_program rustfmt rustfmt
    need_program clippy-driver rust-clippy
    need_program node nodejs
    need_program npm npm
}

for job in "$@"; do
    "need_for_$job"
done
if ((${#missing[@]} == 0)); then
    exit 0
fi
mapfile -t missing < <(printf '%s\n' "${missing[@]}" | sort -u)

if ! command -v apt-get >/dev/null; then
    echo "Install what these Debian packages provide, then try again: ${missing[*]}" >&2
    exit 1
fi

echo "Installing missing Debian packages: ${missing[*]}"
apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
if ((EUID != 0)); then
    apt=(sudo "${apt[@]}")
fi
# An unrelated source that is unreachable fails the update but need not stop the install.
"${apt[@]}" update || echo "Some package lists could not be updated; carrying on." >&2
"${apt[@]}" install --yes --no-install-recommends ca-certificates "${missing[@]}"
