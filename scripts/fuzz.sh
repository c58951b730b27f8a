#!/usr/bin/env bash
# Fuzzes the parsers under sanitizers, one target at a time: fuzz.sh [SECONDS [TARGET...]]
# An input that breaks one is saved in build/fuzz/, and build/fuzz/bin/fuzz_TARGET FILE runs it again.
set -euo pipefail
cd "$(dirname "$0")/.."

seconds=${1:-600}
targets=("${@:2}")
((${#targets[@]})) || targets=(matrix annotations workbook checkpoint)

scripts/install_packages.sh build sanitize
cmake -S . -B build/fuzz -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang-22 -DCMAKE_CXX_COMPILER=clang++-22 \
  -DCMAKE_BUILD_TYPE=None -DCOEXKIT_FUZZ=ON -DCOEXKIT_CUDA=OFF -DCOEXKIT_MPI=OFF >/dev/null
cmake --build build/fuzz --parallel "$(nproc)" --target "${targets[@]/#/fuzz_}"

for target in "${targets[@]}"; do
  mkdir -p "build/fuzz/corpus/$target"
  "build/fuzz/bin/fuzz_$target" -max_total_time="$seconds" -max_len=2048 -timeout=10 -print_final_stats=1 \
    -artifact_prefix="build/fuzz/$target-" "build/fuzz/corpus/$target" tests/fuzz/seeds/* tests/data
done
