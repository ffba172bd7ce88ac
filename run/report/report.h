#pragma once

#include <filesystem>
#include <ostream>

namespace report {

/// What reverb-collect prints for this folder with no flags. Remarks about single lines go to
/// standard error. Throws std::runtime_error if a line is in error or no run has a timing.
void PrintTextReport(const std::filesystem::path& results_folder, std::ostream& out);

}  // namespace report
