#!/bin/bash
# Runs the format, lint and type checks, or rewrites the C files in the project's format.
#
# usage: lint.sh BUILD_FOLDER [CHECK...]    (the folder must be configured; default: every check)
#        lint.sh --format
set -euo pipefail
cd "$(dirname "$0")/.."

# bench/yardstick and conformance/semantics are fixed references, so they are never rewritten.
find_sources() {
    find . \( -name .git -o -name node_modules -o -path './build*' -o -path ./bench/yardstick \
        -o -path ./conformance/semantics \) -prune -o -type f \( "$@" \) -print0
}

install_node_tools() {
    if [[ ! node_modules/.package-lock.json -nt package-lock.json ]]; then
        npm ci --ignore-scripts --no-audit --no-fund
    fi
}

check_clang-format() {
    find_sources -name '*.[ch]' | xargs -0 clang-format --dry-run --Werror
}

# Prints the units that the build compiles from this tree, which leaves out the engine's own.
compiled_units() {
    sed -n 's/^ *"file": "\(.*\)",\{0,1\}$/\1/p' "$build/compile_commands.json" |
        grep -vF "$build/" | sort -u
}

tidy_unit() {
    local flags=(--quiet -p "$build" --extra-arg=-w)
    # The analyzer would spend many minutes on the engine, which this unit includes.
    if [[ $1 == */host-shim/engine/engine.c ]]; then
        flags+=('--checks=-clang-analyzer-*')
    fi
    local report
    if ! report=$(clang-tidy "${flags[@]}" "$1" 2>&1); then
        echo "$report"
        return 1
    fi
}

check_clang-tidy() {
    export -f tidy_unit
    export build
    # shellcheck disable=SC2016 # The inner shell expands it.
    compiled_units | xargs -d '\n' -n 1 -P "${JOBS:-$(nproc)}" bash -c 'tidy_unit "$1"' -
}

check_warnings() {
    node scripts/check-warnings.mjs "$build"
}

check_shellcheck() {
    find_sources -name '*.sh' -o -path ./.ci/run | xargs -0 shellcheck
}

check_rust() {
    local scratch file status=0
    scratch=$(mktemp -d)
    while IFS= read -r -d '' file; do
        rustfmt --edition 2021 --check "$file" || status=1
        clippy-driver --edition 2021 --emit=metadata --out-dir "$scratch" -D warnings "$file" ||
            status=1
    done < <(find_sources -name '*.rs')
    rm -rf "$scratch"
    return $status
}

check_eslint() {
    install_node_tools && node_modules/.bin/eslint --max-warnings 0 .
}

check_tsc() {
    install_node_tools && node_modules/.bin/tsc --project tsconfig.json
}

if [[ $1 == --format ]]; then
    find_sources -name '*.[ch]' | xargs -0 clang-format -i
    exit
fi

build=$(cd "$1" && pwd)
shift
if (($# == 0)); then
    set -- clang-format warnings clang-tidy shellcheck rust eslint tsc
fi
failed=()
for check in "$@"; do
    echo "lint: $check"
    "check_$check" || failed+=("$check")
done
if ((${#failed[@]} > 0)); then
    echo "lint: failed: ${failed[*]}" >&2
    exit 1
fi
