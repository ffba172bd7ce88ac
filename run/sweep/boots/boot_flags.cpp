#include "run/sweep/boots/boot_flags.h"

#include <fmt/format.h>

#include <algorithm>

namespace sweep {
namespace {

base::Strings ParseBootNames(const std::string& text) {
  constexpr std::size_t kMostBoots = 100;
  const auto in_name = [](char c) {
    return base::IsLetter(c) || base::IsDigit(c) || base::Contains("._+-", {&c, 1});
  };
  if (base::ListItems("--boots", text).size() > kMostBoots) {
    throw base::UsageError(fmt::format("--boots: the limit is {} boots", kMostBoots));
  }
  base::Strings names;
  for (const std::string_view item : base::Split(text, ",")) {
    // They go into a shell command as they are.
    const std::string& name = names.emplace_back(base::Trim(item));
    if (!std::ranges::all_of(name, in_name) || name.starts_with('-')) {
      throw base::UsageError(fmt::format(
          "--boots '{:.80}': name a scheduler or a kernel's release, as in ULE or 6.12.9-amd64",
          name));
    }
  }
  return names;
}

void DeclareBootFlags(base::Flags& flags, BootOptions& options) {
  flags.Add("--boots", "LIST",
            "Reboot into each in turn and run a block, as root: ULE,4BSD,4BSD,ULE",
            [&](const std::string& text) { options.boots = ParseBootNames(text); });
  flags.Text("--boot-command", "COMMAND", options.command,
             "Selects {boot} for the next boot [nextboot on FreeBSD]");
  flags.Text("--boot-script", "FILE", options.script,
             "Gets the other arguments in each boot, in place of reverb-sweep");
  flags.Add("--quiet-seconds", "S", "How long the machine must be idle after a boot [30]",
            [&](const std::string& text) {
              options.quiet = record::Seconds(base::PositiveNumber("--quiet-seconds", text, 3600));
            });
  flags.Switch("--yes", options.yes, "Do not ask before the first boot");
  flags.Switch("--cancel", options.cancel, "Stop a series of boots, and remove its start-up entry");
}

}  // namespace

void AddBootFlags(base::Flags& flags) {
  BootOptions unused;
  base::Flags own("", "", "");
  DeclareBootFlags(own, unused);
  flags.Section("Across reboots");
  for (const base::Flag& flag : own.all()) {
    flags.Add(flag.name, flag.type, flag.help, [name = flag.name](const std::string&) {
      throw base::UsageError(name + " goes with reverb-sweep --boots LIST");
    });
  }
}

std::optional<BootOptions> ParseBootOptions(const base::Strings& arguments) {
  const auto dashes = std::ranges::find(arguments, "--");
  const auto has = [&](std::initializer_list<std::string_view> names) {
    return std::any_of(arguments.begin(), dashes, [&](const std::string& word) {
      return base::IsAnyOf(base::Before(word, "="), names);
    });
  };
  if (!has({"--boots", "--cancel"}) || has({"-h", "--help", "--help-all", "--version"})) {
    return std::nullopt;
  }
  if (has({"--server"})) throw base::UsageError("the PID of --server does not outlast a reboot");
  if (has({"--label", "--scheduler"})) {
    throw base::UsageError("--label and --scheduler would give every boot's kernel the same name");
  }
  if (has({"--check"})) throw base::UsageError("--check runs no block; give --boots --dry-run");

  BootOptions options;
  base::Flags flags("reverb-sweep", "", "");
  DeclareBootFlags(flags, options);
  flags.Switch("--dry-run", options.dry_run, "");
  flags.Text("--out", "DIR", options.out, "");
  base::Strings own;
  for (auto word = arguments.begin(); word != dashes; ++word) {
    const auto flag = std::ranges::find(flags.all(), base::Before(*word, "="), &base::Flag::name);
    const bool is_own = flag != flags.all().end();
    (is_own ? own : options.sweep_arguments).push_back(*word);
    if (is_own && !flag->type.empty() && *word == flag->name && word + 1 != dashes) {
      own.push_back(*++word);
    }
  }
  options.sweep_arguments.insert(options.sweep_arguments.end(), dashes, arguments.end());
  flags.Parse(own);
  if (options.cancel == !options.boots.empty()) throw base::UsageError("give --boots or --cancel");
  if (options.command && !base::Contains(*options.command, "{boot}")) {
    throw base::UsageError("--boot-command needs {boot} where the name of the boot goes");
  }
  return options;
}

}  // namespace sweep
