#include "run/paste/read_state.h"

#include <utility>

namespace paste {

FoundRun ReadState::Begin(const Line& line, Source source) const {
  const Labels& flowed = labels.current();
  FoundRun record{.source = source,
                  .line = line.number,
                  .quote_depth = line.quote_depth,
                  .place = flowed.place,
                  .launch = flowed.launch,
                  .call = flowed.call,
                  .kernel = labels.kernel()};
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
  if (record.source != Source::kReverbmp) {
    for (Remark& doubt : labels.TakeDoubts()) remarks.push_back(std::move(doubt));
  }
  records.push_back(std::move(record));
}

void ReadState::Say(int line, Severity severity, std::string text) {
  remarks.push_back({line, severity, std::move(text)});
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

void SetCommand(FoundRun& record, const Command& command) {
  record.run.workload.name = command.workload;
  record.run.n = command.n;
  record.launch = command.launch;
  record.call = command.call;
}

}  // namespace paste
