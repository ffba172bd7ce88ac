#!/bin/sh
# Installs whichever packages of the named groups are missing, with apt or FreeBSD's pkg.
# Usage: packages.sh GROUP...   of collect, sweep, tests, experiments, bench, fuzz, ci, qemu
set -eu

debian_packages() {
  case $1 in
  collect) echo g++ make cmake libcli11-dev nlohmann-json3-dev libfmt-dev libboost-dev ;;
  sweep) echo pkg-config libopenmpi-dev openmpi-bin libhwloc-dev libeigen3-dev libpcre2-dev ;;
  tests) echo libgtest-dev libgmock-dev librapidcheck-dev gnuplot-nox ministat procps ;;
  experiments) echo sysbench mariadb-server ffmpeg ;;
  bench) echo libbenchmark-dev clang hyperfine ministat jq time ;;
  fuzz) echo clang libclang-rt-dev ;;
  ci)
    echo clang-19 libc++-19-dev libc++abi-19-dev libclang-rt-19-dev clang-format shellcheck mandoc dpkg-dev file git jq
    ;;
  qemu) echo qemu-system-x86 busybox-static cpio jq sysbench libtirpc3 libwrap0 netbase ;;
  *) return 1 ;;
  esac
}

freebsd_packages() {
  case $1 in
  collect) echo cmake-core cli11 nlohmann-json libfmt boost-libs ;;
  sweep)
    # The two Eigen packages conflict, and either will do.
    is_installed eigen5 || printf 'eigen '
    echo pkgconf openmpi hwloc2 pcre2
    ;;
  tests) echo googletest gnuplot gmake ;;
  bench) echo benchmark hyperfine jq ;;
  fuzz) ;;
  *) return 1 ;;
  esac
}

if [ "$(uname -s)" = FreeBSD ]; then
  packages_of() { freebsd_packages "$1"; }
  # On a new system any other use of pkg stops to ask, unseen, whether to fetch pkg itself.
  is_installed() { pkg -N >/dev/null 2>&1 && pkg info -e "$1"; }
  install='env ASSUME_ALWAYS_YES=yes pkg install'
elif command -v apt-get >/dev/null; then
  packages_of() { debian_packages "$1"; }
  is_installed() { dpkg-query -W -f '${Status}' "$1" 2>/dev/null | grep -q ' installed$'; }
  install='apt-get update -q && DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends'
else
  echo "No apt or pkg here. If the build fails, install what docs/install.md lists." >&2
  exit 0
fi

missing=
for group; do
  packages=$(packages_of "$group") || {
    echo "packages.sh: this system has no group of packages called '$group'" >&2
    exit 2
  }
  for package in $packages; do
    is_installed "$package" || missing="$missing $package"
  done
done
[ -n "$missing" ] || exit 0

echo "Missing packages:$missing" >&2

# Through the terminal itself, since standard input may hold timings for the collector.
user_agrees() {
  [ -t 0 ] || [ -t 2 ] || return 0
  printf 'Install them now? [Y/n] ' >/dev/tty || return 1
  read -r answer </dev/tty || return 1
  case $answer in
  '' | [Yy]*) ;;
  *) return 1 ;;
  esac
}

if [ "$(id -u)" -eq 0 ]; then
  as_root='env'
else
  as_root=$(command -v sudo || command -v doas) || :
fi

[ -n "$as_root" ] && user_agrees && "$as_root" sh -c "$install$missing" </dev/null >&2 && exit 0
printf 'They were not installed. As root, run this and then try again:\n  %s\n' "$install$missing" >&2
exit 1
