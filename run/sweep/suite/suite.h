// reverb-sweep --suite: several sweeps into one results folder, and one report on them.
#pragma once

#include "run/base/flag_values.h"
#include "run/host/kernel.h"
#include "run/sweep/options.h"

namespace sweep {

/// A part that fails is named at the end, and the others still run. Throws on a stop signal, or
/// if no part can run.
base::ExitStatus RunSuite(Options options, host::Kernel& kernel);

}  // namespace sweep
