#!/usr/bin/env bash
# Times coexkit beside its CPU peers and prints a table of ratios: compare.sh [ROW...]
# compare.py names the rows. Without any, it runs them all, and times the hot kernels against their peaks.
set -euo pipefail
cd "$(dirname "$0")/.."

scripts/install_packages.sh build test peers >&2
scripts/build.sh develop coexkit_{cli,timer,reader,libsvm,peaks} >&2
python3 -m venv build/peers
build/peers/bin/pip install --quiet -r bench/requirements.txt

# Both sides get the BLAS kernels that suit this processor.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
build/peers/bin/python bench/compare.py build/develop/bin "$@"
(($#)) || { echo && build/develop/bin/coexkit_peaks; }
