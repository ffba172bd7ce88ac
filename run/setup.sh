#!/bin/sh
# Installs missing packages, builds for this CPU, and prints the build folder.
# Usage: setup.sh [collect|sweep|tests|bench]
# The folder is $REVERB_BUILD_DIR, or else build/ in the checkout or, if that is not yours to
# write, one under ~/.cache.
set -eu

root=$(CDPATH='' cd -- "$(dirname -- "$0")/.." && pwd)
goal=${1:-sweep}
case $goal in
collect) groups=collect ;;
sweep) groups='collect sweep' ;;
tests | bench) groups="collect sweep $goal" ;;
*)
  echo "usage: setup.sh [collect|sweep|tests|bench]" >&2
  exit 2
  ;;
esac
# shellcheck disable=SC2086 # One word for each group.
"$root/run/packages.sh" $groups

build=${REVERB_BUILD_DIR:-$root/build}
if ! { mkdir -p "$build" 2>/dev/null && [ -w "$build" ]; } && [ -z "${REVERB_BUILD_DIR:-}" ]; then
  build=${XDG_CACHE_HOME:-$HOME/.cache}/reverbmp/build-$(printf %s "$root" | cksum | cut -d' ' -f1)
  mkdir -p "$build"
fi
build=$(CDPATH='' cd -- "$build" && pwd)

set -- -DREVERB_NATIVE=ON -DCMAKE_UNITY_BUILD=ON
targets=programs
wait='2 minutes'
case $goal in
collect) targets=reverb-collect wait='a minute' ;;
tests) targets=all wait='4 minutes' && set -- "$@" -DREVERB_TESTS=ON ;;
bench) targets="$targets benchmarks" && set -- "$@" -DREVERB_BENCHMARKS=ON ;;
esac

echo "Building in $build (on 2 CPUs, about $wait the first time)" >&2
# shellcheck disable=SC2086 # One word for each target.
if ! {
  cmake -S "$root" -B "$build" "$@" &&
    cmake --build "$build" -j "$(getconf _NPROCESSORS_ONLN 2>/dev/null || sysctl -n hw.ncpu)" \
      --target $targets
} >"$build/setup.log" 2>&1; then
  tail -n 30 "$build/setup.log" >&2
  echo "The build failed; all of its output is in $build/setup.log" >&2
  exit 1
fi
printf '%s\n' "$build"
