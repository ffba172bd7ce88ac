# Puts the collector's verdicts against the ideal into words, for balancer.sh. If "gate" names a
# scheduler, it only prints a line if that one loses as it is.

function percent(ratio) { return sprintf("%.1f", 100 * (ratio - 1)) }

function list(study, heading, wanted,    i, key, verdict, note) {
  for (i = 1; i <= count[study]; i++) {
    key = study SUBSEP variant[study, i]
    verdict = verdicts[key] == "" ? "unclear" : verdicts[key]
    if (verdict == "fair" && slower_than[work[study], variant[study, i], unchanged[work[study]]]) {
      verdict = "levels"
    }
    if (verdict != wanted) continue
    if (heading != "") print heading
    heading = ""
    note = verdict == "loses" && high[key] < low[study, "default"] ? ", less than before" : ""
    printf "  %-38s %s%s\n", name[key], loss[key], (key in aside) ? aside[key] : note
  }
}

# The fields are in the order in which balancer.sh asks for them.
{ this_work = $1 SUBSEP $2 SUBSEP $3 SUBSEP $4 SUBSEP $5 SUBSEP $6 }

# A variant can come level with its own runs at cpus ranks by slowing those down.
# The unchanged scheduler is its baseline or, beside another scheduler, its stock.
$7 == $6 && $13 == "slower" { slower_than[this_work, $8, $14] = 1 }
$7 == $6 && $15 == "slower" { slower_than[this_work, $8, $16] = 1 }
$7 == $6 && $8 == "default" {
  unchanged[this_work] = $17
  if ($18 != "") steps[this_work] = sprintf(", in steps of %.3g s", $18)
}

$9 != "" {
  study = this_work SUBSEP $7
  if (!(study in work)) {
    studies[++study_count] = study
    work[study] = this_work
    title[study] = sprintf("%s%s with %d ranks on %d CPUs%s", $1, $2 == "" ? "" : " " $2, $7, $6,
                           $4 == "spin" ? "" : ", wait " $4)
  }
  key = study SUBSEP $8
  if (key in verdicts) {
    mixed[study] = 1
  } else if ($8 != "default") {
    variant[study, ++count[study]] = $8
  }
  name[key] = $8
  sub(/^sysctl:/, "", name[key])
  verdicts[key] = $12
  low[key] = $10 + 0
  high[key] = $11 + 0
  loss[key] = percent($9) "%" ($10 == "" ? "" : " (" percent($10) " to " percent($11) "%)")
  # This figure leaves out what the tasks themselves cost, which the verdict does not.
  if ($12 == "loses" && low[key] <= 1) aside[key] = ", but loses once the tasks' own cost counts"
  if (gate == $1 && $8 == "default" && $12 == "loses") print "loses"
}

END {
  if (gate != "") exit
  if (study_count == 0) print "No conclusion: that takes good runs at cpus ranks and at more."
  for (s = 1; s <= study_count; s++) {
    study = studies[s]
    printf "%s%s%s:\n", (s > 1 ? "\n" : ""), title[study], steps[work[study]]
    if (!((study, "default") in loss)) {
      print "No conclusion: it has no good runs without a tunable."
      continue
    }
    if (study in mixed) {
      print "No conclusion: the folder holds runs of unlike kernels or settings.\nGive each its own --out or --label."
      continue
    }
    verdict = verdicts[study, "default"]
    print "As it is, it takes " loss[study, "default"] " longer than a fair scheduler" aside[study, "default"] "."
    if (verdict == "loses") {
      list(study, "These remove the loss:", "fair")
      list(study, "These hide it, by making the run with one rank fewer slower:", "levels")
      list(study, "These do not remove it:", "loses")
    } else {
      if (verdict == "fair") print "That is fair: there is no loss to remove."
      else print "It is unclear whether there is a loss to remove; more --repeats may tell."
      list(study, "These are fair:", "fair")
      list(study, "These are fair, but slower with one rank fewer:", "levels")
      list(study, "These lose:", "loses")
    }
    list(study, "These are unclear; more --repeats may settle them:", "unclear")
  }
}
