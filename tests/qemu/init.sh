#!/bin/busybox sh
# The guest's first process: mounts the host's files, runs the script in /job, and powers off.
# With a disk, its changes last, and systemd takes over and runs the script in every boot.
# shellcheck shell=sh
set -eu

# On any other machine this would mount over real folders and switch it off.
[ $$ -eq 1 ] || exit 2

/bin/busybox --install -s /bin
export PATH=/bin
mkdir -p /proc /dev /host /changes /guest
mount -t proc proc /proc
mount -t devtmpfs dev /dev
depmod
modprobe -q virtio_pci || : # Part of the kernel in 6.12.
modprobe -a virtio_blk 9pnet_virtio 9p overlay

mount -t 9p -o ro,trans=virtio,version=9p2000.L,cache=loose,msize=512000 host /host
if [ -b /dev/vda ]; then
  modprobe -a crc32c_generic ext4
  mount -t ext4 /dev/vda /changes
else
  modprobe -a nfsd nfsv4
  mount -t tmpfs changes /changes
fi
mkdir -p /changes/upper /changes/work
mount -t overlay -o lowerdir=/host,upperdir=/changes/upper,workdir=/changes/work root /guest
stty -F /dev/ttyS1 -opost

if [ -b /dev/vda ]; then
  units=/guest/etc/systemd/system
  if [ ! -e $units/trial.service ]; then
    # None of the host's services, mounts or timers, and no sign of a container.
    rm -rf $units /guest/etc/fstab /guest/.dockerenv /guest/etc/init.d /guest/etc/tmpfiles.d
    # Nor any of systemd's own, which take minutes under emulation.
    rm -rf /guest/lib/systemd/system/*.wants /guest/lib/systemd/*-generators
    mkdir -p $units/multi-user.target.wants $units/reverb-sweep.service.d
    echo 0123456789abcdef0123456789abcdef >/guest/etc/machine-id
    echo localhost >/guest/etc/hostname
    printf '[Service]\nStandardOutput=file:/dev/ttyS1\n' |
      tee $units/trial.service >$units/reverb-sweep.service.d/serial.conf
    printf 'Environment="PATH=%s" "REVERB_BIN=%s"\nExecStart="%s"\n' \
      "$(cat /job/path)" "$(cat /job/bin)" "$(cat /job/script)" >>$units/trial.service
    ln -s ../trial.service $units/multi-user.target.wants/
  fi
  mount -t sysfs sys /guest/sys
  mount -t debugfs debug /guest/sys/kernel/debug
  exec switch_root /guest /lib/systemd/systemd --unit=multi-user.target --show-status=no
fi

mount -t proc proc /guest/proc
mount -t sysfs sys /guest/sys
mount -t devtmpfs dev /guest/dev
mkdir -p /guest/dev/shm
mount -t tmpfs shm /guest/dev/shm
mount -t tmpfs run /guest/run
hostname localhost
ip link set lo up

status=0
env -i HOME=/run PATH="$(cat /job/path)" REVERB_BIN="$(cat /job/bin)" \
  /bin/chroot /guest "$(cat /job/script)" </dev/null >/dev/ttyS1 2>&1 || status=$?
echo "$status" >/dev/ttyS2
poweroff -nf
