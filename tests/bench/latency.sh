#!/bin/sh
# --latency beside cyclictest, from Debian's rt-tests, and what it costs. Needs root on Linux.
set -eu
# shellcheck source=tests/bench/common.sh
. "$(dirname -- "$0")/common.sh"

# cyclictest's median in microseconds, at our interval. It skips the wake-ups that a delay
# swallowed, so they are put back here.
cat >theirs <<'END'
#!/bin/sh
cyclictest --default-system --threads=1 --distance=0 --interval=10618 --duration=4 --verbose "$@" >delays &
# Given batch, it still puts its thread under the default policy.
[ "$1" != --policy=batch ] || { sleep 0.05 && chrt --all-tasks --batch --pid 0 $!; }
wait
awk -F: 'NF == 3 && $1 ~ /^ *0$/ { for (late = $3 + 0; late >= 0; late -= 10618) print late }' delays |
  sort -n | awk '{ all[NR] = $1 } END { print "median=" all[int((NR + 1) / 2)] }'
END
# Sleeps, and prints what the sleeper used meanwhile, in % of a CPU.
cat >ours <<'END'
#!/bin/sh
sleeper=$(pgrep -o -P $PPID)
read -r before _ <"/proc/$sleeper/schedstat"
sleep 4
read -r after _ <"/proc/$sleeper/schedstat"
awk "BEGIN { print \"cost=\" ($after - $before) / 4e7 }"
END
chmod +x theirs ours

# compare VARIANT LOAD CYCLICTEST_FLAGS...
compare() {
  variant=$1 load=$2
  shift 2
  common="--variant $variant --load $load --timeout 30 --warmup 0 --repeats 1 --again --better lower"
  for _ in 1 2; do
    # shellcheck disable=SC2086 # One word for each flag.
    sweep "ours-$variant-$load" $common --latency --metric 'cost=cost=(.*)' -- ./ours
    # shellcheck disable=SC2086
    sweep "theirs-$variant-$load" $common --metric 'median=median=(.*)' -- ./theirs "$@"
  done
  ours=$(figure "ours-$variant-$load" 'map(.wakeup.median_s * 1e6) | add / length | round')
  theirs=$(figure "theirs-$variant-$load" 'map(.metric.value) | add / length | round')
  target "% off cyclictest's median: $variant, load $load" \
    "$(calculate "100 * ($ours / $theirs - 1) | fabs")" 'at most' 20 "$ours us, against $theirs"
}

compare default 0 --policy=other
compare default "$(nproc)" --policy=other
compare batch "$(nproc)" --policy=batch
compare rr "$(nproc)" --policy=rr --priority=1
target '% of a CPU that --latency takes' \
  "$(cat ours-*/runs.jsonl | jq -s 'map(.metric.value) | max')" 'at most' 0.5
