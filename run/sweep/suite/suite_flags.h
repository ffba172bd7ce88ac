// --suite, and the user's other flags as its parts get them.
#pragma once

#include "run/base/flags.h"

namespace sweep {

struct SuiteOptions {
  bool wanted = false;
  base::Strings for_every_part;
  base::Strings for_reverbmp;
};

void AddSuiteFlag(base::Flags& flags, SuiteOptions& options);

/// Files a flag that was given for the parts that take it. Throws UsageError if it chooses the
/// work, which is the suite's to choose.
void KeepForSuite(const base::Flag& flag, bool for_reverbmp, SuiteOptions& options);

/// What to say of a flag or a command that chooses the work.
base::UsageError NotForSuite(const std::string& what);

}  // namespace sweep
