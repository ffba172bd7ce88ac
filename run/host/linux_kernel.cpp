#include "run/host/linux_kernel.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <sstream>

#include "run/base/text.h"
#include "run/host/cgroup.h"
#include "run/host/linux_facts.h"
#include "run/host/proc_text.h"

namespace host {
namespace {

constexpr const char* kEitherOfProjectC = "PDS-or-BMQ";

}  // namespace

std::optional<std::string> LinuxKernel::Read(const std::filesystem::path& relative) const {
  return ReadTrimmed(root_ / relative);
}

std::optional<std::string> LinuxKernel::LoadedScheduler() const {
  if (Read("sys/kernel/sched_ext/state") != "enabled") return std::nullopt;
  // In partial mode it has only the tasks that ask for it, and ours do not.
  if (ValueOf(Read("proc/self/sched"), "ext.enabled") == "0") return std::nullopt;
  return Read("sys/kernel/sched_ext/root/ops");
}

/// One that a patch has put in place of the fair scheduler.
std::optional<std::string> LinuxKernel::ReplacementScheduler() const {
  // All of them have this sysctl, but so do some kernels that keep the fair scheduler.
  if (!ReadSysctl("kernel.yield_type")) return std::nullopt;
  if (ValueOf(Read("proc/self/sched"), "se.vruntime")) return std::nullopt;
  const KernelConfig config(root_);
  if (config.Has("SCHED_PDS")) return "PDS";
  if (config.Has("SCHED_BMQ")) return "BMQ";
  if (config.Has("SCHED_MUQSS") || ReadSysctl("kernel.iso_cpu")) return "MuQSS";
  return config.known() ? std::nullopt : std::optional(kEitherOfProjectC);
}

SchedulerIdentity LinuxKernel::Scheduler() const {
  SchedulerIdentity identity{.loads = Read("sys/kernel/sched_ext/state").value_or("") +
                                      Read("sys/kernel/sched_ext/enable_seq").value_or("")};
  std::pair<int, int> version;
  if (auto loaded = LoadedScheduler()) {
    // Some append a version, as in lavd_1.0.12_x86_64; that goes among the tunables.
    const auto suffix = std::adjacent_find(loaded->begin(), loaded->end(), [](char a, char b) {
      return a == '_' && b >= '0' && b <= '9';
    });
    loaded->erase(suffix, loaded->end());
    identity.name = loaded->starts_with("scx_") ? *loaded : "scx_" + *loaded;
  } else if (const auto replacement = ReplacementScheduler()) {
    identity.name = *replacement;
    identity.inferred = replacement == kEitherOfProjectC;
  } else if (ReadSysctl("kernel.sched_bore") == "1") {
    identity.name = "BORE";
  } else if (std::sscanf(ReadSysctl("kernel.osrelease").value_or("").c_str(), "%d.%d",
                         &version.first, &version.second) == 2) {
    identity.name = version >= std::pair(6, 6) ? "EEVDF" : "CFS";
    identity.inferred = true;
  } else {
    identity.name = "unknown";
  }
  return identity;
}

std::map<std::string, std::string> LinuxKernel::Tunables() const {
  std::map<std::string, std::string> tunables = DebugfsTunables(root_);
  for (const auto& path : Entries(root_ / "proc/sys/kernel")) {
    const std::string name = "kernel." + path.filename().string();
    if (!name.starts_with("kernel.sched_") &&
        !base::IsAnyOf(name, {"kernel.yield_type", "kernel.rr_interval", "kernel.iso_cpu",
                              "kernel.interactive"})) {
      continue;
    }
    if (const auto value = ReadSysctl(name); value && !value->empty()) tunables[name] = *value;
  }
  if (const auto loaded = LoadedScheduler()) tunables["sched_ext.ops"] = *loaded;
  // Its file is open only to root, so it has one name whoever asks.
  if (const auto slice = DefaultSlice()) {
    tunables.erase("sched/base_slice_ns");
    tunables["base_slice_ns"] = std::to_string(slice->count());
  }
  return tunables;
}

std::optional<std::string> LinuxKernel::FrequencyScaling() const {
  return Read("sys/devices/system/cpu/cpu0/cpufreq/scaling_governor");
}

record::Host LinuxKernel::Facts() const {
  record::Host host{.os = "Linux",
                    .release = ReadSysctl("kernel.osrelease").value_or(""),
                    .kernel = ReadSysctl("kernel.version").value_or(""),
                    .boot_id = ReadSysctl("kernel.random.boot_id"),
                    .frequency_scaling = FrequencyScaling(),
                    .autogroup = Read("proc/self/autogroup")};
  if (const auto kib = LeadingNumber(ValueOf(Read("proc/meminfo"), "MemTotal"))) {
    host.memory_bytes = static_cast<std::int64_t>(*kib) * 1024;
  }
  const KernelConfig config(root_);
  AddHardware(root_, config, host);
  if (DebugfsTunables(root_).empty()) host.unread_tunables = "/sys/kernel/debug/sched";
  if (std::error_code hidden; std::filesystem::exists(root_ / "proc/lockdep", hidden)) {
    host.debug_options.emplace_back("LOCKDEP");
  }
  for (const char* option : {"KASAN", "KCSAN", "DEBUG_KMEMLEAK", "DEBUG_PREEMPT"}) {
    if (config.Has(option)) host.debug_options.emplace_back(option);
  }
  return host;
}

std::optional<CpuTimes> LinuxKernel::Ticks(const CpuSet& cpus) const {
  const record::Seconds tick(1.0 / static_cast<double>(sysconf(_SC_CLK_TCK)));
  CpuTimes times;
  CpuSet seen;
  std::istringstream lines(Read("proc/stat").value_or(""));
  for (std::string line; std::getline(lines, line) && line.starts_with("cpu");) {
    std::size_t cpu = 0;
    double user = 0, nice = 0, system = 0, idle = 0, iowait = 0, irq = 0, softirq = 0, steal = 0;
    if (line.starts_with("cpu ") ||
        std::sscanf(line.c_str(), "cpu%zu %lf %lf %lf %lf %lf %lf %lf %lf", &cpu, &user, &nice,
                    &system, &idle, &iowait, &irq, &softirq, &steal) != 9 ||
        cpu >= cpus.size() || !cpus[cpu]) {
      continue;
    }
    seen.set(cpu);
    times.busy += tick * (user + nice + system + irq + softirq + steal);
    times.idle += tick * (idle + iowait);
  }
  return seen == cpus ? std::optional(times) : std::nullopt;
}

std::optional<double> LinuxKernel::CpuQuota() const { return CgroupCpuQuota(root_); }

bool LinuxKernel::QuotaBinds(record::Policy policy) const {
  // The fair scheduler enforces it. A loaded one is only told of it, and few do anything.
  return policy != record::Policy::kRoundRobin && !LoadedScheduler() && !ReplacementScheduler();
}

bool LinuxKernel::CompetesInOtherGroup(pid_t pid) const {
  const auto group_of = [&](const std::string& process) {
    return std::string(base::Before(Read("proc/" + process + "/autogroup").value_or(""), " "));
  };
  return ReadSysctl("kernel.sched_autogroup_enabled") == "1" &&
         group_of(std::to_string(pid)) != group_of("self");
}

std::optional<std::int64_t> LinuxKernel::AvailableMemoryBytes() const {
  const auto kib = LeadingNumber(ValueOf(Read("proc/meminfo"), "MemAvailable"));
  if (!kib) return std::nullopt;
  const double bytes = *kib * 1024;
  return static_cast<std::int64_t>(std::min(bytes, CgroupMemoryLimitBytes(root_).value_or(bytes)));
}

std::optional<record::Seconds> LinuxKernel::SuspendedTime() const {
  // The uptime runs on through a suspend, and the steady clock does not.
  const auto uptime = LeadingNumber(Read("proc/uptime"));
  if (!uptime) return std::nullopt;
  return record::Seconds(*uptime) - std::chrono::steady_clock::now().time_since_epoch();
}

std::optional<std::string> LinuxKernel::WhyUnsupported(const Scheduling& scheduling) const {
  if (scheduling.priority) return "rtprio and idprio are FreeBSD's; on Linux use rr or idle";
  if (scheduling.slice && LoadedScheduler()) {
    return Scheduler().name + " chooses its own slices, and would ignore this one";
  }
  return std::nullopt;
}

std::filesystem::path LinuxKernel::SysctlPath(std::string name) const {
  std::ranges::replace(name, '.', '/');
  return root_ / ("proc/sys/" + name);
}

std::string LinuxKernel::SettableSysctl(const std::string& name) const {
  if (!std::filesystem::is_regular_file(SysctlPath(name))) {
    throw std::runtime_error(fmt::format("Linux has no sysctl {} here; see sysctl -a", name));
  }
  if (access(SysctlPath(name).c_str(), R_OK | W_OK) != 0) {
    throw std::runtime_error(
        fmt::format("cannot set {}: {}; this may need root", name, std::strerror(errno)));
  }
  return name;
}

std::optional<std::string> LinuxKernel::ReadSysctl(const std::string& name) const {
  const auto text = ReadTrimmed(SysctlPath(name));
  if (!text) return std::nullopt;
  // The kernel parts a list with tabs, and users with spaces.
  return base::Join(Words(text), " ");
}

void LinuxKernel::WriteSysctl(const std::string& name, const std::string& value) {
  if (!(std::ofstream(SysctlPath(name)) << value << std::endl)) {
    throw std::runtime_error(
        fmt::format("cannot set {} to {}: {}", name, value, std::strerror(errno)));
  }
}

std::filesystem::path LinuxKernel::StateFolder() const { return root_ / "run"; }

std::vector<std::string> LinuxKernel::ContrastingVariants() const {
  // 100 ms is about FreeBSD's slice.
  return {"slice=100ms", "batch"};
}

std::vector<std::string> LinuxKernel::BootSchedulers() const { return {Scheduler().name}; }

std::string LinuxKernel::StepsToBoot(const std::string& scheduler) const {
  return fmt::format("  Boot a kernel that has {}.\n", scheduler);
}

std::vector<std::filesystem::path> LinuxKernel::LauncherFolders() const {
  return {root_ / "usr/lib64/openmpi/bin"};
}

}  // namespace host
