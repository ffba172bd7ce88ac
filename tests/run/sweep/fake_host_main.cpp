// reverb-sweep with real processes and signals, but with the kernel's facts taken from ./tree.

#include "run/host/freebsd_kernel.h"
#include "run/host/linux_kernel.h"
#include "run/sweep/sweep.h"
#include "tests/support/fake_freebsd.h"

int main(int argc, char** argv) {
  const auto tree = std::filesystem::absolute("tree");
  support::FakeFreeBsd system(tree);
  host::FreeBsdKernel freebsd(system);
  host::LinuxKernel linux_kernel(tree);
  return static_cast<int>(
      sweep::Main({argv + 1, argv + argc},
                  exists(tree / "sysctl") ? static_cast<host::Kernel&>(freebsd) : linux_kernel));
}
