#pragma once

#include <iostream>
#include <string>

namespace sweep {

inline void Say(const std::string& message) { std::cerr << "reverb-sweep: " + message + '\n'; }

}  // namespace sweep
