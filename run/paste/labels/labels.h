// The scheduler, workload and n that flow down a text from its commands, headings and prose.
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "run/paste/commands/command.h"
#include "run/paste/commands/prompt.h"
#include "run/paste/commands/tunables.h"
#include "run/paste/labels/captions.h"
#include "run/paste/labels/kernels.h"
#include "run/paste/labels/scheduler.h"
#include "run/paste/paste.h"
#include "run/paste/text/clean.h"
#include "run/paste/text/prose.h"

namespace paste {

/// Which of a command and a heading stands nearer above a record.
enum class Standing { kBeforeAnyCommand, kCommanded, kHeaded };

/// Where a record stands, for the rules that make one row of one run.
struct Place {
  Standing standing = Standing::kBeforeAnyCommand;
  int section = 0;  ///< Rises at each command and each scheduler line.
  int heading = 0;  ///< Rises at each heading.
  std::optional<int> heading_n;
  bool timed = false;
};

enum class Failure {
  kNone,
  kOfProgram,  ///< make or mpirun gave up, which spoils only a time command around them.
  kOfNextRecord,
};

struct Labels {
  std::string scheduler;
  std::string workload;
  std::string launch;   ///< As in Command.
  std::string call;     ///< Likewise; empty if no command is known.
  std::string comment;  ///< The gist of the one on the command's line.
  std::optional<int> n;
  std::optional<record::Seconds> unit;  ///< Of bare numbers, if the lead-in states it.
  bool saw_other_unit = false;          ///< Than seconds, which are then no default any more.
  int means_line = 0;                   ///< Where the lead-in speaks of a mean of several runs.
  Place place;
};

/// A sentence or a command between runs, after which things may be different.
struct Interruption {
  int line = 0;
  std::string text;  ///< Equal for one that is repeated; empty if it turned out to be a run's.
};

class LabelFlow {
 public:
  const Labels& current() const { return current_; }
  const Kernels& kernels() const { return kernels_; }
  const Captions& captions() const { return captions_; }
  const std::vector<Interruption>& interruptions() const { return interruptions_; }

  /// What makes a row of its own under one scheduler, such as "patched kern.sched.slice=7".
  std::string Changes() const;

  /// Takes the first of `lines` if it is no part of a record. Returns whether it was plain prose.
  bool Notice(Lines lines);

  /// To be called after each record, readable or not.
  void EndRecord(const Line& last);

  /// What the messages since the last record say.
  Failure failure() const { return failure_; }

  /// Reasons to doubt the current labels, each handed out once. They matter only if a run follows.
  std::vector<Remark> TakeDoubts();

 private:
  /// What the line above was.
  enum class Above { kBlank, kRecord, kCommand, kOutput, kSentence, kOther };

  std::optional<std::string_view> CommandIn(const Line& line, Above above) const;
  void NoticeTyped(std::string_view text, const Line& line);
  void NoticeScheduler(const Line& line, const SchedulerLine& announced);
  void ApplyCommand(const Command& command);
  Writing NoticeCaption(Lines lines, Above above);
  void NoticeProse(const Line& line, Writing writing, bool is_heading);
  void DoubtScheduler(const Line& line, std::string_view text);

  Labels current_;
  Captions captions_;
  Tunables tunables_;
  Kernels kernels_;
  std::vector<Interruption> interruptions_;
  Above above_ = Above::kBlank;

  Command command_;
  std::string command_text_;  ///< While further lines may belong to it.
  int lines_since_command_ = 0;
  bool awaits_record_ = false;
  bool awaits_ops_ = false;  ///< The command prints sched_ext's name.
  std::optional<std::size_t>
      unclaimed_;  ///< The command as an interruption, until a run claims it.
  std::optional<std::size_t> variation_;  ///< Its variable as one, while it has only one run.
  bool omits_prompts_ = false;
  std::set<std::string> printed_;  ///< By the command, and so by each pass of a loop.

  std::string lead_in_;
  bool paragraph_has_command_ = false;
  bool paragraph_has_unit_ = false;
  Failure failure_ = Failure::kNone;
  std::optional<Remark> scheduler_doubt_;
  std::optional<Remark> count_doubt_;
};

/// Whether the line is a command or sets the scheduler, so that no record can span it.
bool StartsSection(std::string_view line);

Failure FailureIn(std::string_view line);

}  // namespace paste
