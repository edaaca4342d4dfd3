#!/bin/bash
# Builds reheat with AddressSanitizer, UBSan and assertions, and runs the semantics programs,
# conformance/jit and a sample of generated programs on it. Then tests compiling in the background
# under ThreadSanitizer.
#
# usage: test-sanitizers.sh BUILD_FOLDER    (a finished build; this one goes beside it)
set -euo pipefail
cd "$(dirname "$0")/.."

build=$(realpath "$1")
folder=$build-sanitizers
jobs=${JOBS:-$(nproc)}

cmake -S . -B "$folder" -G Ninja -DREHEAT_SANITIZE=ON -DREHEAT_ASSERTIONS=ON \
    -DQJS_SOURCE_DIR="$build/engine/stock" -DREHEAT_OPTIMIZATION='-O1 -g1'
cmake --build "$folder" --parallel "$jobs" --target reheat
# The oracle has no sanitizers, so it need not be compiled again.
cp --update "$build"/qjs-* "$folder"

# Recording a whole stack for each block would take a seventh of the time.
export ASAN_OPTIONS=malloc_context_size=4${ASAN_OPTIONS:+:$ASAN_OPTIONS}
ctest --test-dir "$folder" --parallel "$jobs" --output-on-failure --no-tests=error \
    --tests-regex '^(semantics/(all-stress|collect|background)|jit)/'
# Other seeds than differential/run has.
node conformance/differential/main.js run --seed 1001 --count 40 --jobs "$jobs" --timeout 120 \
    --reheat "$folder/reheat" --reference "$build/qjs-reference" --failures "$folder/differential-failures"

cmake -S . -B "$build-threads" -G Ninja -DCMAKE_C_FLAGS=-fsanitize=thread \
    -DQJS_SOURCE_DIR="$build/engine/stock" -DREHEAT_OPTIMIZATION='-Og -g1'
cmake --build "$build-threads" --parallel "$jobs" --target limits-background \
    tiers/reheat-{baseline,optimizing,regexp}.so
# The sanitizer's fixed addresses can clash with randomized ones.
setarch --addr-no-randomize ctest --test-dir "$build-threads" --output-on-failure --no-tests=error \
    --tests-regex '^limits/both/background$'
