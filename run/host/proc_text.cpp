#include "run/host/proc_text.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "run/base/text.h"

namespace host {

std::optional<std::string> ReadTrimmed(const std::filesystem::path& path) {
  const std::ifstream file(path);
  if (!file) return std::nullopt;
  std::ostringstream text;
  text << file.rdbuf();
  return std::string(base::Trim(text.str()));
}

std::optional<std::string> ValueOf(const std::optional<std::string>& text, std::string_view key) {
  std::istringstream lines(text.value_or(""));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(key)) continue;
    const std::size_t value = line.find_first_not_of(" \t:", key.size());
    if (value != key.size() && value != std::string::npos) return line.substr(value);
  }
  return std::nullopt;
}

std::optional<double> LeadingNumber(const std::optional<std::string>& text) {
  if (!text) return std::nullopt;
  char* end = nullptr;
  const double number = std::strtod(text->c_str(), &end);
  return end == text->c_str() ? std::nullopt : std::optional(number);
}

std::vector<std::string> Words(const std::optional<std::string>& text) {
  return base::SplitCopy(text.value_or(""));
}

std::vector<std::filesystem::path> Entries(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> entries;
  std::error_code gone;
  for (std::filesystem::directory_iterator entry(folder, gone), end; entry != end;
       entry.increment(gone)) {
    entries.push_back(entry->path());
  }
  return entries;
}

}  // namespace host
