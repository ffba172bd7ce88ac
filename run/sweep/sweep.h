#pragma once

#include <string>
#include <vector>

#include "run/base/flag_values.h"
#include "run/host/kernel.h"

namespace sweep {

/// All of reverb-sweep. `arguments` lacks the program's name.
base::ExitStatus Main(const std::vector<std::string>& arguments, host::Kernel& kernel);

}  // namespace sweep
