// Blocks that release 0.1.0 began. Their digests were made from fewer facts than today's.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "run/sweep/plan/plan.h"

namespace sweep {

/// The id of an unfinished block that 0.1.0, given the same call now, would go on with.
std::optional<std::string> UnfinishedBlockOfFirstRelease(const Plan& plan, const Options& options,
                                                         const Machine& machine,
                                                         const std::vector<record::Run>& earlier);

}  // namespace sweep
