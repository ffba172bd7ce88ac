#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "run/host/process_tree.h"
#include "run/record/record.h"

namespace measure {

/// The table of a job's processes. Its memory grows with those alive at once, and no further.
class Ledger {
 public:
  /// Enough for 1024 ranks and their launcher.
  static constexpr std::size_t kMostProcesses = 1100;
  static constexpr std::size_t kMostSums = 40;

  /// All the processes alive at `now`, counted from the job's start.
  void Add(record::Seconds now, const std::vector<host::ProcessSample>& processes);

  /// Single processes by pid, then sums by CPU time. Call it once, when the job has ended.
  /// What the samples missed of `job_cpu` gets a last row, whose count is 0.
  std::vector<record::Process> Close(record::Seconds job_cpu);

  /// After Close: the CPU time that fell between samples.
  record::Seconds missed() const { return missed_; }

  /// After Close. Empty unless nearly all the CPU time went to two or more processes of one name
  /// that each wanted one CPU nearly throughout: only their shares should have been equal.
  std::optional<double> Skew() const;

 private:
  struct Account {
    record::Process row;  ///< Its counters are those of threads that have gone.
    std::map<int, host::ThreadCounters> threads;
    record::Seconds first{};
    record::Seconds last{};
    record::Seconds wanted_one_cpu{};
  };

  void Retire(Account account);
  void SumTheShortLived();
  void KeepLargestSums(std::size_t count);

  std::map<pid_t, Account> alive_;
  std::vector<Account> ended_;
  std::map<std::string, record::Process> sums_;
  record::Seconds now_{};
  record::Seconds job_cpu_{};
  record::Seconds missed_{};
};

}  // namespace measure
