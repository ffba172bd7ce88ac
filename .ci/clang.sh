#!/bin/sh
# Builds and tests with what FreeBSD has: clang, libc++ and current libraries, Open MPI 5 among them.
# All of it runs under ASan and UBSan.
# Usage: clang.sh PREFIX, which holds those libraries.
set -eu
cd "$(dirname -- "$0")/.."
prefix=${1:?give the prefix of the libraries}
build=$PWD/build-clang

# The packaged builds of fmt, GoogleTest and RapidCheck are for libstdc++.
export CC=clang-19 CXX=clang++-19 CXXFLAGS='-stdlib=libc++ -DFMT_HEADER_ONLY'
{
  cmake -S /usr/src/googletest -B "$build/googletest" -DCMAKE_INSTALL_PREFIX="$build/googletest/prefix"
  cmake --build "$build/googletest" -j "$(nproc)" --target install
  cmake -S . -B "$build" -DCMAKE_UNITY_BUILD=ON -DREVERB_NATIVE=ON -DREVERB_WERROR=ON \
    -DREVERB_TESTS=ON -DREVERB_SANITIZE=ON -DCMAKE_CXX_FLAGS_RELEASE=-O1 \
    -DCMAKE_PREFIX_PATH="$build/googletest/prefix;$prefix" \
    -DCMAKE_DISABLE_FIND_PACKAGE_rapidcheck=ON
  cmake --build "$build" -j "$(nproc)"
} >/dev/null

# Open MPI and hwloc never free some of their memory. The other libraries are not instrumented.
export ASAN_OPTIONS=detect_leaks=0:detect_container_overflow=0
# ASan cannot start under that test's limit on memory.
export GTEST_FILTER=-Mpirun.ARankThatIsRefusedMemoryIsReportedOnce
# Open MPI's hooks rewrite munmap's code, which is ASan's here. No shared-memory job needs them.
grep -q '^memory = ' "$prefix/etc/openmpi-mca-params.conf" ||
  echo 'memory = ^patcher' >>"$prefix/etc/openmpi-mca-params.conf"
grep "^Eigen3_DIR:PATH=$prefix/" "$build/CMakeCache.txt"
"$build/bin/reverb-sweep" --check | grep 'Trial job.*Open MPI v5'
ctest --test-dir "$build" --output-on-failure --no-tests=error -E '^(experiments|docs)$'
