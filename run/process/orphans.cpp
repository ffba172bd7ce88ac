#include "run/process/orphans.h"

#include <sys/wait.h>

#include <csignal>
#include <set>
#include <thread>

#include "run/host/syscalls.h"

namespace process {

Orphans::Orphans() : was_reaper_(host::IsReaper()) {
  if (!was_reaper_) host::BecomeReaper();
  tree_ = host::ProcessTree::FromNow(host::ProcessTree::Detail::kStates);
}

Orphans::~Orphans() {
  if (!was_reaper_) host::StopReaping();
}

void Orphans::End() {
  // As patient as the supervisor: two seconds for TERM, and two for KILL.
  constexpr int kTriesEach = 40;
  std::set<pid_t> asked;
  for (int tries = 0; tries < 2 * kTriesEach; ++tries) {
    const std::vector<host::ProcessSample> left = tree_->Sample();
    if (left.empty() && tries > 0) return;
    for (const host::ProcessSample& process : left) {
      if (waitpid(process.pid, nullptr, WNOHANG) > 0) continue;
      if (tries >= kTriesEach) {
        kill(process.pid, SIGKILL);
      } else if (asked.insert(process.pid).second) {
        kill(process.pid, SIGTERM);
        kill(process.pid, SIGCONT);
      }
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
}

}  // namespace process
