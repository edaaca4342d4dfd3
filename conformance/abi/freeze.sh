#!/bin/bash
# Retakes the frozen copy of the 1.0 headers. That is only allowed until the first release.
set -euo pipefail
cd "$(dirname "$0")/../.."

frozen=conformance/abi/frozen-1.0
rm -rf "$frozen"
mkdir -p "$frozen/reheat" "$frozen/deopt"
cp plugin-abi/include/reheat/*.h "$frozen/reheat"
cp deopt/record.h "$frozen/deopt"
