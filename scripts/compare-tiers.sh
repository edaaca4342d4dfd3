#!/bin/bash
# Runs a script on the stock engine and with each list of tiers, and prints the speed-ups.
#
# usage: compare-tiers.sh BUILD_FOLDER SCRIPT TIER_LIST...
set -euo pipefail

build=$1
script=$2
shift 2

# Sets `output` and `microseconds`.
measure() {
    local start=${EPOCHREALTIME/[.,]/}
    output=$("$@" -C "$script")
    microseconds=$((${EPOCHREALTIME/[.,]/} - start))
}

print_row() {
    local tenths=$(((stock_microseconds * 10 + microseconds / 2) / microseconds))
    printf '%-42s %6d ms %6d.%dx\n' "$1" $((microseconds / 1000)) $((tenths / 10)) $((tenths % 10))
}

measure "$build/qjs-stock"
stock_output=$output
stock_microseconds=$microseconds
printf '\n%s: %s\n\n%-42s %9s %9s\n' "$script" "$output" Engine Time Speed-up
print_row qjs-stock

for tiers in "$@"; do
    measure "$build/reheat" "--tiers=$tiers"
    if [[ $output != "$stock_output" ]]; then
        echo "With --tiers=$tiers the script printed something else: $output" >&2
        exit 1
    fi
    print_row "reheat --tiers=$tiers"
done
