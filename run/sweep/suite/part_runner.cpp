#include "run/sweep/suite/part_runner.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <regex>

#include "run/base/text.h"
#include "run/host/syscalls.h"
#include "run/process/descriptor.h"
#include "run/process/job.h"
#include "run/process/signals.h"

namespace sweep {
namespace {

base::Strings PartCommand(const SuitePart& part, const char* last_flag) {
  // The scripts are to call this very program, whatever the user's environment names.
  const std::filesystem::path self = host::OwnExecutable();
  setenv("REVERB_BIN", self.parent_path().c_str(), 1);
  setenv("REVERB_SWEEP", self.c_str(), 1);
  base::Strings argv = part.argv;
  argv.emplace_back(last_flag);
  return argv;
}

}  // namespace

PartPlan PlanPart(const SuitePart& part) {
  using enum PartPlan::State;
  const process::JobResult result = process::RunJob({.argv = PartCommand(part, "--dry-run")});
  if (const auto fault = process::WhyFailed(result, part.argv[0])) {
    const std::string said(base::Trim(result.err));
    // The words of `need`, in the experiments' common.sh.
    if (const auto at = said.find(".sh: needs "); at != std::string::npos) {
      return {.state = kNotInstalled, .text = "it" + said.substr(said.find(' ', at))};
    }
    const bool wrong_call = result.usage.code == static_cast<int>(base::ExitStatus::kWrongCall);
    return {.state = wrong_call ? kWrongCall : kFailed,
            .text = said.empty() ? *fault : base::Replaced(said, "reverb-sweep: ", "")};
  }
  const std::string summary(base::Before(result.out, "\n\n"));
  std::smatch runs;
  if (std::regex_search(summary, runs, std::regex("([0-9]+) runs? of "))) {
    return {.runs = std::stoi(runs[1]), .text = result.out};
  }
  if (base::Contains(summary, "complete")) return {.text = result.out};
  return {.state = kFailed, .text = "its plan cannot be read: " + summary};
}

bool RunPart(const SuitePart& part) {
  base::Strings words = PartCommand(part, "--no-report");
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  const pid_t suite = getpid();
  const pid_t child = fork();
  process::Require(child >= 0, "cannot start a process");
  if (child == 0) {
    // Not ResetSignals, which would undo a nohup.
    std::signal(SIGTERM, SIG_DFL);
    std::signal(SIGPIPE, SIG_DFL);
    host::SignalOnParentDeath(SIGTERM);
    if (getppid() == suite) execvp(argv[0], argv.data());
    std::perror(argv[0]);
    _exit(1);
  }
  process::PassStopTo(child);
  int status = 0;
  const bool ended = waitpid(child, &status, 0) == child;
  process::PassStopTo(0);
  return ended && status == 0;
}

}  // namespace sweep
