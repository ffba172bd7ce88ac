#pragma once

#include <optional>
#include <string>
#include <vector>

#include "run/base/flag_values.h"
#include "run/paste/paste.h"

namespace collect {

enum class Format { kText, kMarkdown, kCsv, kJson };

struct Options {
  std::vector<std::string> paths;  ///< "-" is standard input.
  Format format = Format::kText;
  std::optional<std::string> baseline;
  bool list_runs = false;
  bool show_host = false;
  std::optional<std::string> ministat_folder;
  std::optional<std::string> plot_file;
  paste::Options paste;
};

/// Empty once --help or --version has been answered. Throws base::UsageError.
std::optional<Options> ParseOptions(const base::Strings& arguments);

}  // namespace collect
