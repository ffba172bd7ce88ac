#!/bin/sh
# Which of the scheduler's balancing tunables remove the loss in lock-step at cpus+1 ranks?
# It first measures the loss, and changes nothing unless there is one. Then it sets each
# tunable, one at a time and for the whole machine, and puts it back after every run.
# It needs root, and about an hour.
#   --anyway       try the tunables even if no loss is shown
#   --debugfs DIR  where Linux's debugfs is mounted [/sys/kernel/debug]
set -eu
own_options='--anyway --debugfs='
# shellcheck source=run/experiments/common.sh
. "$(dirname -- "$0")/common.sh"

# Without a launcher the check leaves out its trial job, and fails.
facts=$("$sweep_program" --check --mpirun false) || :
scheduler=$(printf '%s\n' "$facts" | sed -n 's/^Scheduler  *\([^,]*\).*/\1/p')
case $facts in *"this needs root"*) die "needs root, to change the scheduler's tunables" ;; esac

# A value that a tunable has already is left out, so "0 1" turns a switch over.
features=
case $scheduler in
ULE) tunables='balance_interval 13 1, balance 0 1, steal_thresh 1, steal_idle 0 1,
  always_steal 0 1, trysteal_limit 8, affinity 0' ;;
4BSD) tunables='runq_fuzz 4, ipiwakeup.enabled 0 1, ipiwakeup.useloop 0 1' ;;
CFS | EEVDF | BORE)
  tunables='migration_cost_ns 0 5000000, nr_migrate 128'
  features='LB_MIN CACHE_HOT_BUDDY WA_IDLE WA_WEIGHT SIS_UTIL'
  ;;
*) die "knows no balancing tunables of ${scheduler:-this scheduler}; try yours with reverb-sweep --set" ;;
esac

debug=${opt_debugfs:-/sys/kernel/debug}/sched
changes='' variants=''
note_change() { changes=$(printf '%s\n  %s, now %s' "$changes" "$1" "$2"); }

# through_file VARIANT FILE NEW OLD
through_file() {
  file=$(quote "$(absolute_folder "$debug")/$2")
  variants="$variants --set $(quote "$1=echo $3 >$file") --undo $(quote "$1=echo $4 >$file")"
  variants="$variants --ready $(quote "$1=grep -qw $3 $file")"
  note_change "$debug/$2: $3" "$4"
}

# try_tunable NAME VALUE...: as a sysctl in any of its layouts, or else in debugfs.
try_tunable() {
  leaf=$1
  shift
  sysctl=$(printf '%s\n' "$facts" |
    sed -nE "s/^  tunable +((kern\.sched\.(ule\.|4bsd\.)?|kernel\.sched_)$leaf=)/\1/p")
  for value; do
    if [ -n "$sysctl" ]; then
      [ "$value" != "${sysctl#*=}" ] || continue
      variants="$variants --variant sysctl:${sysctl%%=*}=$value"
      note_change "${sysctl%%=*}=$value" "${sysctl#*=}"
    elif [ -w "$debug/$leaf" ] && old=$(cat "$debug/$leaf") && [ "$value" != "$old" ]; then
      through_file "$leaf-$value" "$leaf" "$value" "$old"
    fi
  done
}

while read -r line; do
  # shellcheck disable=SC2086 # The name and its values.
  [ -z "$line" ] || try_tunable $line
done <<END
$(echo "$tunables" | tr , '\n')
END
for feature in $features; do
  if grep -sqw "$feature" "$debug/features"; then
    through_file "NO_$feature" features "NO_$feature" "$feature"
  elif grep -sqw "NO_$feature" "$debug/features"; then
    through_file "$feature" features "$feature" "NO_$feature"
  fi
done
if [ -z "$variants" ]; then
  [ -n "$features" ] || die "this kernel has none of $scheduler's balancing tunables"
  die "cannot set anything in $debug. Mount debugfs there, or name its place with
--debugfs. A kernel that is locked down, as under Secure Boot, does not allow it"
fi

as_it_is() {
  sweep -n cpus,cpus+1 --dispatch lockstep --variant default --repeats 10 --no-report "$@"
}
# The unchanged scheduler runs again among them, so that a drift is not taken for a cure.
tuned() { eval "as_it_is $variants \"\$@\""; }

# conclude [gate]
conclude() {
  groups=$(columns scheduler label workload_id wait steps cpus n variant \
    rest rest_low rest_high verdict_vs_ideal verdict baseline stock_verdict stock row step_s) || exit
  printf '%s\n' "$groups" | awk -F '\t' -v gate="${1:+$scheduler}" -f "$here/balancer.awk"
}

printf 'If %s loses, these are set for the whole machine, one at a time, and put\nback after each run:%s\n' \
  "$scheduler" "$changes" >&2
announce "Part 1, $scheduler as it is" as_it_is "$@"
announce "Part 2, with each tunable" tuned "$@"
! given --dry-run || exit 0

as_it_is "$@"
result=0 loses=$(conclude gate)
if [ -n "${opt_anyway:-}$loses" ]; then
  tuned "$@" || result=$?
else
  echo "No tunable was changed; --anyway tries them all the same." >&2
fi
conclude >"$out/balancer.txt"
cat "$out/balancer.txt"
echo "This is saved in $out/balancer.txt, and the whole report in $out/report.txt" >&2
exit "$result"
