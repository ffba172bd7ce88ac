// The flags that say what runs are made under.
#pragma once

#include <string>
#include <vector>

#include "run/base/flags.h"
#include "run/sweep/variants/variant.h"

namespace sweep {

void AddVariantFlags(base::Flags& flags, std::vector<Variant>& variants);

/// Call after parsing. Throws UsageError if a --set has no --undo.
void CheckVariantFlags(const std::vector<Variant>& variants);

/// The flags that give these variants again.
std::vector<std::string> VariantFlags(const std::vector<Variant>& variants);

/// For --dry-run: what is done around each run, as comment lines. Empty if nothing is.
std::string StepsAroundRun(const Variant& variant);

}  // namespace sweep
