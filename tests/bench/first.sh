#!/bin/sh
# Ten default sweeps, as a newcomer would make them: how long they take, and what they say.
set -eu
# shellcheck source=tests/bench/common.sh
. "$(dirname -- "$0")/common.sh"

for trial in $(seq 10); do
  began=$(date +%s)
  sweep "first-$trial"
  echo $(($(date +%s) - began)) >>seconds
  reverb-collect "first-$trial" --format json | jq -c '.overloads[]
    | {dispatch: .of.dispatch, variant: .of.variant, n: .of.n, rest, verdict}' >>overloads
done
target 'Seconds of the longest sweep' "$(sort -n seconds | tail -n 1)" 'at most' 300
target 'Of 10 sweeps, say that the 100 ms slice loses' \
  "$(jq -s 'map(select(.variant == "slice=100ms" and .verdict == "loses")) | length' overloads)" 'at least' 9
jq -rs 'group_by([.dispatch, .variant, .n])[] | (map(.rest * 1000 | round / 1000) | sort) as $rest
  | "\(.[0].dispatch), \(.[0].variant), n = \(.[0].n): rest \($rest[0]) to \($rest[-1]); "
    + (group_by(.verdict) | map("\(length) \(.[0].verdict)") | join(", "))' overloads
