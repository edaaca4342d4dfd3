#!/bin/bash
# Checks a cross build of the example tier against the interpreter.
#
# usage: check-emulated-example.sh MODULE EMULATOR... REHEAT
set -euo pipefail

module=$1
shift
cases=$(dirname "$0")/numeric-cases.js
expected=$("$@" --tiers=none "$cases")
actual=$("$@" --tiers="$module" --expose-jit "$cases")
diff <(echo "$expected") <(echo "$actual")
