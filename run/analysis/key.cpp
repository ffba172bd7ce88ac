#include "run/analysis/key.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "run/base/text.h"

namespace analysis {
namespace {

Facts SystemFacts(const record::Run& run) {
  Facts facts;
  if (run.host) {
    const record::Host& host = *run.host;
    facts["OS"] = fmt::format("{} {}", host.os, host.release);
    facts["kernel"] = host.kernel;
    facts["debug options"] = base::Join(host.debug_options, ", ");
    facts["frequency scaling"] = host.frequency_scaling.value_or("");
    if (host.cores) facts["cores"] = std::to_string(*host.cores);
  }
  if (run.sweep) facts["mpirun arguments"] = base::Join(run.sweep->mpirun_args, " ");
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  return facts;
}

Facts ToolchainFacts(const record::Build& build) {
  return {{"compiler", build.compiler},
          {"flags", build.flags},
          {"built for", build.native ? "this CPU" : "any CPU"},
          {"library", build.mpi.value_or("")},
          {"reverbmp", fmt::format("{} ({})", build.release, build.commit)}};
}

/// Pads each number with zeros, so that slice=7 sorts before slice=13.
std::string WithPaddedNumbers(std::string_view text) {
  constexpr std::string_view kDigits = "0123456789";
  std::string padded;
  while (!text.empty()) {
    const std::size_t start = std::min(text.find_first_of(kDigits), text.size());
    const std::size_t end = std::min(text.find_first_not_of(kDigits, start), text.size());
    padded += text.substr(0, start);
    if (start < end) padded += fmt::format("{:0>20}", text.substr(start, end - start));
    text.remove_prefix(end);
  }
  return padded;
}

/// So that a change is divided by what came before it, whatever the alphabet says.
bool NamesABaseline(const std::string& label) {
  constexpr std::array<std::string_view, 9> kWords = {"before",   "without",  "unpatched",
                                                      "stock",    "vanilla",  "baseline",
                                                      "mainline", "original", "default"};
  return std::ranges::any_of(kWords, [&](auto word) { return label.starts_with(word); });
}

auto ListingKey(const Setting& setting) {
  constexpr std::array<std::string_view, 4> kOlderFirst = {"4BSD", "ULE", "CFS", "EEVDF"};
  const auto age = std::ranges::find(kOlderFirst, setting.scheduler) - kOlderFirst.begin();
  return std::tuple(!IsNamed(setting), age, setting.scheduler, !setting.label.empty(),
                    !NamesABaseline(setting.label), WithPaddedNumbers(setting.label),
                    setting.variant != "default", WithPaddedNumbers(setting.variant));
}

}  // namespace

StudyKey StudyKeyOf(const record::Run& run) {
  StudyKey key{.workload = run.workload.name, .workload_id = run.workload.id, .cpus = run.cpus};
  if (run.metric) {
    key.metric_name = run.metric->name;
    key.better = run.metric->better;
  }
  if (run.host) {
    key.host_name = run.host->name;
    key.cpu_model = run.host->cpu_model;
  }
  return key;
}

Setting SettingOf(const record::Run& run) {
  Setting setting{.scheduler = run.scheduler,
                  .variant = run.variant.empty() ? "default" : run.variant,
                  .label = run.label,
                  .system = SystemFacts(run)};
  if (run.host) setting.tunables = run.host->tunables;
  if (run.build && run.workload.name == "reverbmp") setting.toolchain = ToolchainFacts(*run.build);
  return setting;
}

Axes AxesOf(const record::Run& run) {
  return {.dispatch = run.dispatch,
          .wait = run.wait,
          .cells_per_task = run.cells_per_task,
          .filesystem = run.workload.filesystem,
          .cpu_quota = run.cpu_quota,
          .mpi_yields = run.mpi_yields,
          .load = run.load,
          .load_nice = run.load > 0 ? run.load_nice : 0,
          .bind = run.bind};
}

bool IsNamed(const Setting& setting) {
  return !setting.scheduler.empty() || setting.variant != "default" || !setting.label.empty();
}

std::string NameOf(const Setting& setting) {
  if (!IsNamed(setting)) return "(unknown)";
  std::vector<std::string> parts;
  if (!setting.scheduler.empty()) parts.push_back(setting.scheduler);
  if (setting.variant != "default") parts.push_back(setting.variant);
  if (!setting.label.empty()) parts.push_back("[" + setting.label + "]");
  return base::Join(parts, " ");
}

bool ListedBefore(const Setting& a, const Setting& b) { return ListingKey(a) < ListingKey(b); }

}  // namespace analysis
