#include "run/sweep/suite/suite_flags.h"

#include "run/base/text.h"

namespace sweep {

void AddSuiteFlag(base::Flags& flags, SuiteOptions& options) {
  flags
      .Switch("--suite", options.wanted,
              "Both scenarios, a build, sysbench, ffmpeg and I/O, in one report: about an hour, "
              "or less with --seconds [30]")
      .Common();
}

void KeepForSuite(const base::Flag& flag, bool for_reverbmp, SuiteOptions& options) {
  if (base::IsAnyOf(flag.name, {"--dispatch", "--preset", "--input", "--pings", "--steps",
                                "--step-seconds"})) {
    throw NotForSuite(flag.name);
  }
  // These concern the suite as a whole.
  if (base::IsAnyOf(flag.name, {"--suite", "--seconds", "--dry-run", "--no-report", "--out"}))
    return;
  base::Strings& words = for_reverbmp ? options.for_reverbmp : options.for_every_part;
  for (const std::string& value : flag.given) {
    words.push_back(flag.name);
    if (!flag.type.empty()) words.push_back(value);
  }
}

base::UsageError NotForSuite(const std::string& what) {
  return base::UsageError("--suite has its own workloads, so it cannot take " + what +
                          "; to add one to its report, sweep it with the same --out");
}

}  // namespace sweep
