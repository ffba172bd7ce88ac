// Keeps the names of hosts and users out of what people paste into public mail.
#pragma once

#include <string>
#include <string_view>

#include "run/record/record.h"

namespace analysis {

/// Puts HOST and USER where the text uses them as names: in a path, beside an @, or after a word
/// such as "on" or --host. A host called "build" leaves "make build" as it is.
std::string HideNames(std::string_view text, const record::Host& host);

/// Does so in every text of the run, and puts the machine's id in place of its name.
void Anonymise(record::Run& run);

}  // namespace analysis
