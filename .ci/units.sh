#!/bin/sh
# Writes a source file for each library, test folder and program, which includes all of its sources,
# so that the large headers are read once for each. Usage: units.sh FOLDER SYSTEM_TO_LEAVE_OUT
set -eu
cd "$(dirname -- "$0")/.."
units=${1:?give the folder for the units}
mkdir -p "$units"

for source in $(git ls-files '*.cpp' ":!*_${2:?give the system to leave out}.cpp"); do
  case $source in
  # Each of these has a main() or the like, so they cannot share a unit.
  *main.cpp | tests/bench/* | tests/fuzz/*) unit=${source%.cpp} ;;
  run/*) unit=$(echo "$source" | cut -d/ -f1,2) ;;
  *) unit=$(dirname "$source") ;;
  esac
  printf '#include "%s"\n' "$PWD/$source" >>"$units/$(echo "$unit" | tr / -).cpp"
done
