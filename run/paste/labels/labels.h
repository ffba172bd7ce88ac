// The scheduler, workload and n that flow down a text from its commands, headings and prose.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "run/paste/labels/captions.h"
#include "run/paste/labels/command.h"
#include "run/paste/labels/kernels.h"
#include "run/paste/labels/scheduler.h"
#include "run/paste/labels/tunables.h"
#include "run/paste/paste.h"
#include "run/paste/text/clean.h"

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
  std::string launch;  ///< As in Command.
  std::string call;    ///< Likewise; empty if no command is known.
  std::optional<int> n;
  bool in_seconds = false;  ///< The lead-in says so.
  Place place;
};

class LabelFlow {
 public:
  const Labels& current() const { return current_; }
  const std::string& kernel() const { return kernels_.name(); }

  /// What makes a row of its own under one scheduler, such as "patched kern.sched.slice=7".
  std::string Changes() const;

  /// Takes each line that is no part of a record. Returns whether it was plain prose.
  bool Notice(const Line& line);

  /// To be called after each record, readable or not.
  void EndRecord();

  /// What the messages since the last record say.
  Failure failure() const { return failure_; }

  /// Reasons to doubt the current labels, each handed out once. They matter only if a run follows.
  std::vector<Remark> TakeDoubts();

 private:
  void NoticeTyped(std::string_view text, int quote_depth);
  void NoticeScheduler(const Line& line, const SchedulerLine& announced);
  void StartCommand(std::string_view text, const Command& command);
  void ApplyCommand(const Command& command);
  bool ContinuesCommand() const;
  void NoticeCaption(const Line& line, const Line& above);
  void Doubt(const Line& line, const std::optional<std::string>& reason);
  void NoticeProse(const Line& line, bool sets_scheduler);
  void ApplyLeadIn(const Line& line, bool is_heading);

  Labels current_;
  Captions captions_;
  Tunables tunables_;
  Kernels kernels_;
  Line prose_above_;     ///< The line above, if it was plain prose.
  std::string command_;  ///< While further lines may belong to it.
  int command_lines_ = 0;
  bool command_lacks_program_ = false;
  std::string lead_in_;
  bool paragraph_has_command_ = false;
  bool paragraph_has_record_ = false;
  bool paragraph_says_seconds_ = false;
  Failure failure_ = Failure::kNone;
  std::optional<Remark> scheduler_doubt_;
  std::optional<Remark> count_doubt_;
};

/// Whether the line is a command or sets the scheduler, so that no record can span it.
bool StartsSection(std::string_view line);

}  // namespace paste
