#include "run/sweep/variants/setting.h"

#include <fmt/format.h>

#include "run/base/text.h"
#include "run/sweep/say.h"

namespace sweep {
namespace {

void RejectWithOutput(record::Run& run, std::string reason, const std::string& output) {
  if (run.status != record::Status::kOk) return;
  if (const base::Words lines = base::Split(base::Trim(output), "\r\n"); !lines.empty()) {
    reason += fmt::format("; its last output: {:.200}", base::ToAscii(lines.back()));
    run.stderr_tail = output;
  }
  Reject(run, record::Status::kInvalid, reason);
}

}  // namespace

SettledAttempt RunUnder(const std::vector<Setting*>& settings, const record::Run& planned,
                        const std::function<Attempt()>& run) {
  SettledAttempt settled{.attempt = {.run = planned}};
  std::vector<Setting*> applied;
  std::optional<std::string> fault;
  const Setting* at_fault = nullptr;
  const auto note = [&](const Setting* setting, const std::optional<std::string>& found) {
    if (fault || !found) return;
    fault = found;
    at_fault = setting;
  };
  const auto restore = [&] {
    for (; !applied.empty(); applied.pop_back()) {
      const auto stuck = applied.back()->Restore();
      note(applied.back(), stuck);
      if (stuck) settled.not_restored = stuck;
    }
  };
  try {
    for (Setting* setting : settings) {
      if (!fault) note(setting, applied.emplace_back(setting)->Apply());
    }
    if (!fault) {
      settled.attempt = run();
      for (Setting* setting : settings) note(setting, setting->Check());
    }
  } catch (const std::exception&) {
    restore();
    if (settled.not_restored) Say(*settled.not_restored);
    throw;
  }
  restore();
  if (fault) RejectWithOutput(settled.attempt.run, *fault, at_fault->Output());
  return settled;
}

}  // namespace sweep
