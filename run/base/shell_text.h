// Commands as text that sh reads back unchanged.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace base {

/// Quotes only the words that need it.
std::string ShellCommand(const std::vector<std::string>& argv);

/// The same command in lines of ASCII, at most `width` wide, each ending in a newline.
std::string WrapCommand(std::string_view command, std::size_t width);

}  // namespace base
