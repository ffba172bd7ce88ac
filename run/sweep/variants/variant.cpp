#include "run/sweep/variants/variant.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "run/base/flag_values.h"
#include "run/base/text.h"
#include "run/record/variant_name.h"

namespace sweep {
namespace {

using record::Policy;

std::chrono::nanoseconds ParseSlice(const std::string& text) {
  if (const auto length = record::SliceLength(text)) return *length;
  throw base::UsageError("a slice is a time above 0 with its unit (us, ms or s), as in slice=30ms");
}

SysctlSetting ParseSysctl(const std::string& name, const std::string& value) {
  const auto in_name = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-';
  };
  if (name.empty() || value.empty() || !std::ranges::all_of(name, in_name) ||
      value.find_first_of(std::string_view("\n\0", 2)) != std::string::npos) {
    throw base::UsageError("write sysctl:NAME=VALUE, with dots in the name");
  }
  return {name, value};
}

/// Returns what the part sets, so that the caller can refuse a second one.
std::string ApplyPart(const std::string& part, Variant& variant) {
  constexpr std::string_view kSysctl = "sysctl:";
  const std::size_t equals = part.find('=');
  const std::string name = std::string(base::Trim(part.substr(0, equals)));
  const std::string value =
      equals == std::string::npos ? "" : std::string(base::Trim(part.substr(equals + 1)));
  std::string word = base::Lower(name);
  host::Scheduling& scheduling = variant.scheduling;
  if (word.starts_with(kSysctl)) {
    return variant.sysctls.emplace_back(ParseSysctl(name.substr(kSysctl.size()), value)).name;
  }
  if (word == "nice") {
    scheduling.nice = static_cast<int>(base::WholeNumber("nice", value, -20, 20));
    return word;
  }
  if (word == "slice") {
    scheduling.slice = ParseSlice(base::Lower(value));
    return word;
  }
  if (word == "rtprio" || word == "idprio") {
    scheduling.policy = word == "rtprio" ? Policy::kRoundRobin : Policy::kIdprio;
    scheduling.priority = value.empty() ? 31 : base::WholeNumber(word, value, 0, 31);
  } else if (word == "batch" && value.empty()) {
    scheduling.policy = Policy::kBatch;
  } else if (word == "idle" && value.empty()) {
    scheduling.policy = Policy::kIdle;
  } else if (word == "rr" && value.empty()) {
    scheduling.policy = Policy::kRoundRobin;
  } else if (word != "default" || !value.empty()) {
    throw base::UsageError(
        "give default, batch, idle, rr, nice=N, slice=TIME, rtprio=N, idprio=N or "
        "sysctl:NAME=VALUE, or several joined by +; repeat --variant for each variant");
  }
  return "the policy";
}

}  // namespace

Variant ParseVariant(const std::string& text) {
  Variant variant{.text = record::CanonicalVariant(text)};
  try {
    std::set<std::string> already_set;
    std::istringstream parts(text + '+');
    for (std::string part; std::getline(parts, part, '+');) {
      if (const auto [what, is_new] = already_set.insert(ApplyPart(part, variant)); !is_new) {
        throw base::UsageError(*what + " is set twice");
      }
    }
    const host::Scheduling& scheduling = variant.scheduling;
    if (scheduling.policy != Policy::kNormal && scheduling.policy != Policy::kBatch &&
        (scheduling.nice != 0 || scheduling.slice)) {
      throw base::UsageError("nice and slice have no effect under that policy");
    }
  } catch (const base::UsageError& error) {
    throw base::UsageError(fmt::format("--variant '{:.80}': {}", text, error.what()));
  }
  return variant;
}

}  // namespace sweep
