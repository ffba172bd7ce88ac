// What the readers of all formats share while they work down one text.
#pragma once

#include <deque>
#include <optional>
#include <stdexcept>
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
  std::string launch;        ///< As in Command.
  std::string call;          ///< Likewise; empty if no command is known.
  std::string kernel;        ///< Empty unless the text shows the output of uname.
  std::string site;          ///< Empty unless a prompt shows a host or a folder.
  std::string titles;        ///< The terms of the captions above it.
  int title_line = 0;        ///< Of the innermost one.
  std::string interruption;  ///< The last one above it, once all runs are known.
  int interruption_line = 0;
  std::string conditions;  ///< A digest, as they were before any runs were kept apart.
  bool is_mean = false;    ///< A comment on its line says so.
  bool spoiled = false;    ///< One of its figures could not be read.
  bool dropped = false;
};

/// Means and spreads, from which the runs cannot be recovered.
struct Summary {
  int line = 0;
  std::string_view what;
  std::string_view instead;  ///< What to send in its place.
  int section = 0;
  bool is_beside_runs = false;  ///< Such as a table's last row, which is no surprise there.
};

/// top(1)'s table, and where it stands.
struct ProcessTable {
  struct Row {
    record::Process process;
    bool competes = false;  ///< It is runnable, or has just used some CPU.
  };
  int line = 0;
  int section = 0;
  std::string scheduler;
  Seconds resolution{};
  std::vector<Row> rows;
};

/// Thrown past a limit of size, with the message.
struct TooLarge : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct ReadState {
  const Options& options;
  /// An earlier pass found a figure whose comma can only be a decimal mark.
  bool uses_decimal_comma = false;
  bool saw_decimal_comma = false;
  int last_means_line = 0;  ///< That has had its warning.
  LabelFlow labels;
  std::deque<FoundRun> records;
  std::vector<Remark> remarks;
  std::vector<Summary> summaries;
  std::vector<ProcessTable> process_tables;

  /// A record with the labels that have flowed down to `line`.
  FoundRun Begin(const Line& line, Source source) const;

  /// Keeps the record unless it is spoiled or its wall time is zero.
  void Add(FoundRun record);

  void Say(int line, Severity severity, std::string text);

  /// The line holds a mean or the like, and no run.
  void NoteMeans(int line);

  /// Spoils the record, and says why unless it is a failed run, whose figures do not matter.
  void Refuse(FoundRun& record, int line, std::string text);
};

/// Sets user and sys and, if there are both, their sum as the CPU time.
void SetCpuParts(record::Run& run, std::optional<Seconds> user, std::optional<Seconds> sys);

/// Adds to the titles something that the text says of this record alone.
void AddTitle(FoundRun& record, std::string_view gist);

/// Names the workload after the tool that printed the record. If the command is not that tool's,
/// `settings` take its place: what the tool says of its work, as terms.
void SetTool(FoundRun& record, std::string_view program, std::string_view settings);

/// Gives the record the workload and n of a command that it quotes itself.
void SetCommand(FoundRun& record, const Command& command);

}  // namespace paste
