#include "run/paste/labels/labels.h"

#include <fmt/format.h>

#include <functional>
#include <utility>

namespace paste {

Failure FailureIn(std::string_view line) {
  const auto says = [&](std::string_view message) { return Contains(line, message); };
  if (says("Command exited with non-zero status") || says("Command terminated by signal") ||
      says("time: command terminated abnormally")) {
    return Failure::kOfNextRecord;
  }
  const bool shell_says =
      IsAnyOf(Before(line, " ("), {"Killed", "Terminated", "Aborted", "Segmentation fault"}) ||
      (Before(line, ": ").ends_with("sh") && says(": command not found") && !says(": line "));
  const bool gave_up = shell_says || line.starts_with("^C") || says("ninja: build stopped") ||
                       says("mpirun noticed that process") ||
                       says("mpirun detected that one or more processes") ||
                       says("make: stopped in ") ||
                       ((says("make: *** ") || says("*** Error code ")) && !says("(ignored)"));
  return gave_up ? Failure::kOfProgram : Failure::kNone;
}

bool StartsSection(std::string_view line) { return TypedCommand(line) || ParseSchedulerLine(line); }

bool LabelFlow::Notice(Lines lines) {
  // Each further line parses the whole command again, so their number must be bounded.
  constexpr int kMostCommandLines = 32;
  const Line& line = lines[0];
  const Above above = std::exchange(above_, Above::kOutput);
  const std::string so_far = std::exchange(command_text_, {});
  const bool continues = ++lines_since_command_ < kMostCommandLines && !so_far.empty() &&
                         (so_far.ends_with('\\') || command_.lacks_program);
  if (!line.text.empty()) {
    captions_.NoteDepth(line.quote_depth);
    tunables_.NoteDepth(line.quote_depth);
  }
  const auto typed = continues ? TypedCommand(line.text) : CommandIn(line, above);
  auto announced = ParseSchedulerLine(line.text);
  if (std::exchange(awaits_ops_, false) && !typed && Split(line.text).size() == 1) {
    announced = {.scheduler = ExtSchedulerName(line.text)};
  }
  if (!typed && !announced && (kernels_.NoteOutput(line) || tunables_.NoteOutput(line))) {
    above_ = Above::kOther;
  } else if (line.text.empty()) {
    lead_in_.clear();
    paragraph_has_command_ = paragraph_has_unit_ = false;
    above_ = Above::kBlank;
  } else if (const Failure failure = FailureIn(line.text); failure != Failure::kNone) {
    failure_ = std::max(failure_, failure);
  } else if (const auto quoted = After(line.text, "Command being timed:")) {
    // GNU time prints this below the program's output and any failure, which are the same run.
    if (!current_.place.timed) ++current_.place.section;
    const bool timed = current_.place.timed;
    ApplyCommand(ParseCommand(Trim(*quoted, "\"")));
    current_.place.timed = timed;
  } else if (typed && !(so_far.ends_with('\\') && *typed == line.text)) {
    NoticeTyped(*typed, line);
  } else if (announced) {
    NoticeScheduler(line, *announced);
  } else if (continues) {
    command_text_ = so_far + " " + line.text;
    ApplyCommand(ParseCommand(command_text_));
  } else {
    const Writing writing = NoticeCaption(lines, above);
    if (writing == Writing::kNone && awaits_record_) printed_.insert(line.text);
    NoticeProse(line, writing, false);
    return true;
  }
  return false;
}

void LabelFlow::EndRecord(const Line& last) {
  if (const auto own = std::exchange(unclaimed_, {})) interruptions_[*own].text.clear();
  variation_.reset();
  if (command_.varies) {
    if (awaits_record_ && !command_.loops) variation_ = interruptions_.size();
    interruptions_.push_back({last.number + 1, std::to_string(last.number)});
  }
  current_.means_line = 0;
  command_text_.clear();
  lead_in_.clear();
  awaits_record_ = false;
  above_ = Above::kRecord;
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
  return std::string(Trim(captions_.Joined(true) + ' ' + tunables_.label()));
}

std::optional<std::string_view> LabelFlow::CommandIn(const Line& line, Above above) const {
  if (const auto typed = TypedCommand(line.text)) return typed;
  const bool is_due = omits_prompts_ && !awaits_record_ && !command_.loops &&
                      (above == Above::kRecord || above == Above::kBlank);
  const auto bare = BareCommand(line.text, is_due && !Gist(line.text, "").empty());
  if (!bare || printed_.contains(line.text)) return std::nullopt;
  // A build echoes the commands that it runs.
  const bool is_running = awaits_record_ && (command_.timed || Contains(command_.call, "make"));
  const bool may_be_echoed = is_running && (command_.timed || above != Above::kBlank);
  return may_be_echoed && !bare->starts_with("time ") ? std::nullopt : bare;
}

void LabelFlow::NoticeTyped(std::string_view text, const Line& line) {
  const Command command = ParseCommand(text);
  const std::string& program = command.workload;
  tunables_.NoteCommand(text, line.quote_depth);
  if (IsAnyOf(program, {"reboot", "shutdown"})) tunables_.NoteReboot();
  kernels_.NoteCommand(program == "uname" ? text : "");
  awaits_ops_ = text.ends_with("sched_ext/root/ops");
  above_ = Above::kCommand;
  omits_prompts_ = text == line.text && !command.launched;
  // Outside a loop, only another command can change a variable.
  if (const auto last = std::exchange(variation_, {})) interruptions_[*last].text.clear();
  if (program.starts_with("scx")) DoubtScheduler(line, text);
  if (program == "!!" || !command.is_aside) ++current_.place.section;
  if (command.is_aside) return;

  for (const std::string& errand : command.errands) interruptions_.push_back({line.number, errand});
  unclaimed_.reset();
  if (!command.timed && !command.launched) {
    unclaimed_ = interruptions_.size();
    interruptions_.push_back({line.number, DistinctLabel(text)});
  }
  kernels_.NotePrompt(Before(line.text, text), line.number);
  current_.comment = Gist(text.substr(Before(text, " # ").size()), current_.scheduler);
  command_text_ = text;
  lines_since_command_ = 0;
  printed_.clear();
  failure_ = Failure::kNone;
  ApplyCommand(command);
}

void LabelFlow::NoticeScheduler(const Line& line, const SchedulerLine& announced) {
  const bool is_other = announced.scheduler != current_.scheduler;
  if (is_other && !current_.scheduler.empty()) tunables_.NoteOtherScheduler();
  // That command has done what the line now says.
  if (const auto last = std::exchange(unclaimed_, {}); last && is_other) {
    std::string& text = interruptions_[*last].text;
    if (Mentions(text, {"reboot"}) || !SchedulersIn(text).empty()) text.clear();
  } else {
    unclaimed_ = last;
  }
  current_.scheduler = announced.scheduler;
  Place& place = current_.place;
  ++place.section;
  scheduler_doubt_.reset();
  failure_ = Failure::kNone;
  above_ = Above::kBlank;
  if (!announced.is_heading && !is_other) return;

  const bool is_title = announced.is_heading && IsShort(line.text);
  const std::string_view text = After(line.text, "Scheduler:").value_or(line.text);
  const std::string gist = announced.is_heading ? Gist(text, announced.scheduler) : "";
  const bool ends_titles = captions_.Add(
      {.gist = is_title ? gist : "", .line = line.number, .is_heading = true, .is_marked = true});
  if (!is_title && !gist.empty()) interruptions_.push_back({line.number, gist});
  if (!is_title && NamesAChange(gist)) {
    scheduler_doubt_ = {
        line.number, Severity::kWarning,
        "this heading is too long to be a label; if the runs below are of a changed "
        "scheduler, add a short line such as 'Patched:'"};
  }
  if (ends_titles) interruptions_.push_back({line.number, "heading"});
  if (!announced.is_heading) return;
  if (is_title) tunables_.NoteCaption(line.text);
  ++place.heading;
  place.heading_n.reset();
  if (place.standing == Standing::kCommanded) place.standing = Standing::kHeaded;
  command_.varies = command_.loops = false;
  NoticeProse(line, is_title ? Writing::kMarkedTitle : Writing::kSentence, true);
}

void LabelFlow::ApplyCommand(const Command& command) {
  command_ = command;
  current_.workload = command.workload;
  current_.launch = command.launch;
  current_.call = command.call;
  current_.n = command.n;
  current_.unit.reset();
  current_.means_line = 0;
  current_.place.standing = Standing::kCommanded;
  current_.place.timed = command.timed;
  awaits_record_ = paragraph_has_command_ = true;
  above_ = Above::kCommand;
  count_doubt_.reset();
}

/// Returns what the line is; a sentence that gives only a workload or n counts as a title.
Writing LabelFlow::NoticeCaption(Lines lines, Above above) {
  constexpr int kMostAnswerLines = 3;
  const Line& line = lines[0];
  const Position position{.is_set_off = above == Above::kBlank,
                          .is_first = above == Above::kBlank || above == Above::kRecord,
                          .continues_sentence = above == Above::kSentence,
                          .follows_command = above == Above::kCommand,
                          .is_output = above == Above::kCommand || above == Above::kOutput,
                          .awaits_record = awaits_record_ || command_.loops,
                          .precedes_command = lines.size() > 1 && TypedCommand(lines[1].text)};
  if (!position.is_output) above_ = Above::kOther;
  if (IsRule(line.text) || line.text.starts_with("```")) {
    above_ = position.is_output ? Above::kOutput : Above::kBlank;
    return Writing::kNone;
  }
  // The same question can get another answer: git describe.
  if (unclaimed_ && position.is_output && lines_since_command_ <= kMostAnswerLines &&
      !HasTimeOfDay(line.text)) {
    interruptions_[*unclaimed_].text += line.text;
  }
  const Writing writing = WritingOf(lines, position);
  const bool is_printed = (command_.loops || !position.is_set_off) && printed_.contains(line.text);
  if (writing == Writing::kNone || is_printed) return Writing::kNone;
  std::string gist = Gist(line.text, current_.scheduler);
  if (gist.empty()) return Writing::kTitle;
  if (writing == Writing::kSentence) {
    if (!Contains(".:!?", line.text.substr(line.text.size() - 1))) above_ = Above::kSentence;
    interruptions_.push_back({line.number, std::move(gist)});
  } else {
    if (writing == Writing::kMarkedTitle) tunables_.NoteCaption(line.text);
    captions_.Add({.gist = std::move(gist),
                   .line = line.number,
                   .quote_depth = line.quote_depth,
                   .is_marked = writing == Writing::kMarkedTitle});
  }
  if (IsShort(line.text)) DoubtScheduler(line, line.text);
  return writing;
}

void LabelFlow::DoubtScheduler(const Line& line, std::string_view text) {
  const Strings named = SchedulersIn(text);
  if (named.size() == 1 && !IsAnyOf(current_.scheduler, {"", named[0]})) {
    scheduler_doubt_ = {line.number, Severity::kWarning,
                        fmt::format("{} is no heading, so the runs below count as {}; if they "
                                    "should not, add a line '{}:'",
                                    Excerpt(text), current_.scheduler, named[0])};
  }
}

void LabelFlow::NoticeProse(const Line& line, Writing writing, bool is_heading) {
  // A unit belongs to the tables under its lead-in, and ends where the prose moves on.
  if (!paragraph_has_unit_) current_.unit.reset();
  if (paragraph_has_command_) lead_in_.clear();
  lead_in_.append(" ").append(line.text);
  if (writing != Writing::kNone && NamesAStatistic(line.text) &&
      Mentions(line.text, {"of", "over"})) {
    current_.means_line = line.number;
  }
  const bool is_title = writing == Writing::kTitle || writing == Writing::kMarkedTitle;
  if (!line.text.ends_with(':') && (!is_title || awaits_record_)) return;
  const std::string lead_in = std::exchange(lead_in_, {});
  const std::string workload = KnownWorkloads(Names(lead_in));
  Words words = Split(lead_in);
  for (std::string_view& word : words) word = Trim(word, "`'\"()[]*,.:;");
  const std::vector<int> counts = CountOptions(words, true);
  const bool agree =
      std::adjacent_find(counts.begin(), counts.end(), std::not_equal_to()) == counts.end();
  std::optional<int> n;
  if (!counts.empty() && agree && counts.front() > 0) n = counts.front();
  if (is_heading) current_.place.heading_n = n;

  // Programs print lines that end in a colon too.
  if (paragraph_has_command_ && (awaits_record_ || printed_.contains(line.text))) return;
  if (const auto unit = UnitOfFigures(lead_in)) {
    current_.unit = unit;
    current_.saw_other_unit = current_.saw_other_unit || unit != record::Seconds(1);
    paragraph_has_unit_ = true;
  }
  const bool restates = workload == current_.workload && !line.text.ends_with(':');
  if (counts.empty() && (workload.empty() || restates)) return;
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
