// The raw facts that FreeBsdKernel interprets. The real ones come from syscalls_freebsd.cpp.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

namespace host {

struct Sysctl {
  enum class Type { kText, kSigned, kUnsigned, kOpaque };

  Type type = Type::kOpaque;
  bool writable = false;  ///< By root, at run time.
  std::string bytes;      ///< As the kernel returns them: text ends in a zero.
};

/// From a kinfo_proc. ki_lastcpu is brought up to date only when the thread leaves a CPU.
inline std::optional<int> ThreadCpu(int on_cpu, int last_cpu) {
  const int cpu = on_cpu >= 0 ? on_cpu : last_cpu;
  return cpu >= 0 ? std::optional(cpu) : std::nullopt;
}

class FreeBsdSystem {
 public:
  virtual ~FreeBsdSystem() = default;

  virtual std::optional<Sysctl> Read(const std::string& name) const = 0;
  virtual std::error_code Write(const std::string& name, const std::string& bytes) = 0;

  /// The full name of every leaf below a node such as "kern.sched".
  virtual std::vector<std::string> Leaves(const std::string& node) const = 0;

  virtual bool IsRoot() const = 0;
  virtual bool ProcessRuns(const std::string& name) const = 0;
  virtual bool MallocIsDebug() const = 0;

  /// "/" outside tests.
  virtual std::filesystem::path Root() const = 0;
};

}  // namespace host
