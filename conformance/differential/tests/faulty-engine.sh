#!/bin/sh
# Stands in for reheat: it obeys the flags that the bisector uses, and runs the program on the
# reference engine ($QJS_REFERENCE) with a made-up bug. Optimizing compilation #3, of `victim`, makes
# Math.imul one too large when the pass `folding` is on.
#
# --fault=crash or --fault=hang changes the symptom; --fault=baseline or --fault=host moves the
# bug to baseline compilation #3, or makes it unconditional; --fault=none removes it.
# --fault=verifier only reports a verifier's fault, and --fault=second spoils the second run alone.
fault=output optimizing_limit=9 baseline_limit=9 filter='' folding=on trace='' statistics=''
for argument; do
    value=${argument#*=}
    case $argument in
    --fault=*) fault=$value ;;
    --stats-json=*) statistics=$value ;;
    optimizing.compile-limit=*) optimizing_limit=$value ;;
    baseline.compile-limit=*) baseline_limit=$value ;;
    optimizing.folding=*) folding=$value ;;
    filter=*) filter=$value ;;
    trace=*) trace=$value ;;
    esac
    program=$argument
done

compiled_victim='' reasons=''
compile() {
    number=0
    for name in '<eval>' note victim bystander; do
        case ,${filter:-$name}, in *,"$name",*) ;; *) continue ;; esac
        [ "$number" -lt "$2" ] || break
        number=$((number + 1))
        [ -z "$trace" ] || echo "[reheat] compile $1 #$number $name $program:1$number 80 bytes" >&2
        [ "$name" != victim ] || compiled_victim="$compiled_victim $1"
    done
}
compile baseline "$baseline_limit"
compile optimizing "$optimizing_limit"

case $fault:$folding:$compiled_victim in
none:*) bug='' ;;
host:* | baseline:*baseline*) bug=output ;;
baseline:*) bug='' ;;
*:on:*optimizing) bug=$fault ;;
*) bug='' ;;
esac

case $bug in
crash) kill -s TERM $$ ;;
hang) exec sleep 600 ;;
verifier) bug='' reasons='"verifier: made up": 1' ;;
second) bug='' && { mkdir first-run 2>/dev/null || echo surprise; } ;;
esac
[ -z "$statistics" ] || cat >"$statistics" <<END
{"tiers": {"optimizing": {"compiled": $number, "passes": {"inlining": true, "folding": true}}},
 "deopt": {"exits": 2}, "decline_reasons": {$reasons}}
END
[ -n "$bug" ] || exec "$QJS_REFERENCE" -C "$program"
exec "$QJS_REFERENCE" -C -I "$(dirname "$0")/wrong-imul.js" "$program"
