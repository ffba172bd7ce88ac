// --server: a process outside the job that does the job's work, such as a database.
#pragma once

#include <sys/types.h>

#include <map>
#include <optional>
#include <string>

#include "run/host/scheduling.h"

namespace sweep {

/// While this lives, every thread of the server is under the setting. Then they go back.
class ServerSetting {
 public:
  ServerSetting(pid_t server, const host::Scheduling& wanted);
  ServerSetting(const ServerSetting&) = delete;
  ServerSetting& operator=(const ServerSetting&) = delete;
  ~ServerSetting();

  /// Why some thread, old or new, is not under the setting now.
  std::optional<std::string> Fault() const;

 private:
  pid_t server_;
  host::Scheduling wanted_;
  std::map<int, host::Scheduling> before_;
};

/// Throws unless the server can be put under the setting and also taken out of it again.
void CheckServerAccepts(pid_t server, const host::Scheduling& wanted);

}  // namespace sweep
