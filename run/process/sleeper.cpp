#include "run/process/sleeper.h"

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <new>
#include <stdexcept>
#include <utility>

#include "run/host/syscalls.h"
#include "run/process/signals.h"

namespace process {

Sleeper::Sleeper(const std::optional<host::Scheduling>& scheduling) {
  constexpr std::size_t kBytes = sizeof(measure::Wakeups);
  void* memory = mmap(nullptr, kBytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
  Require(memory != MAP_FAILED, "no memory for --latency");
  wakeups_.reset(new (memory) measure::Wakeups, [](void* mapped) { munmap(mapped, kBytes); });
  const pid_t parent = getpid();
  pid_ = fork();
  Require(pid_ >= 0, "cannot start a process for --latency");
  if (pid_ == 0) {
    ResetSignals();
    host::SignalOnParentDeath(SIGKILL);
    gate_.writer.Close();
    if (char go = 0; getppid() == parent && read(gate_.reader.number(), &go, 1) == 1)
      wakeups_->Run();
    _exit(0);
  }
  if (const auto fault = scheduling ? host::Enforce(pid_, *scheduling) : std::nullopt) {
    kill(pid_, SIGKILL);
    throw std::runtime_error(*fault);
  }
}

Sleeper::~Sleeper() {
  Start();
  Stop();
  Join();
}

bool Sleeper::Join() {
  const pid_t pid = std::exchange(pid_, 0);
  if (pid == 0) return false;
  int status = 0;
  // One that has been reaped is no longer ours, and its id may be another process's by now.
  pid_t got = waitpid(pid, &status, WNOHANG);
  if (got == 0) {
    kill(pid, SIGCONT);
    got = waitpid(pid, &status, 0);
  }
  return got == pid && status == 0;
}

}  // namespace process
