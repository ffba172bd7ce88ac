#include "run/host/syscalls.h"
#include "run/sweep/boots/boots.h"

int main(int argc, char** argv) {
  return static_cast<int>(
      sweep::MainWithBoots({argv + 1, argv + argc}, {.kernel = host::NativeKernel(), .root = "/"}));
}
