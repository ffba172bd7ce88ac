#include "run/probes/pmpi/hidden_function.h"

#include <unistd.h>

#include <cstdio>

namespace pmpi {

[[gnu::noinline]] void* HiddenFunction::Address() {
  if (address_ == nullptr) address_ = FindSymbol(RTLD_NEXT, name_);
  if (address_ == nullptr) {
    std::fprintf(stderr, "reverb-sweep: the program calls %s, but not Open MPI's\n", name_);
    _exit(127);
  }
  return address_;
}

}  // namespace pmpi
