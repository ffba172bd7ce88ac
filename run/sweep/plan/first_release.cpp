#include "run/sweep/plan/first_release.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "run/record/identity.h"
#include "run/record/names.h"
#include "run/sweep/plan/block.h"
#include "run/sweep/workloads/reverb_work.h"

namespace sweep {
namespace {

/// As the build that recorded `old` would compute it now. This must never change.
std::string FirstReleaseDigest(const Plan& plan, const Machine& machine, const record::Run& old) {
  std::vector<std::string> lines;
  for (const Configuration& configuration : plan.configurations) {
    const record::Run& run = configuration.planned;
    lines.push_back(fmt::format(
        "{} {} {} n={} dispatch={} wait={} cells={} bind={} load={}/{} cpus={}/{} on {}",
        run.workload.id, run.variant, run.label, run.n.value_or(0),
        run.dispatch ? Name(*run.dispatch) : "", run.wait ? Name(*run.wait) : "",
        run.cells_per_task.value_or(0), run.bind ? Name(*run.bind) : "", run.load, run.load_nice,
        run.cpus.value_or(0), machine.quota.value_or(0), run.workload.filesystem.value_or("")));
  }
  std::ranges::sort(lines);
  for (const auto& [name, value] : machine.host.tunables) {
    if (old.host->tunables.contains(name)) lines.insert(lines.end(), {name, value});
  }
  lines.insert(lines.end(), {old.build->commit, old.build->compiler, old.build->flags,
                             plan.configurations.front().planned.build.value().mpi.value_or(""),
                             std::string(Name(plan.sweep.rule))});
  lines.insert(lines.end(), plan.sweep.mpirun_args.begin(), plan.sweep.mpirun_args.end());
  return record::Digest(lines);
}

}  // namespace

std::optional<std::string> UnfinishedBlockOfFirstRelease(const Plan& plan, const Options& options,
                                                         const Machine& machine,
                                                         const std::vector<record::Run>& earlier) {
  // Its default had no lock-step, which now joins the block.
  Plan former = plan;
  std::erase_if(former.configurations,
                [](const Configuration& c) { return c.planned.steps.has_value(); });
  if (former.configurations.size() < plan.configurations.size()) former.comparisons.clear();
  if (former.configurations.empty() || !options.probes.empty()) return std::nullopt;

  std::set<std::string> seen;
  const auto old = std::find_if(earlier.rbegin(), earlier.rend(), [&](const record::Run& run) {
    return run.sweep && run.host && run.build && run.host->boot_id == machine.host.boot_id &&
           run.scheduler == former.configurations.front().planned.scheduler &&
           seen.insert(run.sweep->plan).second &&
           run.sweep->plan == FirstReleaseDigest(former, machine, run);
  });
  if (old == earlier.rend()) return std::nullopt;
  if (options.reverb.program &&
      std::ranges::count(old->command, ReverbProgram(options.reverb).string()) == 0) {
    return std::nullopt;
  }
  former.inherited_block = old->sweep->id;
  if (Block(former, machine.host.boot_id, earlier, false).DueFrom(0).empty()) return std::nullopt;
  return former.inherited_block;
}

}  // namespace sweep
