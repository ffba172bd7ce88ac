#include "reverb/presets.h"

#include <array>

#include "preset_text.h"
#include "reverb/input_file.h"

namespace reverb {
namespace {

constexpr std::array<Preset, 3> kPresets = {{
    {"quick", preset_text::quick, 1.035406596307837},
    {"standard", preset_text::standard, 1.051098082866692},
    {"large", preset_text::large, std::nullopt},
}};

}  // namespace

std::vector<std::string> PresetNames() {
  std::vector<std::string> names;
  names.reserve(kPresets.size());
  for (const Preset& preset : kPresets) names.emplace_back(preset.name);
  return names;
}

std::optional<Preset> MatchingPreset(const Input& input) {
  for (const Preset& preset : kPresets) {
    if (WorkKeys(Resolve({.preset = std::string(preset.name)})) == WorkKeys(input)) return preset;
  }
  return std::nullopt;
}

std::optional<std::string> MatchingPresetName(const Input& input) {
  const auto preset = MatchingPreset(input);
  return preset ? std::optional<std::string>(preset->name) : std::nullopt;
}

Input Resolve(const InputRequest& request) {
  std::vector<Setting> settings;
  for (const Preset& preset : kPresets) {
    if (preset.name == request.preset) settings = ParseSettings(preset.text, *request.preset);
  }
  if (request.file) {
    const auto in_file = ParseSettings(ReadSmallFile(*request.file), *request.file);
    if (in_file.empty()) {
      throw InputError(*request.file +
                           ": the file sets no key; write lines of 'key = value', or name no file "
                           "to run a preset as it is",
                       InputError::Source::kFile);
    }
    settings.insert(settings.end(), in_file.begin(), in_file.end());
  }
  settings.insert(settings.end(), request.flags.begin(), request.flags.end());
  return MakeInput(settings);
}

}  // namespace reverb
