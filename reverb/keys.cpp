#include "reverb/keys.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <limits>
#include <variant>

#include "reverb/modes.h"
#include "run/base/number.h"

namespace reverb {
namespace {

template <class Number>
struct Range {
  Number Input::*member;
  Number least;
  Number most;
};
using Real = Range<double>;
using Whole = Range<std::uint64_t>;

struct Key {
  std::string_view name;
  std::variant<Real, Whole> range;
};

constexpr std::array<Key, 17> kKeys = {{
    {"frequency_hz", Real{&Input::frequency_hz, 1, 20000}},
    {"water_depth_m", Real{&Input::water_depth_m, 1, 10000}},
    {"water_speed_m_per_s", Real{&Input::water_speed_m_per_s, 1000, 2000}},
    {"bottom_speed_m_per_s", Real{&Input::bottom_speed_m_per_s, 1000, 6000}},
    {"density_ratio", Real{&Input::density_ratio, 1, 5}},
    {"bottom_attenuation_db_per_wavelength",
     Real{&Input::bottom_attenuation_db_per_wavelength, 0, 2}},
    {"lambert_db", Real{&Input::lambert_db, -60, 0}},
    {"source_depth_m", Real{&Input::source_depth_m, 0.1, 10000}},
    {"receiver_depth_m", Real{&Input::receiver_depth_m, 0.1, 10000}},
    {"range_min_m", Real{&Input::range_min_m, 1, 200000}},
    {"range_max_m", Real{&Input::range_max_m, 1, 200000}},
    {"range_bins", Whole{&Input::range_bins, 1, 65536}},
    {"bearing_sectors", Whole{&Input::bearing_sectors, 1, 65536}},
    {"scatterers_per_cell", Whole{&Input::scatterers_per_cell, 1, 65536}},
    {"pings", Whole{&Input::pings, 1, kMaxPings}},
    {"cells_per_task", Whole{&Input::cells_per_task, 1, kMaxCellsPerTask}},
    {"random_stream", Whole{&Input::random_stream, 0, std::numeric_limits<std::uint64_t>::max()}},
}};

constexpr std::uint64_t kMaxSeabedEntries = std::uint64_t{1} << 29;

[[noreturn]] void Refuse(const Setting& setting, const std::string& cause) {
  if (setting.where.empty()) throw InputError(cause, InputError::Source::kFlag);
  throw InputError(setting.where + ": " + cause, InputError::Source::kFile);
}

template <class Number>
void Assign(const Range<Number>& range, const Setting& setting, Input& input) {
  const auto parsed = base::ParseNumber<Number>(setting.value);
  const Number number = parsed.value_or(0);
  if (!parsed || number < range.least || number > range.most) {
    const bool has_comma = setting.value.find(',') != std::string::npos;
    Refuse(
        setting,
        fmt::format("{} is '{:.40}', but must be a {} from {} to {}{}", setting.key, setting.value,
                    std::is_integral_v<Number> ? "whole number" : "number", range.least, range.most,
                    has_comma ? "; write it with no commas, and a decimal point" : ""));
  }
  input.*range.member = number;
}

void CheckCombinations(const Input& input, const std::vector<Setting>& settings) {
  // Blames the last of the keys involved that the user set.
  const auto require = [&](bool holds, std::initializer_list<std::string_view> keys,
                           const std::string& cause) {
    if (holds) return;
    const auto blamed =
        std::find_first_of(settings.rbegin(), settings.rend(), keys.begin(), keys.end(),
                           [](const Setting& setting, auto key) { return setting.key == key; });
    Refuse(*blamed, cause);  // The defaults are consistent, so one of them was set.
  };
  require(input.bottom_speed_m_per_s > input.water_speed_m_per_s,
          {"bottom_speed_m_per_s", "water_speed_m_per_s"},
          fmt::format("bottom_speed_m_per_s ({}) must be above water_speed_m_per_s ({}), or the "
                      "waveguide has no trapped mode",
                      input.bottom_speed_m_per_s, input.water_speed_m_per_s));
  for (const auto& [key, depth] : {std::pair{"source_depth_m", input.source_depth_m},
                                   std::pair{"receiver_depth_m", input.receiver_depth_m}}) {
    require(
        depth <= input.water_depth_m, {key, "water_depth_m"},
        fmt::format("{} ({}) must be at most water_depth_m ({})", key, depth, input.water_depth_m));
  }
  require(input.range_min_m < input.range_max_m, {"range_min_m", "range_max_m"},
          fmt::format("range_min_m ({}) must be below range_max_m ({})", input.range_min_m,
                      input.range_max_m));
  require(input.range_bins * input.bearing_sectors <= kMaxSeabedEntries,
          {"range_bins", "bearing_sectors"},
          fmt::format("range_bins times bearing_sectors must be at most {}", kMaxSeabedEntries));
  const int modes = ModeCount(input);
  require(modes >= 1 && modes <= kMaxModes,
          {"frequency_hz", "water_depth_m", "water_speed_m_per_s", "bottom_speed_m_per_s"},
          modes < 1 ? "the waveguide has no trapped mode; raise frequency_hz or water_depth_m"
                    : fmt::format("the waveguide has {} modes and the limit is {}; lower "
                                  "frequency_hz or water_depth_m",
                                  modes, kMaxModes));
}

}  // namespace

std::vector<std::string> KeyNames() {
  std::vector<std::string> names;
  names.reserve(kKeys.size());
  for (const Key& key : kKeys) names.emplace_back(key.name);
  return names;
}

Input MakeInput(const std::vector<Setting>& settings) {
  Input input;
  for (const Setting& setting : settings) {
    const auto* key =
        std::ranges::find_if(kKeys, [&](const Key& known) { return known.name == setting.key; });
    if (key == kKeys.end()) {
      Refuse(setting, fmt::format("unknown key '{:.40}'; the keys are {}", setting.key,
                                  fmt::join(KeyNames(), ", ")));
    }
    std::visit([&](const auto& range) { Assign(range, setting, input); }, key->range);
  }
  CheckCombinations(input, settings);
  return input;
}

std::map<std::string, std::string> WorkKeys(const Input& input) {
  std::map<std::string, std::string> keys;
  for (const Key& key : kKeys) {
    keys[std::string(key.name)] = std::visit(
        [&](const auto& range) { return fmt::format("{}", input.*range.member); }, key.range);
  }
  keys.erase("cells_per_task");
  return keys;
}

}  // namespace reverb
