// Tells a typed command from prose and from what programs print.
#pragma once

#include <optional>
#include <string_view>

namespace paste {

/// The command, if the line can only be one: it has a prompt, or starts with mpirun.
std::optional<std::string_view> TypedCommand(std::string_view line);

/// The command, if the line reads as one without a prompt. make echoes such lines too.
/// With `any_program`, an option or a path is enough after a name that we do not know.
std::optional<std::string_view> BareCommand(std::string_view line, bool any_program);

}  // namespace paste
