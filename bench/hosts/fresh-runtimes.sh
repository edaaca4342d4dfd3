#!/bin/bash
# Times fresh runtimes that each load a library's bundle from bytecode and do one job with it, on the
# stock engine and on libqjs.so.0. Fails if their results differ. Speeds are only printed.
#
# usage: fresh-runtimes.sh BUILD_FOLDER [WORKLOAD]...
#
# The workloads are the yardstick's, and must give no promise. RUNTIMES is how many runtimes run each.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
ours=$(cd "$1" && pwd)
shift
(($# > 0)) || set -- yaml zod immer minisearch react-ssr
unset REHEAT_TIERS REHEAT_OPTIONS
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The stock host has the very objects of qjs-stock, so that both have one compiler and its flags.
mapfile -t engine < <(find "$ours/CMakeFiles/qjs-stock.dir" -name '*.o' ! -name qjs.c.o)
compile=(cc -O2 -I "$ours/engine/stock" "$here/fresh-runtimes.c")
"${compile[@]}" -o "$scratch/stock" "${engine[@]}" -lm -lpthread -ldl
"${compile[@]}" -o "$scratch/reheat" "$ours/libqjs.so.0" "-Wl,-rpath,$ours"

for workload in "$@"; do
    # The yardstick makes the bundle. Its last line would repeat the job.
    "$here/../yardstick/yardstick" --only "$workload" --seconds 0.01 "stock=$ours/qjs-stock -C" \
        >/dev/null
    sed '$s/^yardstick\.measure([0-9.]*, /((job) => job())(/' \
        "${XDG_CACHE_HOME:-$HOME/.cache}/reheat-yardstick/scripts/$workload.js" >"$scratch/bundle.js"
    for host in stock reheat; do
        "$scratch/$host" "${RUNTIMES:-40}" "$scratch/bundle.js" >"$scratch/$host.out"
    done
    cmp <(tail -n +2 "$scratch/stock.out") <(tail -n +2 "$scratch/reheat.out")
    awk -v name="$workload" 'FNR == 1 { time[++count] = $1 / 1000 }
        END { printf "%s: %.1f ms a runtime on stock, %.1f ms on Reheat: %.2fx\n",
              name, time[1], time[2], time[1] / time[2] }' "$scratch/stock.out" "$scratch/reheat.out"
done
