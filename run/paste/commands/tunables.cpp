#include "run/paste/commands/tunables.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "run/paste/commands/command.h"
#include "run/paste/text/excerpt.h"

namespace paste {
namespace {

// Each change joins them all again, so their number must be bounded.
constexpr std::size_t kMostTunables = 64;

bool IsTunable(std::string_view name) {
  return !name.empty() && IsLetter(name.front()) && name != "kern.sched.name" &&
         (Contains(name, ".") || Contains(name, "slice") || Contains(name, "thresh"));
}

/// As sysctl names it, or else the path without the parts that say nothing. Empty for other files.
std::string TunableAt(std::string_view path) {
  Words parts = Split(path, "/");
  // Writing to the last two does something once, and sets nothing.
  if (!path.starts_with('/') || parts.size() < 3 || !IsAnyOf(parts[0], {"sys", "proc", "debug"}) ||
      IsAnyOf(parts.back(), {"drop_caches", "compact_memory"})) {
    return "";
  }
  if (parts[0] == "proc") {
    return parts[1] == "sys" ? Join(Words(parts.begin() + 2, parts.end()), ".") : "";
  }
  std::erase_if(parts, [](std::string_view part) {
    return IsAnyOf(part, {"sys", "kernel", "debug", "devices", "system", "fs"});
  });
  return Join(parts, "/");
}

struct FileAccess {
  std::string name;   ///< Empty if the statement is no such access.
  std::string value;  ///< Empty if it reads.
};

/// "echo 1 > FILE", "printf 1 | sudo tee FILE", "tee FILE <<< 1" or "cat FILE".
FileAccess ParseFileAccess(std::string_view statement) {
  const Words words = Split(Before(Before(statement, " #"), " >/dev/null"), " \"'>|");
  const auto file = std::ranges::find_if(words, [](auto word) { return !TunableAt(word).empty(); });
  if (file == words.end() || file == words.begin()) return {};
  if (file[-1] == "cat" && file + 1 == words.end()) return {.name = TunableAt(*file)};
  const auto echo = std::find_if(words.begin(), file, [](auto word) {
    return IsAnyOf(word, {"echo", "printf"});
  });
  Words value;
  if (words.end() - file == 3 && file[1] == "<<<") value = {file[2]};
  if (echo != file && (file + 1 == words.end() || file[1] == "/dev/null")) value = {echo + 1, file};
  for (std::string_view& word : value) word = Before(word, "\\n");
  std::erase_if(value, [](auto word) {
    return word.starts_with('%') || IsAnyOf(word, {"", "-n", "-a", "sudo", "doas", "tee"});
  });
  if (value.empty()) return {};
  FileAccess access{TunableAt(*file), Join(value, ",")};
  // One file holds all the features, and a write changes only the one that it names.
  if (access.name.ends_with("features")) {
    access.name.append(" ").append(After(access.value, "NO_").value_or(access.value));
  }
  return access;
}

}  // namespace

bool TouchesTunable(std::string_view statement) { return !ParseFileAccess(statement).name.empty(); }

bool SetsTunable(std::string_view word) {
  const std::string_view name = Before(word, "=");
  return name.size() + 1 < word.size() && IsTunable(name);
}

void Tunables::NoteCommand(std::string_view command, int quote_depth) {
  before_command_ = values_;
  awaited_.clear();
  for (const std::string& step : Statements(command)) {
    const FileAccess access = ParseFileAccess(step);
    if (access.value.empty()) {
      awaited_ = access.name;
    } else {
      Set(access.name, access.value, quote_depth);
    }
    if (!Mentions(step, {"sysctl"})) continue;
    for (const std::string_view word : Split(step, " \"'")) {
      const std::string_view name = Before(word, "=");
      if (SetsTunable(word)) Set(name, word.substr(name.size() + 1), quote_depth);
    }
  }
  Relabel();
}

bool Tunables::NoteOutput(const Line& line) {
  const std::string awaited = std::exchange(awaited_, {});
  const Words words = Split(line.text, " :=");
  if (line.text.starts_with("sysctl: ") || Contains(line.text, "write error: ") ||
      (pending_ && line.text.ends_with(": Permission denied"))) {
    values_ = before_command_;
  } else if (!awaited.empty() && !line.text.empty()) {
    NoteReading(awaited, line.text, line.quote_depth);
  } else if (words.size() == 2 && line.text.starts_with("kern") && Contains(words[0], ".sched") &&
             IsTunable(words[0]) && (Contains(line.text, ": ") || Contains(line.text, " = "))) {
    NoteReading(words[0], words[1], line.quote_depth);
  } else if (words.size() == 4 && words[2] == "->" && IsTunable(words[0])) {
    // An earlier setting is no original, even if its answer was not shown.
    if (const std::string name = BoundedLabel(words[0]); !at_last_record_.contains(name)) {
      originals_.try_emplace(name, BoundedLabel(words[1]));
    }
    Set(words[0], words[3], line.quote_depth);
  } else {
    return false;
  }
  Relabel();
  return true;
}

void Tunables::NoteCaption(std::string_view caption) {
  if (!pending_ && Mentions(caption, {"default", "defaults", "stock"})) values_.clear();
  for (const std::string_view word : Split(caption, " ,;:()")) {
    if (SetsTunable(word)) values_.erase(BoundedLabel(Before(word, "=")));
  }
  Relabel();
}

void Tunables::NoteDepth(int quote_depth) {
  if (!pending_ || quote_depth >= pending_depth_) return;
  values_ = at_last_record_;
  pending_ = false;
  Relabel();
}

void Tunables::NoteRecord() {
  if (values_ != at_last_record_) at_last_record_ = values_;
  pending_ = false;
}

void Tunables::NoteOtherScheduler() {
  if (!pending_) return NoteReboot();
  std::erase_if(values_, [&](const auto& value) {
    const auto old = at_last_record_.find(value.first);
    return old != at_last_record_.end() && old->second == value.second;
  });
  Relabel();
}

void Tunables::NoteReboot() { *this = {}; }

void Tunables::Set(std::string_view name, std::string_view value, int quote_depth) {
  if (values_.size() == kMostTunables) values_.erase(values_.begin());
  values_[BoundedLabel(name)] = DistinctLabel(value);
  pending_ = true;
  pending_depth_ = quote_depth;
}

/// The first value that is read counts as the default, and another one as a setting.
void Tunables::NoteReading(std::string_view name, std::string_view value, int quote_depth) {
  const std::string key = BoundedLabel(name);
  if (values_.contains(key)) {
    // A file may show what was written in another form: "none (voluntary) full".
    if (!Contains(value, values_[key])) Set(name, value, quote_depth);
  } else if (originals_.try_emplace(key, DistinctLabel(value)).first->second != value) {
    Set(name, value, quote_depth);
  }
}

void Tunables::Relabel() {
  std::vector<std::string> settings;
  for (const auto& [name, value] : values_) {
    const auto original = originals_.find(name);
    if (original != originals_.end() && original->second == value) continue;
    settings.push_back(fmt::format("{}={}", Before(name, " "), value));
  }
  label_ = DistinctLabel(Join(settings, " "));
}

}  // namespace paste
