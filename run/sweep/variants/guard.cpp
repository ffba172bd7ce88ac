#include "run/sweep/variants/guard.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <thread>
#include <utility>

#include "run/base/shell_text.h"
#include "run/process/signals.h"

namespace sweep {
namespace {

constexpr off_t kKeptOutputBytes = 2000;

process::Descriptor NamelessFile() {
  std::string name = std::filesystem::temp_directory_path() / "reverb-XXXXXX";
  process::Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  process::Require(file.is_open(), "cannot make " + name);
  unlink(name.c_str());
  return file;
}

}  // namespace

pid_t StartShell(const std::string& command, int in, int out) {
  const pid_t pid = fork();
  process::Require(pid >= 0, "cannot start a process");
  // On both sides, so that the group exists whichever runs first. Ctrl-C does not reach it.
  setpgid(pid, pid);
  if (pid > 0) return pid;
  dup2(in, STDIN_FILENO);
  dup2(out, STDOUT_FILENO);
  dup2(out, STDERR_FILENO);
  process::ResetSignals();
  execl("/bin/sh", "sh", "-c", command.c_str(), nullptr);
  _exit(127);
}

std::string EndingText(int wait_status) {
  return WIFEXITED(wait_status) ? fmt::format("exited with status {}", WEXITSTATUS(wait_status))
                                : "was ended by " + process::SignalName(WTERMSIG(wait_status));
}

std::string OutputTail(const std::string& output) {
  return output.substr(output.size() - std::min<std::size_t>(output.size(), kKeptOutputBytes));
}

Guard::Guard(const std::string& command, process::Pipe lifeline)
    : lifeline_(std::move(lifeline.writer)),
      output_(NamelessFile()),
      // A service manager sends TERM to every process at once.
      pid_(StartShell("trap '' HUP INT TERM; read -r nothing; trap - HUP INT TERM; exec " +
                          base::ShellCommand({"/bin/sh", "-c", command}) + " </dev/null",
                      lifeline.reader.number(), output_.number())) {}

Guard::~Guard() {
  if (pid_ != 0) Dismiss();
}

void Guard::Dismiss() {
  kill(-pid_, SIGKILL);
  waitpid(std::exchange(pid_, 0), nullptr, 0);
}

std::optional<std::string> Guard::Fire(record::Seconds patience) {
  lifeline_.Write("\n");
  const auto deadline = std::chrono::steady_clock::now() + patience;
  int status = 0;
  while (waitpid(pid_, &status, WNOHANG) == 0) {
    if (std::chrono::steady_clock::now() > deadline) {
      Dismiss();
      return fmt::format("was still running after {:g} s", patience.count());
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  pid_ = 0;
  return status == 0 ? std::nullopt : std::optional(EndingText(status));
}

std::string Guard::Output() const {
  const off_t size = lseek(output_.number(), 0, SEEK_END);
  lseek(output_.number(), std::max<off_t>(size - kKeptOutputBytes, 0), SEEK_SET);
  return OutputTail(output_.ReadAll());
}

}  // namespace sweep
