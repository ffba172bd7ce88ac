#include "run/paste/rules/flags.h"

#include <fmt/format.h>

#include "run/paste/labels/scheduler.h"

namespace paste {
namespace {

bool IsUnstated(const std::string& scheduler) { return scheduler.empty(); }
bool IsUnstated(const std::optional<int>& count) { return !count; }

template <class Field, class Value>
void FillFromFlag(std::string_view flag, const Value& value, Field record::Run::*member,
                  ReadState& state) {
  bool warned = false;
  for (FoundRun& record : state.records) {
    Field& field = record.run.*member;
    if (IsUnstated(field)) field = value;
    if (field == value || warned) continue;
    warned = true;
    state.Say(record.line, Severity::kWarning,
              fmt::format("the text contradicts {} {} and wins; the flag labels only runs that the "
                          "text does not",
                          flag, value));
  }
}

}  // namespace

void ApplyFlags(ReadState& state) {
  const Options& options = state.options;
  if (options.scheduler) {
    FillFromFlag("--scheduler", SchedulerSpelling(*options.scheduler), &record::Run::scheduler,
                 state);
  }
  if (options.n) FillFromFlag("-n", *options.n, &record::Run::n, state);
  if (options.cpus) FillFromFlag("--cpus", *options.cpus, &record::Run::cpus, state);
}

void WarnOfUnnamedRuns(ReadState& state) {
  for (const FoundRun& record : state.records) {
    const record::Run& run = record.run;
    if (!run.scheduler.empty() || run.variant != "default" || !run.label.empty()) continue;
    state.Say(record.line, Severity::kWarning,
              "the text names no scheduler for this run, and such runs are compared with nothing; "
              "give --scheduler, or add a heading like 'ULE:', or 'kern.sched.name: NAME' for a "
              "name that no heading can give");
    return;
  }
}

}  // namespace paste
