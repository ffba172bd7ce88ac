# What the scripts that start QEMU share. Sourced; it sets $root, $work, $bin and $run.
# REVERB_BIN may name a folder of portable programs; otherwise they are built.
# shellcheck shell=sh

root=$(CDPATH='' cd -- "$(dirname -- "$0")/../.." && pwd)
"$root/run/packages.sh" collect sweep qemu
work=$(realpath -m -- "${REVERB_BUILD_DIR:-$root/build}/qemu")
mkdir -p "$work/packages"

die() {
  echo "${0##*/}: $1" >&2
  exit 1
}

# Prints the folder that holds the package's files.
unpacked() {
  folder=$work/packages/$1
  if [ ! -d "$folder" ]; then
    (cd "$work/packages" && rm -rf "$1"_*.deb "$1.part" && apt-get download -qq "$1" >&2 &&
      dpkg-deb -x "$1"_*.deb "$1.part" && rm "$1"_*.deb && mv "$1.part" "$1") ||
      die "cannot fetch $1; try apt-get update"
  fi
  printf '%s\n' "$folder"
}

if [ -z "${REVERB_BIN:-}" ]; then
  # The emulated CPU lacks this one's instructions.
  cmake -S "$root" -B "$work/portable" -DREVERB_NATIVE=OFF -DCMAKE_UNITY_BUILD=ON >/dev/null
  cmake --build "$work/portable" -j "$(nproc)" >/dev/null
fi
bin=$(realpath -e -- "${REVERB_BIN:-$work/portable/bin}")

run=$(mktemp -d "$work/run.XXXXXX")
trap 'rm -rf -- "$run"' EXIT
trap 'exit 1' INT TERM HUP

# make_image VERSION SCRIPT PATH: makes $run/VERSION.kernel and .initrd, for Debian's Linux VERSION.
make_image() {
  package=$(apt-cache search --names-only "^linux-image-$1\\.[0-9]+[-+](deb)?[0-9]+-amd64\$" |
    sort -V | tail -n 1)
  [ -n "$package" ] || die "apt knows no Linux $1; this needs Debian 12 on amd64"
  kernel=$(unpacked "${package%% *}")
  ln -s "$kernel"/boot/vmlinuz-* "$run/$1.kernel"

  image=$run/$1.image
  mkdir -p "$image/bin" "$image/job"
  cp /bin/busybox "$image/bin"
  cp "$root/tests/qemu/init.sh" "$image/init"
  (cd "$kernel" && find lib/modules -type f |
    grep -E '/(virtio|net/(9p|sunrpc|dns_res)|fs/(9p|netfs|fscache|overlayfs|nfs|lockd|ext4|jbd2|mbcache)|crc16|crc32c_gen)' |
    xargs cp --parents -t "$image")
  find "$image" -name '*.ko.xz' -exec unxz {} +
  printf %s "$3" >"$image/job/path"
  printf %s "$bin" >"$image/job/bin"
  printf %s "$2" >"$image/job/script"
  (cd "$image" && find . | cpio --quiet -o -H newc -R 0:0) >"$run/$1.initrd"
}

# exec_qemu VERSION ARGUMENT...: becomes QEMU, which ends when the guest reboots.
# The serial ports are for the kernel's messages, the script's output, and its exit status.
# The guest has no network device. It sees this machine's files, and cannot write to them.
# With a thread for each CPU, QEMU 7 can run code that the kernel is patching, which then panics.
exec_qemu() {
  version=$1
  shift
  exec timeout --foreground 1800 qemu-system-x86_64 -pidfile "$run/qemu.pid" \
    -accel tcg,thread=single -smp 2 -m 1536 -nodefaults -nic none -display none -no-reboot \
    -kernel "$run/$version.kernel" -initrd "$run/$version.initrd" \
    -append 'console=ttyS0 quiet panic=-1 no_timer_check mitigations=off cryptomgr.notests reverb.guest' \
    -virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap \
    -serial "file:$work/kernel.log" -serial stdio -serial "file:$run/status" "$@" </dev/null
}
