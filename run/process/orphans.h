#pragma once

#include <memory>

#include "run/host/process_tree.h"

namespace process {

/// While this lives, a job whose supervisor is killed falls to this process, and not to init.
class Orphans {
 public:
  Orphans();
  Orphans(const Orphans&) = delete;
  Orphans& operator=(const Orphans&) = delete;
  ~Orphans();

  /// Ends every descendant that came of a child started since, and no other.
  void End();

 private:
  bool was_reaper_;
  std::unique_ptr<host::ProcessTree> tree_;
};

}  // namespace process
