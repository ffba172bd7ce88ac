#include "run/paste/labels/labels.h"

#include <fmt/format.h>

#include <functional>
#include <utility>

#include "run/paste/text/excerpt.h"

namespace paste {
namespace {

Failure FailureIn(std::string_view line) {
  const auto says = [&](std::string_view message) { return Contains(line, message); };
  if (says("Command exited with non-zero status") || says("Command terminated by signal") ||
      says("time: command terminated abnormally")) {
    return Failure::kOfNextRecord;
  }
  const bool gave_up = line.starts_with("^C") || says("mpirun noticed that process") ||
                       says("mpirun detected that one or more processes") ||
                       says("make: stopped in ") ||
                       ((says("make: *** ") || says("*** Error code ")) && !says("(ignored)"));
  return gave_up ? Failure::kOfProgram : Failure::kNone;
}

}  // namespace

bool StartsSection(std::string_view line) { return TypedCommand(line) || ParseSchedulerLine(line); }

bool LabelFlow::Notice(const Line& line) {
  const bool continues = ContinuesCommand();
  const Line above = std::exchange(prose_above_, {});
  const std::string command_so_far = std::exchange(command_, {});
  if (!line.text.empty()) {
    captions_.NoteDepth(line.quote_depth);
    tunables_.NoteDepth(line.quote_depth);
  }
  const auto typed = TypedCommand(line.text);
  const auto announced = ParseSchedulerLine(line.text);
  if (!typed && !announced && (kernels_.NoteOutput(line) || tunables_.NoteOutput(line))) {
    return false;
  }
  if (line.text.empty()) {
    lead_in_.clear();
    paragraph_has_command_ = paragraph_has_record_ = paragraph_says_seconds_ = false;
  } else if (const Failure failure = FailureIn(line.text); failure != Failure::kNone) {
    failure_ = std::max(failure_, failure);
  } else if (const auto quoted = After(line.text, "Command being timed:")) {
    // GNU time prints this below the program's output and any failure, which are the same run.
    if (!current_.place.timed) ++current_.place.section;
    const bool timed = current_.place.timed;
    ApplyCommand(ParseCommand(Trim(*quoted, "\"")));
    current_.place.timed = timed;
  } else if (typed && !(command_so_far.ends_with('\\') && *typed == line.text)) {
    NoticeTyped(*typed, line.quote_depth);
  } else if (announced) {
    NoticeScheduler(line, *announced);
  } else if (continues) {
    command_ = command_so_far + " " + line.text;
    ++command_lines_;
    ApplyCommand(ParseCommand(command_));
  } else {
    NoticeCaption(line, above);
    prose_above_ = line;
    NoticeProse(line, false);
    return true;
  }
  return false;
}

void LabelFlow::EndRecord() {
  command_.clear();
  lead_in_.clear();
  paragraph_has_record_ = true;
  prose_above_ = {};
  captions_.NoteRecord();
  tunables_.NoteRecord();
  kernels_.NoteRecord();
  failure_ = Failure::kNone;
}

std::vector<Remark> LabelFlow::TakeDoubts() {
  std::vector<Remark> doubts;
  for (std::optional<Remark>* doubt : {&scheduler_doubt_, &count_doubt_}) {
    if (auto remark = std::exchange(*doubt, std::nullopt)) doubts.push_back(std::move(*remark));
  }
  return doubts;
}

std::string LabelFlow::Changes() const {
  return std::string(Trim(captions_.label() + ' ' + tunables_.label()));
}

void LabelFlow::Doubt(const Line& line, const std::optional<std::string>& reason) {
  if (!reason) return;
  scheduler_doubt_ = {line.number, Severity::kWarning,
                      fmt::format("{} {}", Excerpt(line.text), *reason)};
}

void LabelFlow::NoticeTyped(std::string_view text, int quote_depth) {
  const Command command = ParseCommand(text);
  const std::string& program = command.workload;
  tunables_.NoteCommand(text, quote_depth);
  if (IsAnyOf(program, {"reboot", "shutdown"})) tunables_.NoteReboot();
  kernels_.NoteCommand(program == "uname" ? text : "");
  // People run the first two between a benchmark and its output, and the third repeats it.
  if (!IsAnyOf(program, {"sysctl", "uname", "!!"})) StartCommand(text, command);
  if (program == "!!") ++current_.place.section;
}

void LabelFlow::NoticeScheduler(const Line& line, const SchedulerLine& announced) {
  if (announced.scheduler != current_.scheduler && !current_.scheduler.empty()) {
    captions_.NoteOtherScheduler();
    tunables_.NoteOtherScheduler();
  }
  current_.scheduler = announced.scheduler;
  Place& place = current_.place;
  ++place.section;
  scheduler_doubt_.reset();
  failure_ = Failure::kNone;
  if (!announced.is_heading) return;

  Doubt(line, captions_.NoteHeading(line, announced.scheduler));
  if (IsShort(line.text)) tunables_.NoteCaption(line.text);
  ++place.heading;
  place.heading_n.reset();
  if (place.standing == Standing::kCommanded) place.standing = Standing::kHeaded;
  NoticeProse(line, true);
}

void LabelFlow::StartCommand(std::string_view text, const Command& command) {
  command_ = text;
  command_lines_ = 1;
  ++current_.place.section;
  failure_ = Failure::kNone;
  ApplyCommand(command);
}

void LabelFlow::ApplyCommand(const Command& command) {
  current_.workload = command.workload;
  current_.launch = command.launch;
  current_.call = command.call;
  current_.n = command.n;
  current_.in_seconds = false;
  current_.place.standing = Standing::kCommanded;
  current_.place.timed = command.timed;
  command_lacks_program_ = command.lacks_program;
  paragraph_has_command_ = true;
  paragraph_has_record_ = false;
  count_doubt_.reset();
}

bool LabelFlow::ContinuesCommand() const {
  // Each further line parses the whole command again, so their number must be bounded.
  constexpr int kMostLines = 32;
  return !command_.empty() && command_lines_ < kMostLines &&
         (command_.ends_with('\\') || command_lacks_program_);
}

void LabelFlow::NoticeCaption(const Line& line, const Line& above) {
  const Words names = Names(line.text);
  const bool underlines = line.text.size() > 2 && Trim(line.text, "-=").empty();
  const Line& caption = underlines ? above : line;
  const bool introduces = Trim(line.text, "*_").ends_with(':') || line.text.starts_with("==");
  const bool is_ruled = underlines || (line.text.starts_with("--") && line.text.ends_with("--"));
  // Between a command and its timing, a longer line is the program's own.
  const bool is_output = paragraph_has_command_ && !paragraph_has_record_ && names.size() != 1;
  if ((introduces || is_ruled) && !is_output) {
    const std::string label = captions_.label();
    Doubt(caption, captions_.NoteCaption(caption));
    if (IsShort(caption.text)) tunables_.NoteCaption(caption.text);
    if (captions_.label() != label || !label.empty()) return;
  }
  if (current_.scheduler.empty() || !IsShort(line.text)) return;
  const std::vector<std::string> named = SchedulersIn(line.text);
  const bool names_another = named.size() == 1 && named.front() != current_.scheduler;
  const bool may_be_a_name = names.size() == 1 && !paragraph_has_command_ && introduces &&
                             KnownWorkloads(names).empty() && !line.text.starts_with('-');
  if (names_another || may_be_a_name) {
    Doubt(line, fmt::format("does not set the scheduler, so the runs below count as {}; if they "
                            "should not, add a line 'kern.sched.name: NAME'",
                            current_.scheduler));
  }
}

void LabelFlow::NoticeProse(const Line& line, bool sets_scheduler) {
  // A unit belongs to the tables under its lead-in, and ends where the prose moves on.
  if (!paragraph_says_seconds_) current_.in_seconds = false;
  lead_in_.append(" ").append(line.text);
  if (!line.text.ends_with(':')) return;
  ApplyLeadIn(line, sets_scheduler);
  lead_in_.clear();
}

void LabelFlow::ApplyLeadIn(const Line& line, bool is_heading) {
  const std::string workload = KnownWorkloads(Names(lead_in_));
  Words words = Split(lead_in_);
  for (std::string_view& word : words) word = Trim(word, "`'\"()[]*,.:;");
  const std::vector<int> counts = CountOptions(words, true);
  const bool agree =
      std::adjacent_find(counts.begin(), counts.end(), std::not_equal_to()) == counts.end();
  std::optional<int> n;
  if (!counts.empty() && agree && counts.front() > 0) n = counts.front();
  if (is_heading) current_.place.heading_n = n;

  if (paragraph_has_command_) {
    // Programs print lines that end in a colon too.
    const bool differs =
        (n && n != current_.n) || (!workload.empty() && workload != current_.workload);
    if (differs && paragraph_has_record_) {
      count_doubt_ = {line.number, Severity::kWarning,
                      "the runs below keep the workload and n of the command above; if this line "
                      "should label them, put a blank line before it"};
    }
    return;
  }
  paragraph_says_seconds_ = paragraph_says_seconds_ || Mentions(lead_in_, {"seconds"});
  current_.in_seconds = paragraph_says_seconds_;
  if (workload.empty() && counts.empty()) return;
  if (!workload.empty()) current_.workload = workload;
  current_.call.clear();
  current_.n = n;
  count_doubt_.reset();
  if (!agree) {
    count_doubt_ = {line.number, Severity::kWarning,
                    "this paragraph gives more than one n, so the runs below have none; add "
                    "their command, or give -n"};
  }
}

}  // namespace paste
