// The parts of a report, each written in the file of its name.
#pragma once

#include <string>
#include <vector>

#include "run/analysis/analysis.h"
#include "run/report/document.h"
#include "run/report/wording.h"

namespace report {

/// The section's result in a sentence or two.
std::string Finding(const Section& section, const GroupNames& names);

/// Names the group that lost the most, and to what. Empty if no run has a budget.
std::optional<std::string> WorstLosses(const Study& study, const GroupNames& names);

/// Times, ratios, and where the time went.
Document Tables(const Section& section, const GroupNames& names);

/// Reasons to doubt the section's figures.
std::vector<std::string> Warnings(const Section& section, const GroupNames& names);

/// The machine, the software and the work, and how the rows differ in them.
Document Setup(const Analysis& analysis, const Study& study, const GroupNames& names);

Document Compose(const Analysis& analysis);

}  // namespace report
