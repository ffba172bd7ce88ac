#include "run/analysis/privacy.h"

#include <algorithm>
#include <cctype>

namespace analysis {
namespace {

bool InWord(const std::string& text, std::size_t at) {
  return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
}

}  // namespace

void NameHider::Learn(const record::Host& host) {
  stand_ins_.try_emplace(host.user, "USER");
  stand_ins_.try_emplace(host.name, "HOST");
  stand_ins_.try_emplace(host.name.substr(0, host.name.find('.')), "HOST");
  stand_ins_.erase("");
  stand_ins_.erase("localhost");
}

std::string NameHider::Hide(const std::string& text) const {
  std::string hidden;
  bool in_option_name = false;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] == '-' && (at == 0 || text[at - 1] == ' ')) in_option_name = true;
    if (text[at] != '-' && !InWord(text, at)) in_option_name = false;
    const bool may_start = !in_option_name && (at == 0 || !InWord(text, at - 1));
    const auto name = std::ranges::find_if(stand_ins_, [&](const auto& entry) {
      return may_start && text.compare(at, entry.first.size(), entry.first) == 0 &&
             !InWord(text, at + entry.first.size());
    });
    if (name == stand_ins_.end()) {
      hidden += text[at++];
    } else {
      hidden += name->second;
      at += name->first.size();
    }
  }
  return hidden;
}

}  // namespace analysis
