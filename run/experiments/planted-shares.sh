#!/bin/sh
# Plants unequal shares: lock-step with each rank pinned to a CPU, so that at cpus+1 the last
# worker shares the boss's. On C CPUs that takes 2C/(C+1) times the ideal: 1.33 on two.
set -eu
# shellcheck source=run/experiments/common.sh
. "$(dirname -- "$0")/common.sh"

sweep -n cpus,cpus+1 --variant default --dispatch lockstep --steps 2 --seconds 3 \
  --pin-with "$here/pin-rank.sh" "$@"
