#!/usr/bin/env bash
# Proves the CUDA backend on a card. It builds build/gpu-check, a folder that needs only the NVIDIA driver,
# cuBLAS and cuSOLVER, and runs it. With --bundle-only, copy that folder to the card's machine and call its run.sh.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install_packages.sh build test bundle
scripts/build.sh bundle
if [[ ! -f build/bundle/lib/libcoexkit_cuda.so ]]; then
  echo "The CUDA plugin was not built: install the CUDA toolkit, 12.5 or later, and put nvcc on PATH." >&2
  exit 1
fi

bundle=build/gpu-check
rm -rf $bundle
mkdir -p $bundle/bench/peers
cp -r build/bundle/bin build/bundle/lib $bundle
cp bench/*.py $bundle/bench
cp bench/peers/*.py $bundle/bench/peers
cp bench/gpu_run.sh $bundle/run.sh
git describe --always --dirty >$bundle/commit 2>/dev/null || echo unknown >$bundle/commit

# The C library and NVIDIA's libraries must be the machine's own.
ldd build/bundle/bin/* | awk '$3 ~ /^\// {print $3}' | sort -u |
  grep -Ev '/lib(c|m|dl|rt|pthread|coexkit.*|cu[a-zA-Z]*|nvJitLink)\.so' | xargs -I{} cp -L {} $bundle/lib
strip $bundle/bin/* $bundle/lib/*
# shellcheck disable=SC2016 # The loader expands it.
patchelf --set-rpath '$ORIGIN/../lib' $bundle/bin/* $bundle/lib/*

# OpenBLAS alone is 35 MB, so libraries travel packed.
tar -C $bundle -czf $bundle/lib.tar.gz lib
rm -r ${bundle:?}/lib
echo "Built $bundle ($(du -sm $bundle | cut -f1) MB)"
[[ ${1:-} == --bundle-only ]] || exec $bundle/run.sh
