// The tunables that a text shows being set, by sysctl or through a file.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "run/paste/text/clean.h"

namespace paste {

/// Whether the word is such as "kern.sched.slice=7" or "slice=7".
bool SetsTunable(std::string_view word);

/// Whether the statement writes a value to one of the kernel's files, or prints one.
bool TouchesTunable(std::string_view statement);

class Tunables {
 public:
  /// Any typed command, of which sysctl may be one step.
  void NoteCommand(std::string_view command, int quote_depth);
  /// Returns whether the line is an answer: "NAME: 12 -> 7", a value that was read, or an error.
  bool NoteOutput(const Line& line);
  /// Forgets the settings that the caption undoes or spells out itself.
  void NoteCaption(std::string_view caption);
  /// Settings with no runs yet end with their quotation: they were a request.
  void NoteDepth(int quote_depth);
  void NoteRecord();
  /// That takes a reboot, but settings with no runs yet may have come after it.
  void NoteOtherScheduler();
  void NoteReboot();

  /// Such as "kern.sched.slice=7"; empty if all are as they were.
  const std::string& label() const { return label_; }

 private:
  using Values = std::map<std::string, std::string>;

  void Set(std::string_view name, std::string_view value, int quote_depth);
  void NoteReading(std::string_view name, std::string_view value, int quote_depth);
  void Relabel();

  Values values_;
  Values before_command_;
  Values at_last_record_;
  Values originals_;
  std::string awaited_;  ///< The tunable whose file the last command prints.
  bool pending_ = false;
  int pending_depth_ = 0;
  std::string label_;
};

}  // namespace paste
