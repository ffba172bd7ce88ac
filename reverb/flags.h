// The flags that choose the calculation's input.
#pragma once

#include <string>

#include "reverb/presets.h"
#include "run/base/flags.h"

namespace reverb {

inline base::Flag& AddPresetFlag(base::Flags& flags, InputRequest& input, std::string help) {
  return flags.Add("--preset", "NAME", std::move(help), [&input](const std::string& name) {
    const auto names = PresetNames();
    base::ChoiceAmong("--preset", name, base::Words(names.begin(), names.end()));
    input.preset = name;
  });
}

inline base::Flag& AddKeyFlag(base::Flags& flags, InputRequest& input, const std::string& key) {
  return flags.Add("--" + key, "NUMBER", "", [&input, key](const std::string& value) {
    input.flags.push_back({key, value});
  });
}

}  // namespace reverb
