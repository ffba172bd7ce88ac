#include "run/base/flags.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <iostream>

namespace base {
namespace {

std::string HelpEntry(const Flag& flag) {
  constexpr std::size_t kWidth = 79;
  constexpr std::size_t kIndent = 22;
  const std::string call = fmt::format("  {} {}", flag.name, flag.name[0] == '-' ? flag.type : "");
  if (flag.help.empty()) return call + '\n';
  if (call.size() < kIndent) return Fill(flag.help, kWidth, fmt::format("{:{}}", call, kIndent));
  return call + '\n' + Fill(flag.help, kWidth, std::string(kIndent, ' '));
}

CLI::Option* Declare(CLI::App& app, Flag& flag) {
  const auto take = [&flag](const std::string& text) { flag.take(flag.given.emplace_back(text)); };
  if (flag.type.empty()) return app.add_flag_callback(flag.name, [take] { take(""); });
  if (!flag.repeats) return app.add_option_function<std::string>(flag.name, take)->take_last();
  const auto take_each = [take](const Strings& texts) { std::ranges::for_each(texts, take); };
  CLI::Option* option = app.add_option_function<Strings>(flag.name, take_each);
  return flag.name[0] == '-' ? option->allow_extra_args(false) : option;
}

}  // namespace

Flag& Flag::Common() {
  common = true;
  return *this;
}

Flag& Flag::Repeats() {
  repeats = true;
  return *this;
}

Flag& Flag::Excludes(std::string other) {
  excluded.push_back(std::move(other));
  return *this;
}

Flag& Flag::Needs(std::string other) {
  needed.push_back(std::move(other));
  return *this;
}

Flags::Flags(std::string program, std::string about, std::string version)
    : program_(std::move(program)), about_(std::move(about)), version_(std::move(version)) {}

Flag& Flags::Add(std::string name, std::string type, std::string help,
                 std::function<void(const std::string&)> take) {
  flags_.push_back({std::move(name), std::move(type), std::move(help), std::move(take), section_});
  return flags_.back();
}

bool Flags::Given(std::string_view name) const {
  return std::ranges::any_of(
      flags_, [&](const Flag& flag) { return flag.name == name && !flag.given.empty(); });
}

std::string Flags::Help(bool everything) const {
  std::string help = about_ + '\n' + (everything ? "" : "\n");
  std::string_view section;
  for (const Flag& flag : flags_) {
    if (everything && flag.section != section) help += fmt::format("\n{}:\n", flag.section);
    section = flag.section;
    if (everything || flag.common) help += HelpEntry(flag);
  }
  return help +
         fmt::format("\n{}; man {} has the rest.\n",
                     everything ? "--version names the release" : "--help-all lists every flag",
                     program_);
}

bool Flags::Parse(const Strings& arguments, std::string_view stray_advice) {
  CLI::App app("", program_);
  app.set_help_all_flag("--help-all");
  app.set_version_flag("--version", version_);
  for (Flag& flag : flags_) Declare(app, flag);
  for (const Flag& flag : flags_) {
    for (const std::string& other : flag.excluded) app.get_option(flag.name)->excludes(other);
    for (const std::string& other : flag.needed) app.get_option(flag.name)->needs(other);
  }
  try {
    app.parse(Strings(arguments.rbegin(), arguments.rend()));
    return true;
  } catch (const CLI::CallForVersion&) {
    std::cout << version_ << '\n';
  } catch (const CLI::Success&) {
    std::cout << Help(app.count("--help-all") > 0);
  } catch (const CLI::ParseError& error) {
    const bool stray = dynamic_cast<const CLI::ExtrasError*>(&error) && !stray_advice.empty();
    throw UsageError(fmt::format("{}; {}{}see {} --help", error.what(), stray ? stray_advice : "",
                                 stray ? "; " : "", program_));
  }
  return false;
}

}  // namespace base
