#include "run/sweep/plan/plan.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <sstream>
#include <utility>

#include "run/base/flag_values.h"
#include "run/base/text.h"
#include "run/record/identity.h"
#include "run/record/names.h"
#include "run/sweep/machine/preflight.h"
#include "run/sweep/say.h"
#include "run/sweep/workloads/command_work.h"
#include "run/sweep/workloads/reverb_work.h"

namespace sweep {
namespace {

/// Two builds of one commit can differ, and --reverbmp can name any.
std::string ProgramDigest(const Options& options) {
  if (!options.command.argv.empty()) return "";
  std::ostringstream bytes;
  bytes << std::ifstream(ReverbProgram(options.reverb), std::ios::binary).rdbuf();
  return std::to_string(std::hash<std::string>()(std::move(bytes).str()));
}

/// Leaves out the number of repeats, so that asking for more goes on with the same block. Takes in
/// the tunables and the build, so that changing one by hand starts a new block.
std::string PlanDigest(const Plan& plan, const Options& options, const Machine& machine) {
  std::vector<std::string> lines;
  for (const Configuration& configuration : plan.configurations) {
    const record::Run& run = configuration.planned;
    lines.push_back(fmt::format(
        "{} {} {} n={} dispatch={} wait={} cells={} bind={} load={}/{} cpus={}/{} on {}",
        run.workload.id, run.variant, run.label, run.n.value_or(0),
        run.dispatch ? Name(*run.dispatch) : "", run.wait ? Name(*run.wait) : "",
        run.cells_per_task.value_or(0), run.bind ? Name(*run.bind) : "", run.load, run.load_nice,
        run.cpus.value_or(0), run.cpu_quota.value_or(0), run.workload.filesystem.value_or("")));
    lines.back() += fmt::format(" steps={} {}", run.steps.value_or(0), run.scheduler);
    for (const record::Probe probe : run.probes) lines.back() += Name(probe);
  }
  std::ranges::sort(lines);
  for (const auto& [name, value] : machine.host.tunables) lines.insert(lines.end(), {name, value});
  const record::Build build = plan.configurations.front().planned.build.value();
  lines.insert(lines.end(), {build.commit, build.compiler, build.flags, build.mpi.value_or(""),
                             std::string(Name(plan.sweep.rule))});
  lines.insert(lines.end(), plan.sweep.mpirun_args.begin(), plan.sweep.mpirun_args.end());
  for (const auto& [name, value] : plan.sweep.mpi_environment)
    lines.insert(lines.end(), {name, value});
  lines.insert(lines.end(), {plan.sweep.shared_memory.value_or(""), ProgramDigest(options)});
  return record::Digest(lines);
}

}  // namespace

void FillDefaults(Options& options, const Machine& machine) {
  options.variants_named = !options.variants.empty();
  options.counts_named = options.counts.has_value();
  if (options.variants.empty()) options.variants = DefaultVariants(machine.kernel);
  if (options.command.argv.empty() || options.command.mpi || TakesCount(options.command)) {
    const bool only_lockstep =
        options.reverb.dispatches == std::vector{record::Dispatch::kLockstep};
    if (!options.counts) {
      options.counts = (only_lockstep ? LockstepCounts : DefaultCounts)(machine.counts());
    }
  } else if (std::exchange(options.counts, std::nullopt)) {
    Say("warning: the command has no {n}, so -n does nothing");
  }
  if (options.scheduler_name && !machine.scheduler.inferred &&
      *options.scheduler_name != machine.scheduler.name) {
    throw base::UsageError(
        fmt::format("--scheduler only corrects a guess, and this kernel says that it "
                    "runs {}; for a name of your own use --label",
                    machine.scheduler.name));
  }
}

Plan MakePlan(const Options& options, const Machine& machine, const Work& work) {
  Plan plan{.repeats = options.repeats,
            .sweep = {.rule = options.rule, .repeat = work.RepeatCommand(options.repeat_flags)}};
  DescribeLaunch(options, plan.sweep);
  const std::vector<record::Run> of_work =
      work.Planned({.scheduler = options.scheduler_name.value_or(machine.scheduler.name),
                    .label = options.label,
                    .probes = options.probes,
                    .cpus = machine.counts().cpus,
                    .cpu_quota = machine.quota,
                    .build = record::ThisBuild()});
  const std::vector<int> loads = ParseLoads(options.loads, machine.counts());
  const std::size_t count = of_work.size() * options.variants.size() * loads.size();
  if (count > kMaxConfigurations) {
    throw base::UsageError(fmt::format("the lists make {} configurations, and the limit is {}",
                                       count, kMaxConfigurations));
  }
  std::vector<record::Run> one_run_each;
  for (const int load : loads) {
    for (const Variant& variant : options.variants) {
      for (record::Run planned : of_work) {
        // Lock-step is long, and the default's contrast is there for the task farm.
        if (planned.steps && !options.variants_named && variant.text != "default") continue;
        planned.variant = variant.text;
        planned.load = load;
        planned.load_nice = load > 0 ? options.load_nice : 0;
        plan.configurations.push_back({variant, planned});
        one_run_each.push_back(std::move(planned));
      }
    }
  }
  if (options.rule == record::StoppingRule::kUntilClear) {
    plan.comparisons = analysis::VerdictPairs(one_run_each);
    plan.sweep.comparisons = static_cast<int>(plan.comparisons.size());
    if (plan.comparisons.empty()) {
      throw base::UsageError(
          "--until-clear has nothing to compare; give two variants or two values of -n");
    }
  }
  plan.sweep.plan = PlanDigest(plan, options, machine);
  return plan;
}

bool IsOf(const record::Run& run, const Configuration& configuration) {
  const auto axes = [](const record::Run& of) {
    return std::tie(of.n, of.variant, of.dispatch, of.wait, of.cells_per_task, of.steps, of.bind,
                    of.load, of.workload.id);
  };
  return axes(run) == axes(configuration.planned);
}

std::string Caption(const Plan& plan, std::size_t configuration) {
  const record::Run& run = plan.configurations[configuration].planned;
  const auto varies = [&](auto axis) {
    return std::ranges::any_of(plan.configurations, [&](const Configuration& other) {
      return other.planned.dispatch == run.dispatch &&
             std::invoke(axis, other.planned) != std::invoke(axis, run);
    });
  };
  const auto differs_in_dispatch = [&](const Configuration& other) {
    return other.planned.dispatch != run.dispatch;
  };
  std::vector<std::string> words;
  if (run.n) words.push_back(fmt::format("n={}", *run.n));
  words.push_back(run.variant);
  if (std::ranges::any_of(plan.configurations, differs_in_dispatch)) {
    words.emplace_back(Name(run.dispatch.value()));
  }
  if (varies(&record::Run::steps)) words.push_back(fmt::format("steps={}", run.steps.value()));
  if (varies([](const record::Run& of) { return of.workload.id; })) {
    words.push_back("pings=" + run.workload.keys.at("pings"));
  }
  if (varies(&record::Run::wait)) words.emplace_back(Name(run.wait.value()));
  if (varies(&record::Run::cells_per_task)) {
    words.push_back(fmt::format("cells_per_task={}", run.cells_per_task.value()));
  }
  if (run.bind == record::Bind::kCores) words.emplace_back("bound");
  if (run.load > 0) words.push_back(fmt::format("load={}", run.load));
  return base::Join(words, " ");
}

}  // namespace sweep
