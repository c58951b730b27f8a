#!/usr/bin/env bash
# Uses the library from outside the checkout, in each way that docs/library.md offers.
# Build the presets develop and sanitize first.
#   run.sh [STEP...]     steps: headers installed static fetched deb
set -euo pipefail
cd "$(dirname "$0")/../.."
root=$PWD
consumer=$root/tests/package/consumer
steps=("$@")
((${#steps[@]})) || steps=(headers installed static fetched deb)

scripts/install_packages.sh build test package
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# Shows the output of a command only if it fails.
quietly() { "$@" >log 2>&1 || { cat log && return 1; }; }

run_consumer() {
  quietly cmake -G Ninja -S "$consumer" -B "$1" "${@:2}"
  quietly cmake --build "$1" --parallel "$(nproc)"
  "$1/consumer"
}

step_headers() {
  # shellcheck disable=SC2046 # The flags are several words.
  find "$root/include" -name '*.hpp' -print0 | xargs -0 -I {} -P "$(nproc)" \
    c++ -std=c++20 -Wall -Wextra -Wpedantic -Werror -fsyntax-only -include {} -x c++ /dev/null -I "$root/include" \
    -isystem "$root/tests/cuda_host/include" -DOMPI_SKIP_MPICXX $(pkg-config --cflags mpi-c)
}

step_installed() {
  quietly cmake --install "$root/build/develop" --prefix "$scratch/first"
  mv first moved
  run_consumer found -DCMAKE_PREFIX_PATH="$scratch/moved" -DCOMPONENTS=mpi

  # shellcheck disable=SC2046
  c++ -std=c++20 "$consumer/consumer.cpp" -o linked -Wl,-rpath,"$scratch/moved/lib" \
    $(PKG_CONFIG_PATH=moved/lib/pkgconfig pkg-config --cflags --libs coexkit-io)
  ./linked

  nm -DC --defined-only moved/lib/libcoexkit.so >symbols
  if grep -E ' T coexkit::(cpu::|formulas::|grow_quasi_cliques)' symbols; then return 1; fi

  # A stand-in for the driver gets the library as far as its plugin.
  mkdir driver && cc -shared -x c /dev/null -o driver/libcuda.so.1
  LD_DEBUG=files LD_LIBRARY_PATH=$scratch/driver moved/bin/coexkit devices >log 2>&1
  grep -F "$scratch/moved/lib/libcoexkit_cuda.so" log >/dev/null
}

step_static() {
  quietly cmake --install "$root/build/sanitize" --prefix "$scratch/static"
  CC=clang-22 CXX=clang++-22 run_consumer found-static -DCMAKE_PREFIX_PATH="$scratch/static" \
    -DCMAKE_CXX_FLAGS=-fsanitize=address,undefined
}

# Without CUDA or MPI. The library takes minutes to compile, so only the user's file is, unless WHOLE is set.
step_fetched() {
  git --git-dir=source.git init --quiet --bare
  git --git-dir=source.git --work-tree="$root" add --all
  git --git-dir=source.git --work-tree="$root" -c user.name=test -c user.email=test commit --quiet -m Snapshot
  local options=(-DCOEXKIT_REPOSITORY="file://$scratch/source.git" -DCOEXKIT_CUDA=OFF -DCOEXKIT_MPI=OFF
    -DCOEXKIT_COMMIT="$(git --git-dir=source.git rev-parse HEAD)")
  quietly cmake -G Ninja -S "$consumer" -B fetched "${options[@]}"
  quietly cmake --build fetched --target CMakeFiles/consumer.dir/consumer.cpp.o
  [[ -z ${WHOLE:-} ]] || run_consumer fetched "${options[@]}"
}

step_deb() {
  quietly cpack --config "$root/build/develop/CPackConfig.cmake" -B "$scratch/deb"
  if ((EUID != 0)) || dpkg -s coexkit &>/dev/null; then
    echo "Skipped installing the .deb: that needs root, and no coexkit package on the system"
    return
  fi
  (
    trap 'mv "$root/build/develop.hidden" "$root/build/develop"; dpkg --purge coexkit >/dev/null' EXIT
    mv "$root/build/develop" "$root/build/develop.hidden"
    quietly apt-get install -y --no-install-recommends ./deb/coexkit_*.deb
    dpkg-query -W -f '${Depends}\n' coexkit
    /usr/bin/coexkit demo --out demo | grep '8 of 8 planted'
  )
}

for step in "${steps[@]}"; do
  "step_$step"
  echo "$step: passed after $SECONDS s"
done
