#pragma once

#include <sys/types.h>

#include <filesystem>

#include "run/host/next_boot.h"

namespace sweep {

/// The machine that gets rebooted. Only main.cpp gives "/": with a test's tree as the root, no
/// path leads to the real reboot command or start-up folder.
struct BootHost {
  host::Kernel& kernel;
  std::filesystem::path root;
  uid_t superuser = 0;

  host::NextBoot next_boot() const { return {kernel, root}; }
};

}  // namespace sweep
