#pragma once

#include "run/collect/options.h"

namespace collect {

/// All of reverb-collect. `arguments` lacks the program's name.
base::ExitStatus Main(const base::Strings& arguments);

}  // namespace collect
