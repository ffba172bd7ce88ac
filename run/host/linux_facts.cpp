#include "run/host/linux_facts.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "run/base/text.h"
#include "run/host/proc_text.h"

namespace host {
namespace {

/// Counters and dumps are read-only.
bool IsSettingFile(const std::filesystem::path& path) {
  std::error_code hidden;
  const std::filesystem::file_status file = status(path, hidden);
  using std::filesystem::perms;
  return is_regular_file(file) && (file.permissions() & perms::owner_write) != perms::none;
}

/// Of "none (voluntary) full", the one in force.
std::string ChosenWord(const std::string& text) {
  const std::size_t opening = text.find('(');
  if (opening == std::string::npos) return base::Join(Words(text), " ");
  return std::string(base::Before(std::string_view(text).substr(opening + 1), ")"));
}

/// A device tree ends each of its texts with a zero.
std::optional<std::string> DeviceTreeText(const std::filesystem::path& root, const char* name) {
  auto text = ReadTrimmed(root / "proc/device-tree" / name);
  if (text) text->erase(std::min(text->find('\0'), text->size()));
  return text;
}

/// aarch64 gives each CPU's maker and design only as numbers.
std::optional<std::string> ArmModel(const std::string& cpuinfo) {
  std::set<std::string> designs;
  std::string maker;
  for (const std::string& line : base::SplitCopy(cpuinfo, "\n")) {
    maker = ValueOf(line, "CPU implementer").value_or(maker);
    if (const auto part = ValueOf(line, "CPU part")) {
      designs.insert(fmt::format("implementer {} part {}", maker, *part));
    }
  }
  return designs.empty() ? std::nullopt : std::optional("ARM " + base::Join(designs, ", "));
}

std::optional<std::string> Hypervisor(const std::filesystem::path& root,
                                      const std::optional<std::string>& cpuinfo) {
  const auto vendor = ReadTrimmed(root / "sys/class/dmi/id/sys_vendor");
  if (const auto flags = ValueOf(cpuinfo, "flags")) {
    if (std::ranges::count(Words(flags), "hypervisor") == 0) return std::nullopt;
    return vendor.value_or("generic");
  }
  // Only x86 has that flag. Elsewhere the firmware tells.
  if (auto type = ReadTrimmed(root / "sys/hypervisor/type")) return type;
  if (auto named = DeviceTreeText(root, "hypervisor/compatible")) return named;
  if (DeviceTreeText(root, "compatible") == "linux,dummy-virt") return "generic";
  const std::string product =
      vendor.value_or("") + ' ' + ReadTrimmed(root / "sys/class/dmi/id/product_name").value_or("");
  const bool is_virtual = base::Mentions(product, {"qemu", "kvm", "vmware", "virtual", "virtualbox",
                                                   "virtualization", "parallels", "ec2", "engine"});
  return is_virtual && !base::Mentions(product, {"metal"}) ? vendor : std::nullopt;
}

std::optional<bool> StealIsAccounted(const std::filesystem::path& root,
                                     const KernelConfig& config) {
  if (std::ranges::count(Words(ReadTrimmed(root / "proc/cmdline")), "no-steal-acc") > 0)
    return false;
  if (!config.known()) return std::nullopt;
  if (!config.Has("PARAVIRT_TIME_ACCOUNTING")) return false;
  // The hypervisor must report it too, which shows only once some has been stolen.
  constexpr std::size_t kSteal = 7;
  const auto ticks = Words(ValueOf(ReadTrimmed(root / "proc/stat"), "cpu"));
  return ticks.size() > kSteal && ticks[kSteal] != "0" ? std::optional(true) : std::nullopt;
}

}  // namespace

KernelConfig::KernelConfig(const std::filesystem::path& root) {
  const std::string release = ReadTrimmed(root / "proc/sys/kernel/osrelease").value_or("");
  const auto modules = root / "lib/modules" / release;
  for (const auto& path :
       {root / ("boot/config-" + release), modules / "config", modules / "build/.config"}) {
    if (!text_) text_ = ReadTrimmed(path);
  }
}

bool KernelConfig::Has(std::string_view option) const {
  return text_ && base::Contains(*text_, fmt::format("CONFIG_{}=y", option));
}

std::map<std::string, std::string> DebugfsTunables(const std::filesystem::path& root) {
  const auto debugfs = root / "sys/kernel/debug";
  // Deeper down are copies for each CPU, with figures that the kernel keeps changing.
  std::vector<std::filesystem::path> paths = {debugfs / "sched_features"};  // Before Linux 5.13.
  for (const auto& entry : Entries(debugfs / "sched")) {
    paths.push_back(entry);
    for (const auto& inner : Entries(entry)) paths.push_back(inner);
  }
  std::map<std::string, std::string> tunables;
  for (const auto& path : paths) {
    const auto text = IsSettingFile(path) ? ReadTrimmed(path) : std::nullopt;
    const std::string name = path.lexically_relative(debugfs);
    if (!text || text->empty() || name == "sched/verbose") continue;
    if (!name.ends_with("features")) {
      tunables[name] = ChosenWord(*text);
      continue;
    }
    for (const std::string& word : Words(text)) {
      const bool off = word.starts_with("NO_");
      tunables[name + '/' + word.substr(off ? 3 : 0)] = off ? "0" : "1";
    }
  }
  return tunables;
}

void AddHardware(const std::filesystem::path& root, const KernelConfig& config,
                 record::Host& host) {
  const auto cpuinfo = ReadTrimmed(root / "proc/cpuinfo");
  host.cpu_model = ValueOf(cpuinfo, "model name");
  if (!host.cpu_model) host.cpu_model = ArmModel(cpuinfo.value_or(""));
  host.virtual_machine = Hypervisor(root, cpuinfo);
  if (host.virtual_machine) host.steal_accounted = StealIsAccounted(root, config);
}

}  // namespace host
