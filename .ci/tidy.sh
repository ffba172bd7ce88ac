#!/bin/sh
# Runs clang-tidy on all C++ that Linux can parse.
# Usage: tidy.sh TIDY_PREFIX BUILD, where BUILD has the generated headers.
set -eu
cd "$(dirname -- "$0")/.."
tidy=${1:?give the prefix of clang-tidy}/bin/clang-tidy
build=${2:?give the build folder}
units=$build/tidy
rm -rf "$units"
.ci/units.sh "$units" freebsd

# shellcheck disable=SC2046 # pkg-config gives several words.
printf '%s\n' "$units"/*.cpp | xargs -P "$(nproc)" -I{} "$tidy" --quiet --config-file=.clang-tidy {} -- \
  -std=c++20 -I"$PWD" -isystem "$build/generated" -DOMPI_SKIP_MPICXX \
  -DREVERB_SOURCE_DIR='""' -DREVERB_BUILD_DIR='""' \
  $(pkg-config --cflags-only-I eigen3 ompi-c | sed 's/-I/-isystem /g')
