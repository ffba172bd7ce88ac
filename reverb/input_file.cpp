#include "reverb/input_file.h"

#include <fmt/format.h>

#include <cstring>
#include <fstream>
#include <map>
#include <sstream>

#include "run/base/text.h"

namespace reverb {
namespace {

[[noreturn]] void RefuseFile(const std::string& where, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", where, cause), InputError::Source::kFile);
}

}  // namespace

std::vector<ContentLine> ContentLines(std::string_view text, const std::string& name) {
  if (text.find('\0') != std::string_view::npos) {
    RefuseFile(name, "this is a binary or UTF-16 file; save it as plain UTF-8 text");
  }
  std::string clean(text);
  clean = base::Replaced(clean, "\xEF\xBB\xBF", "");
  clean = base::Replaced(clean, "\xC2\xA0", " ");
  clean = base::Replaced(clean, "\r\n", "\n");
  clean = base::Replaced(clean, "\r", "\n");

  std::vector<ContentLine> content;
  std::istringstream lines(clean);
  int number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    line = std::string(base::Trim(line.substr(0, line.find('#'))));
    if (!line.empty()) content.push_back({number, line});
  }
  return content;
}

std::vector<Setting> ParseSettings(std::string_view text, const std::string& name) {
  std::vector<Setting> settings;
  std::map<std::string, int> first_lines;
  for (const auto& [number, line] : ContentLines(text, name)) {
    const std::string where = fmt::format("{}:{}", name, number);
    const std::size_t equals = line.find('=');
    if (equals == std::string::npos) {
      RefuseFile(where, fmt::format("cannot read '{:.40}'; write 'key = value', or start a "
                                    "comment with #",
                                    line));
    }
    const std::string key = base::Lower(std::string(base::Trim(line.substr(0, equals))));
    if (const auto [first, is_new] = first_lines.emplace(key, number); !is_new) {
      RefuseFile(where,
                 fmt::format("{:.40} is already set on line {}; keep one", key, first->second));
    }
    settings.push_back({key, std::string(base::Trim(line.substr(equals + 1))), where});
  }
  return settings;
}

std::string ReadSmallFile(const std::filesystem::path& path) {
  // libc++ would read a folder as an empty file.
  if (std::error_code opening_will_tell; is_directory(path, opening_will_tell)) {
    RefuseFile(path, "cannot read a folder; name a file");
  }
  std::ifstream file(path, std::ios::binary);
  std::string text(kMaxInputBytes + 1, '\0');
  file.read(text.data(), static_cast<std::streamsize>(text.size()));
  if (!file.is_open() || file.bad()) {
    RefuseFile(path, fmt::format("cannot read this file: {}", std::strerror(errno)));
  }
  text.resize(file.gcount());
  if (text.size() > kMaxInputBytes) RefuseFile(path, "the file is over the limit of 1 MiB");
  return text;
}

}  // namespace reverb
