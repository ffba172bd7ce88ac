// What a sweep shows of its results: a first table early, and the report at its end.
#pragma once

#include <string>

#include "run/sweep/results_folder.h"

namespace sweep {

void PrintProvisionalTimes(const ResultsFolder& results);

/// Saves the report in the folder. Unless it is `quiet`, it also prints it, and then leaves the
/// finding and `next_steps` on the screen. Throws if the report is incomplete or cannot be written.
void DeliverReport(const ResultsFolder& results, const std::string& next_steps, bool quiet);

}  // namespace sweep
