#!/bin/sh
# Builds the last commit from a git URL, installs it, packs the .deb and deletes the clone.
# Usage: package-build.sh FOLDER, which gets prefix/ and package/ for package.sh.
set -eu
cd "$(dirname -- "$0")/.."
out=$(realpath -m -- "${1:?give the folder}")
rm -rf -- "$out"

git clone --quiet "file://$PWD" "$out/clone"
cd "$out/clone"
export CCACHE_BASEDIR="$PWD"
{
  cmake -B build -DCMAKE_UNITY_BUILD=ON -DREVERB_WERROR=ON -DCMAKE_CXX_COMPILER_LAUNCHER=ccache
  cmake --build build -j "$(nproc)"
  cpack --config build/CPackConfig.cmake -B "$out/package"
  cmake --install build --prefix "$out/prefix"
} >/dev/null
cd "$out"
rm -rf clone package/_CPack_Packages
