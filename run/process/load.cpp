#include "run/process/load.h"

#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <utility>

#include "run/host/process_clock.h"
#include "run/host/syscalls.h"
#include "run/process/descriptor.h"
#include "run/process/signals.h"

namespace process {

Load::Load(int count, int nice) {
  const pid_t parent = getpid();
  for (int i = 0; i < count; ++i) {
    const pid_t pid = fork();
    Require(pid >= 0, "cannot start a process for --load");
    if (pid == 0) {
      ResetSignals();
      host::SignalOnParentDeath(SIGKILL);
      for (volatile bool spin = getppid() == parent; spin;) {
      }
      _exit(0);
    }
    running_.push_back(pid);
    if (const auto fault = host::Enforce(pid, {.nice = nice})) {
      throw std::runtime_error("--load-nice: " + *fault);
    }
  }
}

record::Seconds Load::CpuTime() const {
  record::Seconds total = cpu_of_stopped_;
  for (const pid_t pid : running_) total += host::CpuTimeOf(pid);
  return total;
}

bool Load::Stop() {
  // One that has been reaped is no longer ours, and its id may be another process's by now.
  const bool all_ran =
      std::erase_if(running_, [](pid_t pid) { return waitpid(pid, nullptr, WNOHANG) != 0; }) == 0;
  for (const pid_t pid : running_) kill(pid, SIGKILL);
  for (const pid_t pid : std::exchange(running_, {})) {
    rusage used{};
    wait4(pid, nullptr, 0, &used);
    cpu_of_stopped_ += host::ToSeconds(used.ru_utime) + host::ToSeconds(used.ru_stime);
  }
  return all_ran;
}

}  // namespace process
