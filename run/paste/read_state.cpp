#include "run/paste/read_state.h"

#include <fmt/format.h>

#include <utility>

#include "run/paste/text/prose.h"

namespace paste {

FoundRun ReadState::Begin(const Line& line, Source source) const {
  const Labels& flowed = labels.current();
  FoundRun record{.source = source,
                  .line = line.number,
                  .quote_depth = line.quote_depth,
                  .place = flowed.place,
                  .launch = flowed.launch,
                  .call = flowed.call,
                  .kernel = labels.kernels().name(),
                  .site = labels.kernels().site(),
                  .titles = labels.captions().Joined(false),
                  .title_line = labels.captions().Last().line};
  // As in "real 14.69 (mean of 5)".
  constexpr std::size_t kLongestComment = 64;
  const std::string_view tail = std::string_view(line.raw).substr(
      std::max(line.raw.size(), kLongestComment) - kLongestComment);
  const std::string_view comment = tail.substr(std::min(tail.find_first_of("(#<"), tail.size()));
  record.is_mean =
      NamesAStatistic(comment) && (source != Source::kListing || comment.starts_with('#'));
  AddTitle(record, flowed.comment);
  if (const std::string gist = Gist(Before(comment, "<-"), flowed.scheduler);
      !Contains(gist, "=") && (NamesAChange(gist) || IsKernelRelease(gist))) {
    AddTitle(record, gist);
  }
  record.run.scheduler = flowed.scheduler;
  record.run.workload.name = flowed.workload;
  record.run.n = flowed.n;
  record.run.label = labels.Changes();
  if ((labels.failure() == Failure::kOfNextRecord && source != Source::kListing) ||
      (labels.failure() == Failure::kOfProgram && source == Source::kTimeCommand)) {
    record.run.status = record::Status::kFailed;
  }
  return record;
}

void ReadState::Add(FoundRun record) {
  if (!record.spoiled && record.run.wall == Seconds(0)) {
    Refuse(record, record.line, "the wall time is zero; time a longer run, or remove this one");
  }
  if (record.spoiled && record.run.status == record::Status::kOk) return;
  if (records.size() == kMostRuns) {
    throw TooLarge(fmt::format("the text has more than {} runs; split it into files", kMostRuns));
  }
  if (record.is_mean) return NoteMeans(record.line);
  if (const auto title = labels.captions().Last();
      title.is_marked && NamesAStatistic(title.gist) && record.source != Source::kReverbmp) {
    if (summaries.empty() || summaries.back().line != title.line) {
      summaries.push_back(
          {title.line, "what stands under this title", "the single runs", record.place.section});
    }
    if (summaries.back().section == record.place.section) return;
  }
  if (const int line = labels.current().means_line;
      record.source == Source::kListing && line > last_means_line) {
    last_means_line = line;
    Say(line, Severity::kWarning,
        "this speaks of a mean or the like, but each figure below counts as one run; if they sum "
        "up several, give the single runs");
  }
  if (record.source != Source::kReverbmp) {
    for (Remark& doubt : labels.TakeDoubts()) remarks.push_back(std::move(doubt));
  }
  records.push_back(std::move(record));
}

void ReadState::Say(int line, Severity severity, std::string text) {
  remarks.push_back({line, severity, std::move(text)});
}

void ReadState::NoteMeans(int line) {
  summaries.push_back(
      {.line = line, .what = "this line", .instead = "the single runs", .is_beside_runs = true});
}

void ReadState::Refuse(FoundRun& record, int line, std::string text) {
  if (!record.spoiled && record.run.status == record::Status::kOk) {
    Say(line, Severity::kUnreadable, std::move(text));
  }
  record.spoiled = true;
}

void SetCpuParts(record::Run& run, std::optional<Seconds> user, std::optional<Seconds> sys) {
  run.user = user;
  run.sys = sys;
  if (user && sys) run.cpu = run.total_cpu = *user + *sys;
}

void AddTitle(FoundRun& record, std::string_view gist) {
  if (gist.empty()) return;
  record.titles = DistinctLabel(Join(Words{record.titles, gist}, kTermSeparator));
  record.title_line = record.line;
}

void SetTool(FoundRun& record, std::string_view program, std::string_view settings) {
  if (record.run.workload.name != program || record.call.empty()) {
    record.call = DistinctLabel(settings);
    record.run.n.reset();
  }
  record.run.workload.name = program;
}

void SetCommand(FoundRun& record, const Command& command) {
  record.run.workload.name = command.workload;
  record.run.n = command.n;
  record.launch = command.launch;
  record.call = command.call;
}

}  // namespace paste
