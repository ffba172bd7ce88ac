#include "run/host/freebsd_kernel.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include "run/base/number.h"
#include "run/base/text.h"
#include "run/host/proc_text.h"

namespace host {
namespace {

constexpr std::string_view kSched = "kern.sched.";

// The layouts of <sys/time.h> and <sys/resource.h> on 64-bit FreeBSD, the only kind with Open MPI.
struct ClockInfo {
  std::int32_t hz, tick, spare, stathz, profhz;
};
struct CpuStates {
  std::int64_t user, nice, system, interrupt, idle;
};
struct BootTime {
  std::int64_t seconds, microseconds;
};

template <class T>
std::vector<T> Unpack(const std::optional<Sysctl>& sysctl) {
  std::vector<T> values(sysctl ? sysctl->bytes.size() / sizeof(T) : 0);
  if (!values.empty()) std::memcpy(values.data(), sysctl->bytes.data(), values.size() * sizeof(T));
  return values;
}

template <class Number>
std::optional<std::string> Pack(const std::string& text) {
  const auto number = base::ParseNumber<Number>(text);
  if (!number) return std::nullopt;
  return std::string(reinterpret_cast<const char*>(&*number), sizeof(Number));
}

/// Calls `action` with a zero of the sysctl's integer type; empty if it has none.
std::optional<std::string> WithIntegerType(const Sysctl& sysctl, auto action) {
  if (sysctl.type == Sysctl::Type::kOpaque) return std::nullopt;
  const bool is_signed = sysctl.type == Sysctl::Type::kSigned;
  switch (sysctl.bytes.size()) {
    case 1:
      return is_signed ? action(std::int8_t{}) : action(std::uint8_t{});
    case 2:
      return is_signed ? action(std::int16_t{}) : action(std::uint16_t{});
    case 4:
      return is_signed ? action(std::int32_t{}) : action(std::uint32_t{});
    case 8:
      return is_signed ? action(std::int64_t{}) : action(std::uint64_t{});
    default:
      return std::nullopt;
  }
}

}  // namespace

std::optional<std::string> FreeBsdKernel::ReadSysctl(const std::string& name) const {
  const auto sysctl = system_.Read(name);
  if (!sysctl) return std::nullopt;
  if (sysctl->type == Sysctl::Type::kText) {
    return std::string(base::Trim(sysctl->bytes.substr(0, sysctl->bytes.find('\0'))));
  }
  return WithIntegerType(
      *sysctl, [&](auto zero) { return std::to_string(Unpack<decltype(zero)>(sysctl).front()); });
}

void FreeBsdKernel::WriteSysctl(const std::string& name, const std::string& value) {
  const Sysctl sysctl = system_.Read(name).value_or(Sysctl{});
  const auto bytes =
      sysctl.type == Sysctl::Type::kText
          ? value
          : WithIntegerType(sysctl, [&](auto zero) { return Pack<decltype(zero)>(value); });
  const std::error_code error =
      bytes ? system_.Write(name, *bytes) : std::make_error_code(std::errc::invalid_argument);
  if (error) {
    throw std::runtime_error(fmt::format("cannot set {} to {}: {}", name, value, error.message()));
  }
}

std::optional<std::int64_t> FreeBsdKernel::Integer(const std::string& name) const {
  const auto number = LeadingNumber(ReadSysctl(name));
  return number ? std::optional(static_cast<std::int64_t>(*number)) : std::nullopt;
}

SchedulerIdentity FreeBsdKernel::Scheduler() const {
  // Never the name in loader.conf: a misspelt one silently boots another scheduler.
  return {.name = ReadSysctl("kern.sched.name").value_or("unknown")};
}

/// A kernel with several schedulers has a subtree for each, and the idle one's are placeholders.
std::string FreeBsdKernel::TunablePrefix() const {
  if (!system_.Read("kern.sched.available")) return std::string(kSched);
  return fmt::format("{}{}.", kSched, base::Lower(Scheduler().name));
}

std::map<std::string, std::string> FreeBsdKernel::Tunables() const {
  const std::string prefix = TunablePrefix();
  std::map<std::string, std::string> tunables;
  for (const std::string& name : system_.Leaves(prefix.substr(0, prefix.size() - 1))) {
    // SCHED_STATS counters are writable too, so that they can be reset.
    if (name.starts_with("kern.sched.stats.")) continue;
    if (!system_.Read(name).value_or(Sysctl{}).writable) continue;
    if (const auto value = ReadSysctl(name)) tunables[name] = *value;
  }
  return tunables;
}

std::vector<std::string> FreeBsdKernel::DebugOptions() const {
  std::vector<std::string> options;
  if (system_.Read("kern.features.invariants")) options.emplace_back("INVARIANTS");
  if (const auto watch = Integer("debug.witness.watch")) {
    options.push_back(*watch > 0 ? "WITNESS" : fmt::format("WITNESS(watch={})", *watch));
  }
  if (system_.MallocIsDebug()) options.emplace_back("MALLOC_DEBUG");
  if (const char* malloc_options = std::getenv("MALLOC_CONF")) {
    options.push_back(fmt::format("MALLOC_CONF={}", malloc_options));
  }
  return options;
}

record::Host FreeBsdKernel::Facts() const {
  // The second line of kern.version names the user and host that built the kernel.
  const std::string version = ReadSysctl("kern.version").value_or("");
  record::Host host{.os = "FreeBSD",
                    .release = ReadSysctl("kern.osrelease").value_or(""),
                    .kernel = fmt::format("{} {}", ReadSysctl("kern.ident").value_or("unknown"),
                                          version.substr(0, version.find('\n'))),
                    .cpu_model = ReadSysctl("hw.model"),
                    .memory_bytes = Integer("hw.physmem"),
                    .available_schedulers = {Scheduler().name},
                    .debug_options = DebugOptions()};
  if (auto available = ReadSysctl("kern.sched.available")) {
    std::ranges::replace(*available, ',', ' ');
    host.available_schedulers = Words(available);
  }
  if (const auto guest = ReadSysctl("kern.vm_guest"); guest != "none") host.virtual_machine = guest;
  // FreeBSD counts no stolen time, so it stays in the clock of whichever thread was running.
  if (host.virtual_machine) host.steal_accounted = false;
  if (const auto id = Unpack<std::uint8_t>(system_.Read("kern.boot_id")); !id.empty()) {
    host.boot_id = fmt::format("{:02x}", fmt::join(id, ""));
  } else if (const auto boot = Unpack<BootTime>(system_.Read("kern.boottime")); !boot.empty()) {
    host.boot_id = fmt::format("boottime-{}", boot.front().seconds);
  }
  host.frequency_scaling = FrequencyScaling();
  return host;
}

std::optional<std::string> FreeBsdKernel::FrequencyScaling() const {
  if (system_.ProcessRuns("powerd") || system_.ProcessRuns("powerd++")) return "powerd";
  const auto preference = Integer("dev.hwpstate_intel.0.epp");
  if (!preference) return std::nullopt;
  return *preference == 0 ? "performance" : fmt::format("hwpstate_intel epp={}", *preference);
}

std::optional<CpuTimes> FreeBsdKernel::Ticks(const CpuSet& cpus) const {
  const auto clock = Unpack<ClockInfo>(system_.Read("kern.clockrate"));
  const auto states = Unpack<CpuStates>(system_.Read("kern.cp_times"));
  if (clock.empty() || clock.front().stathz <= 0 || (cpus >> states.size()).any()) {
    return std::nullopt;
  }
  const record::Seconds tick(1.0 / clock.front().stathz);
  CpuTimes times;
  for (std::size_t cpu = 0; cpu < std::min(states.size(), cpus.size()); ++cpu) {
    if (!cpus[cpu]) continue;
    const CpuStates& ticks = states[cpu];
    times.busy += tick * (ticks.user + ticks.nice + ticks.system + ticks.interrupt);
  }
  // A sleeping CPU reports its idle ticks only about twice a second, so take the rest of the time.
  times.idle = std::chrono::steady_clock::now().time_since_epoch() * cpus.count() - times.busy;
  return times;
}

std::optional<double> FreeBsdKernel::CpuQuota() const { return std::nullopt; }

std::optional<std::int64_t> FreeBsdKernel::AvailableMemoryBytes() const {
  // Free pages would understate it badly: ZFS fills memory with a cache that it gives back.
  return Integer("hw.physmem");
}

std::optional<record::Seconds> FreeBsdKernel::SuspendedTime() const {
  // On resuming, the kernel steps the time of day by moving the time of boot.
  const auto boot = Unpack<BootTime>(system_.Read("kern.boottime"));
  if (boot.empty()) return std::nullopt;
  return std::chrono::seconds(boot.front().seconds) +
         std::chrono::microseconds(boot.front().microseconds);
}

std::optional<std::size_t> FreeBsdKernel::SuspendWitness() const {
  // No counter tells of a suspend, but devices that detach and come back write to the kernel's log.
  const auto log = system_.Read("kern.msgbuf");
  return log ? std::optional(std::hash<std::string>()(log->bytes)) : std::nullopt;
}

std::optional<std::string> FreeBsdKernel::WhyUnsupported(const Scheduling& scheduling) const {
  if (scheduling.policy == record::Policy::kBatch) return "batch is Linux's; FreeBSD has nice=N";
  if (scheduling.policy == record::Policy::kIdle) return "idle is Linux's; FreeBSD has idprio=N";
  if (scheduling.slice) {
    return "slice= is Linux's; FreeBSD has one slice for the whole machine, in ticks of about "
           "8 ms: use sysctl:kern.sched.slice=N";
  }
  return std::nullopt;
}

std::string FreeBsdKernel::SettableSysctl(const std::string& name) const {
  std::string actual = name;
  if (name.starts_with(kSched)) {
    // Takes a tunable's old name on a new kernel and the reverse, so that one command fits both.
    std::string leaf = name.substr(kSched.size());
    for (const std::string_view subtree : {"ule.", "4bsd."}) {
      if (!leaf.starts_with(subtree)) continue;
      if (subtree != base::Lower(Scheduler().name) + '.') {
        throw std::runtime_error(
            fmt::format("{} has no effect while {} is the scheduler", name, Scheduler().name));
      }
      leaf.erase(0, subtree.size());
    }
    if (system_.Read(TunablePrefix() + leaf)) actual = TunablePrefix() + leaf;
  }
  const auto sysctl = system_.Read(actual);
  if (!sysctl) {
    throw std::runtime_error(
        fmt::format("FreeBSD has no sysctl {} under {}; see sysctl -a", name, Scheduler().name));
  }
  if (!sysctl->writable || !ReadSysctl(actual)) {
    throw std::runtime_error(fmt::format("{} cannot be set while the machine runs", actual));
  }
  if (!system_.IsRoot()) throw std::runtime_error(fmt::format("setting {} needs root", actual));
  return actual;
}

std::filesystem::path FreeBsdKernel::StateFolder() const { return system_.Root() / "var/run"; }

std::vector<std::string> FreeBsdKernel::ContrastingVariants() const { return {}; }

std::vector<std::string> FreeBsdKernel::BootSchedulers() const { return {"ULE", "4BSD"}; }

std::string FreeBsdKernel::StepToGetSources() const {
  // The folder is often there, but empty.
  if (exists(system_.Root() / "usr/src/Makefile.inc1")) return "";
  const std::string release = ReadSysctl("kern.osrelease").value_or("");
  const std::string branch =
      base::Contains(release, "-CURRENT") ? "main"
      : base::Contains(release, "-STABLE") || base::Contains(release, "-PRERELEASE")
          ? fmt::format("stable/{}", base::Before(release, "."))
          : fmt::format("releng/{}", base::Before(release, "-"));
  return fmt::format(
      "       git clone --depth 1 -b {} \\\n"
      "         https://git.FreeBSD.org/src.git /usr/src   # It is empty.\n",
      branch);
}

std::string FreeBsdKernel::StepsToBoot(const std::string& scheduler) const {
  const record::Host host = Facts();
  const std::string check =
      fmt::format("  3. Check that `sysctl kern.sched.name` says {}.\n", scheduler);
  if (std::ranges::count(host.available_schedulers, scheduler) > 0) {
    return fmt::format(
        "  As root: nextboot -e kern.sched.name={0} && shutdown -r now\n"
        "  That lasts one boot. Then check that `sysctl kern.sched.name` says {0}.\n",
        scheduler);
  }
  if (ReadSysctl("kern.bootfile") == fmt::format("/boot/kernel.{}/kernel", Scheduler().name)) {
    return fmt::format(
        "  1. This is not the usual kernel, which should have {}. Take any\n"
        "     kernel= line for this one out of /boot/loader.conf.\n"
        "  2. As root: shutdown -r now\n{}",
        scheduler, check);
  }
  // From the running kernel's own configuration, so that only the scheduler differs.
  const std::string ident = ReadSysctl("kern.ident").value_or("GENERIC");
  return fmt::format(
      "  1. This kernel holds only {1}. As root, build one with {0}, from\n"
      "     the running kernel's sources and configuration file, here {3}:\n"
      "{4}       cd /usr/src\n"
      "       printf '%s\\n' 'include {3}' 'ident {3}-{0}' \\\n"
      "         'nooptions SCHED_{1}' 'options SCHED_{0}' > sys/$(uname -m)/conf/{3}-{0}\n"
      "       make -j$(sysctl -n hw.ncpu) kernel KERNCONF={3}-{0} INSTKERNNAME=kernel.{0}\n"
      "  2. nextboot -k kernel.{0} && shutdown -r now\n"
      "     That lasts one boot, so repeat it for each further boot of {0}.\n{2}",
      scheduler, Scheduler().name, check, ident, StepToGetSources());
}

std::vector<std::filesystem::path> FreeBsdKernel::LauncherFolders() const {
  return {system_.Root() / "usr/local/mpi/openmpi/bin"};
}

}  // namespace host
