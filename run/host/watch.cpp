#include "run/host/watch.h"

#include <fmt/format.h>

namespace host {

Watch::Watch(const Kernel& kernel)
    : kernel_(kernel),
      scheduler_(kernel.Scheduler()),
      tunables_(kernel.Tunables()),
      quota_(kernel.CpuQuota()),
      scaling_(kernel.FrequencyScaling()),
      suspended_(kernel.SuspendedTime()),
      suspend_witness_(kernel.SuspendWitness()) {}

std::optional<std::string> Watch::Disturbance() const {
  if (const SchedulerIdentity now = kernel_.Scheduler(); now != scheduler_) {
    if (now.name == scheduler_.name) return "a scheduler was loaded or unloaded during the run";
    return fmt::format("the scheduler changed from {} to {} during the run", scheduler_.name,
                       now.name);
  }
  for (const auto& [name, value] : kernel_.Tunables()) {
    if (const auto old = tunables_.find(name); old != tunables_.end() && old->second != value) {
      return fmt::format("{} changed from {} to {} during the run", name, old->second, value);
    }
  }
  if (const auto now = kernel_.CpuQuota(); now != quota_) {
    const auto in_words = [](std::optional<double> quota) {
      return quota ? fmt::format("{:g} CPUs", *quota) : "none";
    };
    return fmt::format("the CPU quota changed from {} to {} during the run", in_words(quota_),
                       in_words(now));
  }
  if (const auto now = kernel_.FrequencyScaling(); now != scaling_) {
    return fmt::format("frequency scaling changed from {} to {} during the run",
                       scaling_.value_or("none"), now.value_or("none"));
  }
  if (suspend_witness_ && kernel_.SuspendWitness() == suspend_witness_) return std::nullopt;
  // Shorter than any suspend, and longer than we wait for a CPU between reading two clocks.
  constexpr record::Seconds kShortestSuspend(2);
  if (const auto now = kernel_.SuspendedTime();
      now && suspended_ && *now - *suspended_ > kShortestSuspend) {
    return fmt::format("the machine was suspended for {:.0f} s during the run",
                       (*now - *suspended_).count());
  }
  return std::nullopt;
}

}  // namespace host
