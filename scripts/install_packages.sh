#!/usr/bin/env bash
# Installs what is missing of the named groups of Debian or Ubuntu packages.
# GCC 16 and CMake 4.4 must be installed already.
set -euo pipefail

declare -A groups=(
  [build]="ninja-build libeigen3-dev libhwy-dev libopenblas-openmp-dev liblapacke-dev libboost-dev
           librandom123-dev libcli11-dev nlohmann-json3-dev libfmt-dev libfast-float-dev libxxhash-dev zlib1g-dev
           libcereal-dev libzip-dev libexpat1-dev libpng-dev"
  [test]="libgtest-dev libgmock-dev libbenchmark-dev libboost-context-dev libthrust-dev libsvm-dev
          libopenmpi-dev openmpi-bin chromium-driver python3-selenium"
  [lint]="git clang-format-22 clang-tidy-22 libomp-22-dev shellcheck python3-venv doxygen jq"
  [package]="git pkg-config dpkg-dev file"
  [sanitize]="clang-22 libclang-rt-22-dev llvm-22 libomp-22-dev"
  [peers]="python3-venv time r-cran-wgcna r-cran-data.table"
  [bundle]="patchelf"
)

if ! command -v apt-get >/dev/null; then
  echo "This is not Debian or Ubuntu. Install your system's equivalents of:" >&2
  for group in "$@"; do xargs <<<"${groups[$group]}" >&2; done
  exit 0
fi

missing=()
for group in "$@"; do
  for package in ${groups[$group]}; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
done
((${#missing[@]})) || exit 0

as_root=()
((EUID == 0)) || as_root=(sudo)
echo "Installing ${missing[*]}"
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
