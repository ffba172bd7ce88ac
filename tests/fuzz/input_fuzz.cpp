// The readers of what users type for reverbmp and reverb-sweep. Refusing is fine; crashing is not.

#include <cstdint>
#include <stdexcept>
#include <string>

#include "reverb/input_file.h"
#include "run/sweep/plan/counts.h"
#include "run/sweep/variants/variant.h"
#include "run/sweep/workloads/hostfile.h"

namespace {

void AllowRefusal(auto read) {
  try {
    read();
  } catch (const std::runtime_error&) {
    // A message for the user.
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(data, data + size);
  AllowRefusal([&] { reverb::MakeInput(reverb::ParseSettings(text, "input")); });
  AllowRefusal([&] { sweep::ParseHostfile(text, "hostfile", {"box", 4}); });
  AllowRefusal([&] { sweep::ParseCounts(text, {8, 16}); });
  AllowRefusal([&] { sweep::ParseVariant(text); });
  return 0;
}
