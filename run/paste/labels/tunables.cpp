#include "run/paste/labels/tunables.h"

#include <fmt/format.h>

#include "run/paste/text/excerpt.h"

namespace paste {
namespace {

// Each change joins them all again, so their number must be bounded.
constexpr std::size_t kMostTunables = 64;

bool IsTunable(std::string_view name) {
  return !name.empty() && IsLetter(name.front()) && name != "kern.sched.name" &&
         (Contains(name, ".") || Contains(name, "slice") || Contains(name, "thresh"));
}

}  // namespace

bool SetsTunable(std::string_view word) {
  const std::string_view name = Before(word, "=");
  return name.size() + 1 < word.size() && IsTunable(name);
}

void Tunables::NoteCommand(std::string_view command, int quote_depth) {
  before_command_ = values_;
  for (const std::string_view step : Split(command, ";&|")) {
    if (!Mentions(step, {"sysctl"})) continue;
    for (const std::string_view word : Split(step, " \"'")) {
      const std::string_view name = Before(word, "=");
      if (SetsTunable(word)) Set(name, word.substr(name.size() + 1), quote_depth);
    }
  }
  Relabel();
}

bool Tunables::NoteOutput(const Line& line) {
  if (line.text.starts_with("sysctl: ")) {
    values_ = before_command_;
  } else if (const Words words = Split(line.text, " :");
             words.size() == 4 && words[2] == "->" && IsTunable(words[0])) {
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
  values_[BoundedLabel(name)] = BoundedLabel(value);
  pending_ = true;
  pending_depth_ = quote_depth;
}

void Tunables::Relabel() {
  std::vector<std::string> settings;
  for (const auto& [name, value] : values_) {
    const auto original = originals_.find(name);
    if (original != originals_.end() && original->second == value) continue;
    settings.push_back(fmt::format("{}={}", name, value));
  }
  label_ = DistinctLabel(Join(settings, " "));
}

}  // namespace paste
