#!/bin/bash
# Edits the engine's patches as git commits, and moves them to another release of the engine.
#
# usage: patches.sh open WORK             makes WORK a repository: the engine, then each patch
#        patches.sh save WORK             writes WORK's commits back as the patches, renumbered
#        patches.sh rebase RELEASE WORK   opens them on the engine in the folder RELEASE, and lists
#                                         the recorded functions that differ there
#
# A commit's subject is its patch's path in host-shim/patches, and its body the patch's opening text.
# REHEAT_PATCHES names another folder of patches.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
patches=${REHEAT_PATCHES:-$root/host-shim/patches}

in_work() {
    git -C "$work" -c user.name=Reheat -c user.email= -c commit.gpgsign=false \
        -c core.autocrlf=false "$@"
}

commit_engine() {
    local name
    while read -r _ name; do
        install -m 644 "$1/$name" "$work/$name"
    done <"$root/cmake/engine.sha256"
    in_work add --all
    in_work commit --quiet --message engine
}

open_patches() {
    local patch
    if [[ -e $work ]]; then
        echo "patches: $work exists already" >&2
        exit 2
    fi
    git init --quiet --initial-branch=patched "$work"
    commit_engine "$("$root/scripts/find-engine.sh" "${QJS_SOURCE_DIR:-}")"
    for patch in "$patches"/fixes/*.patch "$patches"/*.patch; do
        [[ -f $patch ]] || continue
        patch -p1 --silent --force --no-backup-if-mismatch --directory "$work" --input "$patch"
        { printf '%s\n\n' "${patch#"$patches"/}" && sed '/^--- a\//,$d' "$patch"; } |
            in_work commit --quiet --all --file -
    done
}

save_patches() {
    local commit
    if in_work grep --quiet '^<<<<<<< '; then
        echo "patches: $work still has conflict markers" >&2
        exit 1
    fi
    mkdir -p "$patches/fixes"
    rm -f "$patches"/fixes/*.patch "$patches"/*.patch
    for commit in $(in_work rev-list --reverse --min-parents=1 HEAD); do
        {
            in_work log -1 --format=%b "$commit"
            in_work diff --no-color --no-ext-diff --unified=1 "$commit~" "$commit" |
                grep -v '^diff --git \|^index '
        } >"$patches/$(in_work log -1 --format=%s "$commit")"
    done
}

# A conflict is committed with its markers, so that one run reports them all.
rebase_patches() {
    local release=$1 commit conflicts total=0
    open_patches
    in_work checkout --quiet --orphan rebased
    commit_engine "$release"
    for commit in $(in_work rev-list --reverse --min-parents=1 patched); do
        in_work cherry-pick --no-commit "$commit" >/dev/null 2>&1 || true
        conflicts=$(in_work diff HEAD | grep -c '^+<<<<<<< ' || true)
        in_work commit --quiet --all --allow-empty --reuse-message "$commit"
        if ((conflicts > 0)); then
            echo "$(in_work log -1 --format=%s): $conflicts in conflict"
        fi
        total=$((total + conflicts))
    done
    echo "$total of $(cat "$patches"/fixes/*.patch "$patches"/*.patch | grep -c '^@@') hunks conflict"
    node "$root/scripts/engine-functions.mjs" compare "$release"
    ((total == 0))
}

work=${*: -1}
case "${1:-} $#" in
"open 2") open_patches ;;
"save 2") save_patches ;;
"rebase 3") rebase_patches "$2" ;;
*)
    sed -n 's/^# \(usage:\|      \)/\1/p' "$0" >&2
    exit 2
    ;;
esac
