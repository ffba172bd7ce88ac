#!/bin/sh
# The published experiment, with lock-step reverbmp as a stand-in for its private program: one
# rank bound to each core, then cpus and cpus+1 ranks unbound, with steps from 0.1 to 10 s. It
# ends with the loss against the step's length, which gnuplot draws in steps.svg. It takes
# about 20 minutes; --step-seconds and --repeats shorten it.
set -eu
# shellcheck source=run/experiments/common.sh
. "$(dirname -- "$0")/common.sh"

# Work that is given exactly starts from the large preset, the size of the published job.
! given --pings --input || set -- --preset large "$@"

# with_steps LIST ARGUMENT...
with_steps() {
  lengths=$1
  shift
  # One length of task in both parts, or the report could not compare them.
  given --dispatch --steps --task-ms --cells_per_task || set -- --step-seconds "$lengths" --task-ms 1 "$@"
  sweep --dispatch lockstep --variant default --warmup 0 "$@"
}
bound() { with_steps 10 -n cores --bind cores "$@"; }
unbound() { with_steps 0.1,0.4,1,4,10 -n cpus,cpus+1 "$@"; }

two_parts "one rank bound to each core" bound "cpus and cpus+1 ranks unbound" unbound "$@"

# A curve's name, the step's length at cpus ranks, the loss and its interval, and the verdict.
groups=$(columns row wait bind cpus workload_id cells_per_task steps n step_s \
  rest rest_low rest_high verdict_vs_ideal)
points=$(printf '%s\n' "$groups" | awk -F '\t' -v OFS='\t' '
  function percent(ratio) { return ratio == "" ? "NaN" : 100 * (ratio - 1) }
  { work[NR] = $1 FS $2 FS $3 FS $4 FS $5 FS $6 FS $7 }
  $8 == $4 && $9 != "" { step[work[NR]] = $9 }
  $10 != "" {
    curve[NR] = $1 " at n=" $8 " on " $4 " CPUs" ($2 == "spin" ? "" : " wait=" $2)
    gsub(/[^A-Za-z0-9 =+.:#_-]/, "?", curve[NR])
    loss[NR] = percent($10) OFS percent($11) OFS percent($12) OFS $13
  }
  END { for (i in loss) if (work[i] in step) print curve[i], step[work[i]], loss[i] }' |
  LC_ALL=C sort -t "$(printf '\t')" -k 1,1 -k 2,2g)
[ -n "$points" ] || exit 0

printf '\nTime lost against a fair scheduler, by the length of a step\n'
printf '%s\n' "$points" | awk -F '\t' '
  $1 != curve { print curve = $1 }
  {
    interval = $4 == "NaN" ? "no interval" : sprintf("%.1f to %.1f%%", $4, $5)
    printf "%8.3g s %6.1f%% (%s)%s\n", $2, $3, interval, $6 == "" ? "" : " " $6
  }'

if ! command -v gnuplot >/dev/null; then
  echo "$experiment.sh: no plot, since gnuplot is not installed" >&2
  exit 0
fi
printf '%s\n' "$points" | awk -F '\t' '
  $1 != curve {
    printf "%s$curve%d << END\n", NR == 1 ? "" : "END\n", ++count
    curve = $1
    plots = plots sprintf(", $curve%d using 1:2:3:4 with yerrorlines title \"%s\"", count, curve)
  }
  { print $2, $3, $4 == "NaN" ? $3 : $4, $5 == "NaN" ? $3 : $5 }
  $4 == "NaN" { labels = labels sprintf("set label \"no interval\" at %s,%s offset 1,0.6\n", $2, $3) }
  NR == 1 || $2 < shortest { shortest = $2 }
  $2 > longest { longest = $2 }
  END {
    print "END\nset terminal svg size 720,480 noenhanced background \"white\""
    print labels "set logscale x\nset grid\nset offsets 0, 0, graph 0.15, graph 0.05\nset xrange [" shortest / 2 ":" longest * 2 "]"
    print "set xlabel \"length of a step, seconds\""
    print "set ylabel \"longer than under a fair scheduler, %\""
    print "plot 0 with lines dashtype 2 linecolor \"black\" title \"fair\"" plots
  }' | gnuplot --default-settings >"$out/steps.svg"
echo "The plot is in $out/steps.svg" >&2
