#include "run/sweep/plan/plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "run/base/flag_values.h"
#include "run/base/text.h"
#include "run/record/identity.h"
#include "run/record/names.h"

namespace sweep {
namespace {

std::vector<std::string> CommonFlags(const Options& options) {
  std::vector<std::string> flags;
  const auto add = [&](const char* flag, const auto& value) {
    flags.insert(flags.end(), {flag, fmt::format("{}", value)});
  };
  if (options.counts) add("-n", *options.counts);
  for (const Variant& variant : options.variants) add("--variant", variant.text);
  const Options defaults;
  if (options.rule == record::StoppingRule::kUntilClear) {
    flags.emplace_back("--until-clear");
  } else if (options.repeats != defaults.repeats) {
    add("--repeats", options.repeats);
  }
  // An experiment's script has defaults of its own for these.
  const bool by_script = options.command.repeat_as.has_value();
  if (by_script || options.warmups != defaults.warmups) add("--warmup", options.warmups);
  if (by_script || options.loads != defaults.loads) add("--load", options.loads);
  if (options.load_nice != defaults.load_nice) add("--load-nice", options.load_nice);
  if (options.timeout) add("--timeout", options.timeout->count());
  return flags;
}

/// Leaves out the number of repeats, so that asking for more goes on with the same block. Takes in
/// the tunables and the build, so that changing one by hand starts a new block.
std::string PlanDigest(const Plan& plan, const Machine& machine) {
  std::vector<std::string> lines;
  for (const Configuration& configuration : plan.configurations) {
    const record::Run& run = configuration.planned;
    lines.push_back(fmt::format(
        "{} {} {} n={} dispatch={} wait={} cells={} bind={} load={}/{} cpus={}/{} on {}",
        run.workload.id, run.variant, run.label, run.n.value_or(0),
        run.dispatch ? Name(*run.dispatch) : "", run.wait ? Name(*run.wait) : "",
        run.cells_per_task.value_or(0), run.bind ? Name(*run.bind) : "", run.load, run.load_nice,
        run.cpus.value_or(0), run.cpu_quota.value_or(0), run.workload.filesystem.value_or("")));
  }
  std::ranges::sort(lines);
  for (const auto& [name, value] : machine.host.tunables) lines.insert(lines.end(), {name, value});
  const record::Build build = plan.configurations.front().planned.build.value();
  lines.insert(lines.end(), {build.commit, build.compiler, build.flags, build.mpi.value_or(""),
                             std::string(Name(plan.sweep.rule))});
  lines.insert(lines.end(), plan.sweep.mpirun_args.begin(), plan.sweep.mpirun_args.end());
  return record::Digest(lines);
}

}  // namespace

Plan MakePlan(const Options& options, const Machine& machine, const Work& work) {
  Plan plan{.repeats = options.repeats,
            .sweep = {.rule = options.rule,
                      .repeat = work.RepeatCommand(CommonFlags(options)),
                      .mpirun_args = options.reverb.mpirun_args}};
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
  plan.sweep.plan = PlanDigest(plan, machine);
  return plan;
}

bool IsOf(const record::Run& run, const Configuration& configuration) {
  const auto axes = [](const record::Run& of) {
    return std::tie(of.n, of.variant, of.dispatch, of.wait, of.cells_per_task, of.bind, of.load);
  };
  return axes(run) == axes(configuration.planned);
}

std::string Caption(const Plan& plan, std::size_t configuration) {
  const record::Run& run = plan.configurations[configuration].planned;
  const auto varies = [&](auto axis) {
    return std::ranges::any_of(plan.configurations, [&](const Configuration& other) {
      return other.planned.*axis != run.*axis;
    });
  };
  std::vector<std::string> words;
  if (run.n) words.push_back(fmt::format("n={}", *run.n));
  words.push_back(run.variant);
  if (varies(&record::Run::dispatch)) words.emplace_back(Name(run.dispatch.value()));
  if (varies(&record::Run::wait)) words.emplace_back(Name(run.wait.value()));
  if (varies(&record::Run::cells_per_task)) {
    words.push_back(fmt::format("cells_per_task={}", run.cells_per_task.value()));
  }
  if (run.bind == record::Bind::kCores) words.emplace_back("bound");
  if (run.load > 0) words.push_back(fmt::format("load={}", run.load));
  return base::Join(words, " ");
}

}  // namespace sweep
