// What the readers of all formats share while they work down one text.
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "run/paste/labels/labels.h"
#include "run/paste/paste.h"
#include "run/paste/text/clean.h"
#include "run/paste/text/duration.h"

namespace paste {

enum class Source {
  kTimeCommand,  ///< time(1) or a shell, measuring from outside.
  kProgram,      ///< The measured program's own report.
  kReverbmp,     ///< Likewise, with a workload id that vouches for how it was timed.
  kListing,      ///< A list, a table or an export.
};

/// The output of one run. Several can turn out to be the same run.
struct FoundRun {
  record::Run run;
  Source source = Source::kListing;
  int line = 0;
  int quote_depth = 0;
  Place place;
  std::string launch;    ///< As in Command.
  std::string call;      ///< Likewise; empty if no command is known.
  std::string kernel;    ///< Empty unless the text shows the output of uname.
  bool spoiled = false;  ///< One of its figures could not be read.
  bool dropped = false;
};

struct ReadState {
  const Options& options;
  /// An earlier pass found a figure whose comma can only be a decimal mark.
  bool uses_decimal_comma = false;
  bool saw_decimal_comma = false;
  LabelFlow labels;
  std::deque<FoundRun> records;
  std::vector<Remark> remarks;
  std::vector<int> summary_lines;

  /// A record with the labels that have flowed down to `line`.
  FoundRun Begin(const Line& line, Source source) const;

  /// Keeps the record unless it is spoiled or its wall time is zero.
  void Add(FoundRun record);

  void Say(int line, Severity severity, std::string text);

  /// Spoils the record, and says why unless it is a failed run, whose figures do not matter.
  void Refuse(FoundRun& record, int line, std::string text);
};

/// Sets user and sys and, if there are both, their sum as the CPU time.
void SetCpuParts(record::Run& run, std::optional<Seconds> user, std::optional<Seconds> sys);

/// Gives the record the workload and n of a command that it quotes itself.
void SetCommand(FoundRun& record, const Command& command);

}  // namespace paste
