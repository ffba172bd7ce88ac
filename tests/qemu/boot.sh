#!/bin/sh
# Runs a script under Debian 12's Linux 6.1 in QEMU's software emulation, and fails if it does.
# Usage: boot.sh SCRIPT [PACKAGE]...   each package is unpacked for the guest, never installed
# The guest's writes stay in its memory.
set -eu

script=$(realpath -- "$1")
shift
# shellcheck source=tests/qemu/image.sh
. "$(dirname -- "$0")/image.sh"

path=/usr/sbin:/usr/bin:/sbin:/bin
for package; do
  path=$path:$(unpacked "$package")/usr/sbin
done
make_image 6.1 "$script" "$path"

(exec_qemu 6.1) || die "QEMU failed or ran out of time; see $work/kernel.log"
status=$(tr -cd 0-9 <"$run/status")
[ -n "$status" ] || die "the guest stopped early; see $work/kernel.log"
exit "$status"
