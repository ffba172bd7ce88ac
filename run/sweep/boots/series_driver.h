// Does one boot's share of a series: at most one block, and at most one reboot.
#pragma once

#include <string>

#include "run/process/descriptor.h"
#include "run/sweep/boots/series.h"

namespace sweep {

class SeriesDriver {
 public:
  /// The caller holds the lock of `files`, and has checked that the series can be trusted.
  SeriesDriver(Series series, const SeriesFiles& files, const BootHost& host);

  /// Both throw if the series has stopped, once it is removed and the reason is saved.
  void Begin();
  void Resume();

  /// Removes the series, takes back a selected boot, and saves the reason.
  void Stop(const std::string& reason);

 private:
  enum class Stopping { kIfAsked, kNever };

  void StopOnFailure(void (SeriesDriver::*steps)());
  void FirstSteps();
  void StepsAfterBoot();
  void CheckBoot() const;
  void AwaitQuiet() const;
  void RunBlock();
  void FinishOrReboot();
  void ThrowIfAsked() const;

  /// Its output goes to the log and to ours. Returns the status that wait gives.
  int Run(const base::Strings& argv, Stopping stopping);
  void Require(const std::string& what, const base::Strings& argv);
  void Note(const std::string& text) const;
  std::string BlockName() const;

  Series series_;
  const SeriesFiles& files_;
  const BootHost& host_;
  std::string boot_id_;
  process::Descriptor log_;
  std::string last_output_;
};

}  // namespace sweep
