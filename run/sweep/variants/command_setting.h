// Variants that are the user's own commands: a helper (--with), or a switch (--set and --undo).
#pragma once

#include <memory>

#include "run/host/kernel.h"
#include "run/sweep/variants/setting.h"

namespace sweep {

/// For a variant that has commands. Keep it from run to run: a helper's first start shows whether
/// it loads a scheduler, and so what to wait for.
std::unique_ptr<Setting> MakeCommandSetting(const Variant& variant, const host::Kernel& kernel);

}  // namespace sweep
