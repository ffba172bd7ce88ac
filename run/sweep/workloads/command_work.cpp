#include "run/sweep/workloads/command_work.h"

#include <fmt/format.h>

#include <algorithm>

#include "run/base/shell_text.h"
#include "run/base/text.h"
#include "run/host/syscalls.h"
#include "run/record/identity.h"
#include "run/record/names.h"
#include "run/sweep/say.h"
#include "run/sweep/variants/server.h"

namespace sweep {
namespace {

constexpr std::string_view kPlaceholder = "{n}";

std::string WithCount(const std::string& text, std::optional<int> n) {
  return n ? base::Replaced(text, kPlaceholder, std::to_string(*n)) : text;
}

std::string LogOf(const process::JobResult& result) {
  return fmt::format("== standard output\n{}\n== standard error\n{}", result.out, result.err);
}

/// `server` is the growth of the server's counters, all zero if there is none.
void NoteUsage(const process::JobUsage& usage, const host::ProcessCounters& server,
               record::Run& run) {
  run.wall = usage.wall;
  run.user = usage.user + server.user;
  run.sys = usage.sys + server.sys;
  run.cpu = run.total_cpu = *run.user + *run.sys;
  if (run.load > 0) run.load_share = usage.load_cpu / (usage.wall * run.load);
  run.max_rss_bytes = usage.max_rss_bytes;
  run.voluntary_switches = usage.voluntary_switches;
  run.involuntary_switches = usage.involuntary_switches;
  // A command that is over within a tick leaves nothing to divide.
  const host::CpuTimes ticks = usage.ticks.value_or(host::CpuTimes{});
  if (const record::Seconds offered = ticks.busy + ticks.idle; offered > record::Seconds(0)) {
    run.idle_share = ticks.idle / offered;
    run.other_share = (ticks.busy - *run.total_cpu - usage.load_cpu) / offered;
  }
}

void NoteMetric(const MetricReader& reader, const process::JobResult& result, record::Run& run) {
  const auto in_out = reader.Find(result.out);
  const auto in_err = reader.Find(result.err);
  if (!in_out && !in_err) {
    Reject(run, record::Status::kFailed,
           fmt::format("--metric found no number for {} in the output, which is under logs/",
                       reader.name()));
  } else if (in_out && in_err && in_out->value != in_err->value) {
    // Which of two streams came last cannot be told.
    Reject(run, record::Status::kFailed,
           "--metric matches both standard output and standard error; narrow the pattern");
  } else {
    run.metric = in_out ? in_out : in_err;
  }
}

}  // namespace

bool TakesCount(const CommandOptions& command) {
  return std::ranges::any_of(command.argv, [](const std::string& word) {
    return word.find(kPlaceholder) != std::string::npos;
  });
}

CommandWork::CommandWork(const Options& options, const Machine& machine)
    : options_(options), own_(options.command), counts_(1) {
  std::error_code error;
  folder_ = std::filesystem::canonical(own_.folder.value_or("."), error);
  if (error || !is_directory(folder_)) {
    throw std::runtime_error(fmt::format("--chdir: {} is not a folder", own_.folder.value_or(".")));
  }
  if (options.counts) {
    const std::vector<int> counts = ParseCounts(*options.counts, machine.counts());
    counts_.assign(counts.begin(), counts.end());
  }
  if (own_.metric) metric_.emplace(*own_.metric, own_.better.value());
}

record::Workload CommandWork::Identity() const {
  std::string name = own_.name.value_or(std::filesystem::path(own_.argv[0]).filename());
  // The report gives that name an ideal and a boss, which a timed command does not have.
  if (name == "reverbmp") name += " as a command";
  std::vector<std::string> parts = {name, own_.metric.value_or(""),
                                    own_.better ? std::string(Name(*own_.better)) : "",
                                    own_.server_pid ? "with a server" : ""};
  if (own_.work_id) {
    parts.push_back(*own_.work_id);
  } else {
    parts.insert(parts.end(), {folder_, own_.prepare.value_or("")});
    parts.insert(parts.end(), own_.argv.begin(), own_.argv.end());
  }
  return {.name = name,
          .version = 1,
          .id = record::Digest(parts),
          .argv = own_.argv,
          .filesystem = host::FileSystemType(folder_)};
}

std::vector<record::Run> CommandWork::Planned(const record::Run& base) const {
  std::vector<record::Run> runs(counts_.size(), base);
  const record::Workload workload = Identity();
  for (std::size_t i = 0; i < runs.size(); ++i) {
    runs[i].workload = workload;
    runs[i].n = counts_[i];
  }
  return runs;
}

void CommandWork::Admit(const Variant& variant) const {
  if (variant.scheduling.policy == record::Policy::kRoundRobin && !options_.timeout) {
    throw std::runtime_error("a real-time command can starve the machine, so give a --timeout");
  }
  if (own_.server_pid) CheckServerAccepts(*own_.server_pid, variant.scheduling);
}

process::Job CommandWork::JobFor(const Configuration& configuration) const {
  process::Job job = BasicJob(configuration, own_.argv);
  for (std::string& word : job.argv) word = WithCount(word, configuration.planned.n);
  job.folder = folder_;
  job.timeout = options_.timeout;
  return job;
}

std::optional<Attempt> CommandWork::FailureToPrepare(const record::Run& planned) const {
  if (!own_.prepare) return std::nullopt;
  const process::Job job{.argv = {"sh", "-c", WithCount(*own_.prepare, planned.n)},
                         .folder = folder_,
                         .timeout = options_.timeout};
  const process::JobResult result = process::RunJob(job);
  Attempt attempt{.run = planned, .log = LogOf(result)};
  NoteJob(job, result, attempt.run);
  if (!attempt.run.reason) return std::nullopt;
  attempt.run.reason->insert(0, "--prepare: ");
  return attempt;
}

Attempt CommandWork::Measure(const Configuration& configuration) const {
  const auto server_counters = [&] {
    return (own_.server_pid ? host::ReadCounters(*own_.server_pid) : std::nullopt)
        .value_or(host::ProcessCounters{});
  };
  const process::Job job = JobFor(configuration);
  const host::ProcessCounters before = server_counters();
  const process::JobResult result = process::RunJob(job);
  const host::ProcessCounters after = server_counters();
  // A server that has gone has no counters, and the caller rejects the run.
  const host::ProcessCounters server{.user = std::max(after.user, before.user) - before.user,
                                     .sys = std::max(after.sys, before.sys) - before.sys};

  record::Run run = configuration.planned;
  NoteJob(job, result, run);
  if (run.status == record::Status::kOk) {
    NoteUsage(result.usage, server, run);
    if (own_.server_pid) run.server_cpu = server.user + server.sys;
    if (metric_) NoteMetric(*metric_, result, run);
    if (result.usage.left_running) {
      Say("warning: the command left processes running, which were ended and not waited for");
    }
  }
  return {.run = run, .log = LogOf(result)};
}

Attempt CommandWork::Execute(const Configuration& configuration) const {
  if (auto failure = FailureToPrepare(configuration.planned)) return *failure;
  if (!own_.server_pid) return Measure(configuration);
  const ServerSetting setting(*own_.server_pid, configuration.variant.scheduling);
  Attempt attempt{.run = configuration.planned};
  auto fault = setting.Fault();
  if (!fault) {
    attempt = Measure(configuration);
    fault = setting.Fault();
  }
  if (fault) Reject(attempt.run, record::Status::kInvalid, *fault);
  return attempt;
}

std::string CommandWork::RepeatCommand(const std::vector<std::string>& common_flags) const {
  if (own_.repeat_as) return *own_.repeat_as + ' ' + base::ShellCommand(common_flags);
  std::vector<std::string> argv = {"reverb-sweep"};
  argv.insert(argv.end(), common_flags.begin(), common_flags.end());
  const auto add = [&](const char* flag, const std::optional<std::string>& value) {
    if (value) argv.insert(argv.end(), {flag, *value});
  };
  add("--prepare", own_.prepare);
  add("--metric", own_.metric);
  if (own_.better) add("--better", std::string(Name(*own_.better)));
  add("--chdir", own_.folder);
  if (own_.server_pid) add("--server", std::to_string(*own_.server_pid));
  add("--name", own_.name);
  add("--work-id", own_.work_id);
  argv.emplace_back("--");
  argv.insert(argv.end(), own_.argv.begin(), own_.argv.end());
  return base::ShellCommand(argv);
}

}  // namespace sweep
