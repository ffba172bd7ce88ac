#include "run/sweep/variants/server.h"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <tuple>
#include <utility>

#include "run/host/syscalls.h"
#include "run/process/job.h"

namespace sweep {

std::optional<std::string> ServerSetting::Apply() {
  const std::vector<int> threads = host::ThreadsOf(server_);
  for (const int thread : threads) {
    if (const auto old = host::GetScheduling(thread)) before_[thread] = host::AsRequested(*old);
  }
  StartHeir();
  // Twice, for threads that an unchanged one started during the first pass. Check reads back.
  for (const int thread : threads) std::ignore = host::SetScheduling(thread, wanted_);
  for (const int thread : host::ThreadsOf(server_))
    std::ignore = host::SetScheduling(thread, wanted_);
  return Check();
}

void ServerSetting::StartHeir() {
  process::Pipe lifeline;
  const pid_t heir = fork();
  process::Require(heir >= 0, "cannot start a process");
  if (heir == 0) {
    setpgid(0, 0);
    lifeline.writer.Close();
    lifeline.reader.ReadAll();
    _exit(PutBack() ? 1 : 0);
  }
  heir_ = heir;
  lifeline_ = std::move(lifeline.writer);
}

std::optional<std::string> ServerSetting::PutBack() {
  if (!before_.contains(server_)) return std::nullopt;
  std::optional<std::string> stuck;
  for (const int thread : host::ThreadsOf(server_)) {
    // A new thread would have inherited the server's own setting.
    const host::Scheduling& old = before_[before_.contains(thread) ? thread : server_];
    if (const auto fault = host::Enforce(thread, old); fault && host::GetScheduling(thread)) {
      stuck = fmt::format("the server's thread {} cannot be put back: {}", thread, *fault);
    }
  }
  return stuck;
}

std::optional<std::string> ServerSetting::Restore() {
  auto stuck = PutBack();
  if (heir_ != 0) {
    kill(heir_, SIGKILL);
    waitpid(std::exchange(heir_, 0), nullptr, 0);
  }
  return stuck;
}

std::optional<std::string> ServerSetting::Check() {
  if (!host::GetScheduling(server_))
    return fmt::format("the server, process {}, has gone", server_);
  for (const int thread : host::ThreadsOf(server_)) {
    const auto actual = host::GetScheduling(thread);
    if (const auto mismatch = actual ? host::Mismatch(wanted_, *actual) : std::nullopt) {
      return fmt::format("the variant does not reach the server's thread {}: {}", thread,
                         *mismatch);
    }
  }
  return std::nullopt;
}

void CheckServerAccepts(pid_t server, const host::Scheduling& wanted) {
  const auto own = host::GetScheduling(server);
  if (!own) throw std::runtime_error(fmt::format("--server: there is no process {}", server));
  // Anyone may raise a nice level, but only root may lower it again.
  if (const auto fault = process::TryInChild({wanted, host::AsRequested(*own)})) {
    throw std::runtime_error("the server could not be put back after a run: " + *fault);
  }
  ServerSetting setting(server, wanted);
  const SettledAttempt trial = RunUnder({&setting}, {}, [] { return Attempt{}; });
  if (const auto& fault = trial.attempt.run.reason) {
    throw std::runtime_error(*fault + "; run as the server's user, or as root");
  }
}

}  // namespace sweep
