// --server: a process outside the job that does the job's work, such as a database.
#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>

#include "run/host/scheduling.h"
#include "run/process/descriptor.h"
#include "run/sweep/variants/setting.h"

namespace sweep {

/// Puts every thread of the server under the scheduling, those that start later included.
class ServerSetting final : public Setting {
 public:
  ServerSetting(pid_t server, const host::Scheduling& wanted) : server_(server), wanted_(wanted) {}

  std::optional<std::string> Apply() override;
  std::optional<std::string> Check() override;
  std::optional<std::string> Restore() override;

 private:
  void StartHeir();
  std::optional<std::string> PutBack();

  pid_t server_;
  host::Scheduling wanted_;
  std::map<int, host::Scheduling> before_;
  pid_t heir_ = 0;  ///< A fork that puts the threads back if the sweep is killed.
  process::Descriptor lifeline_;
};

/// Throws unless the server can be put under the setting and also taken out of it again.
void CheckServerAccepts(pid_t server, const host::Scheduling& wanted);

}  // namespace sweep
