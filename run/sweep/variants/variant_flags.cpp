#include "run/sweep/variants/variant_flags.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "run/base/text.h"

namespace sweep {
namespace {

using base::UsageError;

struct NamedCommand {
  std::string name;
  std::string command;
};

NamedCommand ParseNamedCommand(std::string_view flag, std::string_view text) {
  const std::string_view typed_name = base::Before(text, "=");
  const std::string_view name = base::Trim(typed_name);
  const std::string_view command = base::After(text.substr(typed_name.size()), "=").value_or("");
  const auto in_name = [](char c) {
    return base::IsLetter(c) || base::IsDigit(c) || c == '.' || c == '_' || c == '-';
  };
  if (name.empty() || command.empty() || !std::ranges::all_of(name, in_name)) {
    throw UsageError(fmt::format(
        "{} '{:.80}': write NAME=COMMAND, with a name of letters, digits, dots, - and _", flag,
        text));
  }
  return {std::string(name), std::string(command)};
}

bool IsBuiltInVariant(const std::string& name) {
  try {
    ParseVariant(name);
    return true;
  } catch (const UsageError&) {
    return false;
  }
}

void AddCommandVariant(std::vector<Variant>& variants, const NamedCommand& named,
                       const std::optional<std::string>& undo) {
  if (IsBuiltInVariant(named.name)) {
    throw UsageError(named.name + " is the name of a built-in variant; choose another");
  }
  const auto same = std::ranges::find(variants, named.name, &Variant::text);
  if (same == variants.end()) {
    variants.push_back({.text = named.name, .commands = {{.start = named.command, .undo = undo}}});
  } else if (same->Command() != named.command || same->commands.value().undo != undo) {
    throw UsageError(named.name + " is the name of two different variants; give each its own");
  }
}

void AddHelperVariant(std::vector<Variant>& variants, const std::string& text) {
  const NamedCommand named = ParseNamedCommand("--with", text);
  const auto raises_rights = [](std::string_view word) {
    return base::IsAnyOf(word.substr(word.rfind('/') + 1), {"sudo", "doas", "pkexec", "run0"});
  };
  if (geteuid() != 0 && std::ranges::any_of(base::Split(named.command, " \t;&|("), raises_rights)) {
    throw UsageError(fmt::format(
        "--with {}: only root can be sure to end a helper that runs as root; put sudo before "
        "reverb-sweep instead",
        named.name));
  }
  AddCommandVariant(variants, named, std::nullopt);
}

VariantCommands* CommandsNamed(std::vector<Variant>& variants, const std::string& name) {
  for (Variant& variant : variants) {
    if (variant.text == name && variant.commands) return &*variant.commands;
  }
  return nullptr;
}

}  // namespace

// Flags are taken in the order in which they are added here, whatever the order on the line.
void AddVariantFlags(base::Flags& flags, std::vector<Variant>& variants) {
  flags
      .Add("--variant", "SPEC",
           "A setting to run under; repeat for more: default, batch, idle, rr, nice=5, "
           "slice=30ms, rtprio=N, idprio=N, sysctl:NAME=VALUE, or several joined by +",
           [&](const std::string& text) {
             Variant variant = ParseVariant(text);
             if (std::ranges::count(variants, variant.text, &Variant::text) > 0) return;
             variants.push_back(std::move(variant));
           })
      .Repeats()
      .Common();
  flags
      .Add("--with", "NAME=COMMAND", "A variant: this helper runs meanwhile, as in lavd=scx_lavd",
           [&](const std::string& text) { AddHelperVariant(variants, text); })
      .Repeats()
      .Common();
  flags
      .Add("--set", "NAME=COMMAND", "A variant: this command runs before each of its runs",
           [&](const std::string& text) {
             AddCommandVariant(variants, ParseNamedCommand("--set", text), "");
           })
      .Repeats();
  flags
      .Add("--undo", "NAME=COMMAND", "Undoes the --set of that name after each run",
           [&](const std::string& text) {
             const auto [name, command] = ParseNamedCommand("--undo", text);
             VariantCommands* commands = CommandsNamed(variants, name);
             if (commands == nullptr || !commands->undo) {
               throw UsageError(fmt::format("--undo {0}: there is no --set {0}=COMMAND", name));
             }
             commands->undo = command;
           })
      .Repeats();
  flags
      .Add("--ready", "NAME=COMMAND", "Succeeds while that --with or --set is in force",
           [&](const std::string& text) {
             const auto [name, command] = ParseNamedCommand("--ready", text);
             VariantCommands* commands = CommandsNamed(variants, name);
             if (commands == nullptr) {
               throw UsageError(fmt::format("--ready {}: no --with or --set has that name", name));
             }
             commands->ready = command;
           })
      .Repeats();
  flags.Add("--ready-timeout", "SECONDS", "For a --with or --set to take effect, or to end [20]",
            [&](const std::string& text) {
              const record::Seconds patience(base::PositiveNumber("--ready-timeout", text, 1e5));
              for (Variant& variant : variants) {
                if (variant.commands) variant.commands->patience = patience;
              }
            });
}

void CheckVariantFlags(const std::vector<Variant>& variants) {
  for (const Variant& variant : variants) {
    if (variant.commands && variant.commands->undo == "") {
      throw UsageError(fmt::format("--set {0} needs --undo {0}=COMMAND", variant.text));
    }
  }
}

std::vector<std::string> VariantFlags(const std::vector<Variant>& variants) {
  std::vector<std::string> words;
  record::Seconds patience = VariantCommands::kUsualPatience;
  for (const Variant& variant : variants) {
    if (!variant.commands) {
      words.insert(words.end(), {"--variant", variant.text});
      continue;
    }
    const auto add = [&](const char* flag, const std::optional<std::string>& command) {
      if (command) words.insert(words.end(), {flag, variant.text + '=' + *command});
    };
    add(variant.commands->undo ? "--set" : "--with", variant.commands->start);
    add("--undo", variant.commands->undo);
    add("--ready", variant.commands->ready);
    patience = variant.commands->patience;
  }
  if (patience != VariantCommands::kUsualPatience) {
    words.insert(words.end(), {"--ready-timeout", fmt::to_string(patience.count())});
  }
  return words;
}

std::string StepsAroundRun(const Variant& variant) {
  std::string steps;
  const auto add = [&](std::string_view when, const std::optional<std::string>& what) {
    if (what) steps += fmt::format("# {}: {}\n", when, base::Replaced(*what, "\n", "\n#   "));
  };
  for (const auto& [name, value] : variant.sysctls) {
    add("set for the run, then put back", fmt::format("sysctl {}={}", name, value));
  }
  if (const auto& commands = variant.commands) {
    add(commands->undo ? "before the run" : "started before the run, and ended after it",
        commands->start);
    add("in force once this succeeds", commands->ready);
    add("after the run", commands->undo);
  }
  return steps;
}

}  // namespace sweep
