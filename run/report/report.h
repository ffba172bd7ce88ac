// The text report of a results folder, for the sweep to print and save.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace report {

struct FolderReport {
  std::string whole;    ///< What reverb-collect prints for the folder with no flags.
  std::string finding;  ///< Its opening: the finding of each workload, or the overview of many.
  std::string times;    ///< Its first table of each workload.
  std::optional<std::string> fault;  ///< Set if a line is in error or no run has a timing.
};

/// Remarks about single lines go to standard error.
FolderReport ReportOn(const std::filesystem::path& results_folder);

}  // namespace report
