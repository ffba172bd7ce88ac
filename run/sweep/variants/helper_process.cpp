#include "run/sweep/variants/helper_process.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <utility>

#include "run/base/number.h"
#include "run/host/syscalls.h"
#include "run/process/signals.h"

namespace sweep {
namespace {

/// After each of INT, TERM and KILL.
constexpr std::chrono::seconds kHelperGrace{3};

/// The keeper's exit status when a process is beyond its rights, or stuck in the kernel.
constexpr int kHelperSurvived = 3;

class HelperKeeper {
 public:
  using Clock = std::chrono::steady_clock;

  HelperKeeper(const std::string& command, const process::Descriptor& news) : news_(news) {
    const process::Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
    pid_ = StartShell(command, nothing.number(), pipe_.writer.number());
    pipe_.writer.Close();
    news_.Write(fmt::format("{}\n", pid_));
  }

  /// Returns whether nothing is left.
  bool Keep() {
    for (Reap(); !ended_ && !process::StopSignal(); Reap()) Wait(std::chrono::hours(1));
    Announce("was ended by a signal to the process that kept it");
    for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
      if (!Reap()) break;
      host::SignalDescendants(signal);
      host::SignalDescendants(SIGCONT);
      for (const auto deadline = Clock::now() + kHelperGrace; Reap() && Clock::now() < deadline;) {
        Wait(std::chrono::milliseconds(50));
        // One may fork between our finding and our killing it.
        if (signal == SIGKILL) host::SignalDescendants(signal);
      }
    }
    for (int reads = 0; reads < 64 && Wait(Clock::duration::zero());) ++reads;
    news_.Write(output_);
    return !Reap();
  }

 private:
  void Announce(const std::string& ending) {
    if (!std::exchange(ended_, true)) news_.Write(ending + '\n');
  }

  /// Returns whether any child is left.
  bool Reap() {
    while (true) {
      int status = 0;
      const pid_t pid = waitpid(-1, &status, WNOHANG | WUNTRACED);
      if (pid <= 0) return pid == 0;
      if (pid == pid_) Announce(WIFSTOPPED(status) ? "was stopped" : EndingText(status));
    }
  }

  /// Sleeps until there is output or a signal. Returns whether there was output.
  bool Wait(Clock::duration longest) {
    using namespace std::chrono_literals;
    const timespec timeout{.tv_sec = longest / 1s, .tv_nsec = longest % 1s / 1ns};
    pollfd watched{pipe_.reader.number(), POLLIN, 0};
    sigset_t none;
    sigemptyset(&none);
    if (ppoll(&watched, 1, &timeout, &none) <= 0) return false;
    // With output ready, ppoll takes no signal, and a flood would keep out a stop.
    sigset_t blocked;
    sigprocmask(SIG_SETMASK, &none, &blocked);
    sigprocmask(SIG_SETMASK, &blocked, nullptr);
    std::array<char, 1 << 14> chunk{};
    if (const ssize_t got = read(watched.fd, chunk.data(), chunk.size()); got > 0) {
      output_ = OutputTail(output_.append(chunk.data(), got));
    } else {
      pipe_.reader.Close();
    }
    return true;
  }

  const process::Descriptor& news_;
  process::Pipe pipe_;
  pid_t pid_ = 0;
  bool ended_ = false;
  std::string output_;
};

[[noreturn]] void BecomeHelperKeeper(const std::string& command, pid_t sweep,
                                     const process::Descriptor& news) {
  try {
    // Signals arrive only inside Wait, so none falls between a check and the sleep after it.
    sigset_t waking;
    sigemptyset(&waking);
    sigaddset(&waking, SIGCHLD);
    sigaddset(&waking, SIGTERM);
    sigprocmask(SIG_BLOCK, &waking, nullptr);
    std::signal(SIGCHLD, [](int) {});
    setpgid(0, 0);
    host::BecomeReaper();
    host::SignalOnParentDeath(SIGTERM);
    if (getppid() != sweep) _exit(0);
    _exit(HelperKeeper(command, news).Keep() ? 0 : kHelperSurvived);
  } catch (const std::exception&) {
    _exit(1);
  }
}

}  // namespace

HelperProcess::HelperProcess(const std::string& command) {
  process::Pipe news;
  // The keeper holds it too, so the guard acts only when both of us have gone.
  process::Pipe lifeline;
  const pid_t sweep = getpid();
  keeper_ = fork();
  process::Require(keeper_ >= 0, "cannot start a process");
  if (keeper_ == 0) BecomeHelperKeeper(command, sweep, news.writer);
  news.writer.Close();
  news_ = std::move(news.reader);
  const auto group = base::ParseNumber<pid_t>(ReadLine());
  if (!group) throw std::runtime_error("cannot start a process for " + command);
  guard_.emplace(fmt::format("for signal in INT TERM KILL; do kill -s $signal -- -{} || break; "
                             "sleep {}; done 2>/dev/null",
                             *group, kHelperGrace.count()),
                 std::move(lifeline));
}

HelperProcess::~HelperProcess() {
  if (keeper_ != 0) End();
}

std::string HelperProcess::ReadLine() const {
  std::string line;
  for (char c = 0; read(news_.number(), &c, 1) == 1 && c != '\n';) line += c;
  return line;
}

std::optional<std::string> HelperProcess::Ending() {
  if (pollfd watched{news_.number(), POLLIN, 0}; !ending_ && poll(&watched, 1, 0) > 0) {
    ending_ = ReadLine();
    if (ending_->empty()) ending_ = "lost the process that kept it";
  }
  return ending_;
}

HelperProcess::Remains HelperProcess::End() {
  kill(keeper_, SIGTERM);
  kill(keeper_, SIGCONT);
  if (!ending_) ReadLine();
  Remains remains{.output = news_.ReadAll()};
  int status = 0;
  waitpid(std::exchange(keeper_, 0), &status, 0);
  if (WIFSIGNALED(status) && guard_) guard_->Fire(4 * kHelperGrace);
  guard_.reset();
  remains.all_gone = !WIFEXITED(status) || WEXITSTATUS(status) != kHelperSurvived;
  return remains;
}

}  // namespace sweep
