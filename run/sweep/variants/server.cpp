#include "run/sweep/variants/server.h"

#include <fmt/format.h>

#include <tuple>

#include "run/host/syscalls.h"
#include "run/process/job.h"
#include "run/sweep/say.h"

namespace sweep {

ServerSetting::ServerSetting(pid_t server, const host::Scheduling& wanted)
    : server_(server), wanted_(wanted) {
  const std::vector<int> threads = host::ThreadsOf(server);
  for (const int thread : threads) {
    if (const auto old = host::GetScheduling(thread)) before_[thread] = host::AsRequested(*old);
  }
  // Twice, for threads that an unchanged one started during the first pass. Fault() reads back.
  for (const int thread : threads) std::ignore = host::SetScheduling(thread, wanted);
  for (const int thread : host::ThreadsOf(server))
    std::ignore = host::SetScheduling(thread, wanted);
}

ServerSetting::~ServerSetting() {
  if (!before_.contains(server_)) return;
  for (const int thread : host::ThreadsOf(server_)) {
    // A new thread would have inherited the server's own setting.
    const host::Scheduling& old = before_[before_.contains(thread) ? thread : server_];
    if (const auto fault = host::Enforce(thread, old)) {
      Say(fmt::format("warning: cannot put back the server's thread {}: {}", thread, *fault));
    }
  }
}

std::optional<std::string> ServerSetting::Fault() const {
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
  if (const auto fault = ServerSetting(server, wanted).Fault()) {
    throw std::runtime_error(*fault + "; run as the server's user, or as root");
  }
}

}  // namespace sweep
