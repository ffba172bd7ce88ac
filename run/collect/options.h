#pragma once

#include <optional>
#include <string>
#include <vector>

#include "run/analysis/analysis.h"
#include "run/base/flag_values.h"
#include "run/paste/paste.h"

namespace collect {

enum class Format { kText, kMarkdown, kCsv, kJson };

struct Options {
  std::vector<std::string> paths;  ///< "-" is standard input.
  Format format = Format::kText;
  analysis::Request request;
  bool list_runs = false;
  bool show_ranks = false;
  bool plot_placement = false;
  std::optional<double> fail_beyond;  ///< A share, such as 0.05.
  std::optional<std::string> ministat_folder;
  std::optional<std::string> plot_file;
  paste::Options paste;
};

/// Empty once --help or --version has been answered. Throws base::UsageError.
std::optional<Options> ParseOptions(const base::Strings& arguments);

}  // namespace collect
