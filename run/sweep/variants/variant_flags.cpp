#include "run/sweep/variants/variant_flags.h"

#include <algorithm>

namespace sweep {

void AddVariantFlags(base::Flags& flags, std::vector<Variant>& variants) {
  flags
      .Add("--variant", "SPEC",
           "A setting to run under; repeat for more: default, batch, idle, rr, nice=5, "
           "slice=30ms, rtprio=N, idprio=N, sysctl:NAME=VALUE, or several joined by +",
           [&](const std::string& text) {
             if (std::ranges::count(variants, text, &Variant::text) > 0) return;
             variants.push_back(ParseVariant(text));
           })
      .Repeats()
      .Common();
}

}  // namespace sweep
