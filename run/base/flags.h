// A program's flags, and its --help, --help-all and --version.
#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <string>
#include <string_view>

#include "run/base/flag_values.h"

namespace base {

struct Flag {
  std::string name;  ///< Without a leading dash, it takes the arguments that follow no flag.
  std::string type;  ///< What the help calls the value; empty for a switch.
  std::string help;
  std::function<void(const std::string&)> take;
  std::string section;
  bool common = false;
  bool repeats = false;
  Strings excluded;
  Strings needed;
  Strings given;  ///< The values that were taken.

  /// --help shows it. The others are left to --help-all.
  Flag& Common();
  /// Every use counts. Otherwise the last does, so that a user can override a script's flags.
  Flag& Repeats();
  Flag& Excludes(std::string other);
  Flag& Needs(std::string other);
};

class Flags {
 public:
  /// `about` opens the help as it is, and `version` is what --version prints.
  Flags(std::string program, std::string about, std::string version);

  /// The heading under which the help lists the flags added from now on.
  void Section(std::string heading) { section_ = std::move(heading); }

  Flag& Add(std::string name, std::string type, std::string help,
            std::function<void(const std::string&)> take);

  Flag& Switch(std::string name, bool& target, std::string help) {
    return Add(std::move(name), "", std::move(help), [&](const std::string&) { target = true; });
  }

  Flag& Text(std::string name, std::string type, auto& target, std::string help) {
    return Add(std::move(name), std::move(type), std::move(help),
               [&target](const std::string& text) { target = text; });
  }

  Flag& Value(const std::string& name, std::string type, auto& target, auto read,
              std::string help) {
    return Add(name, std::move(type), std::move(help),
               [=, &target](const std::string& text) { target = read(name, text); });
  }

  /// Items between commas, each kept once.
  Flag& List(const std::string& name, auto& target, auto read, std::string help) {
    return Add(name, "LIST", std::move(help), [=, &target](const std::string& text) {
      target.clear();
      for (const std::string& item : ListItems(name, text)) {
        const auto value = read(name, item);
        if (std::ranges::count(target, value) == 0) target.push_back(value);
      }
    });
  }

  /// False once the help or the version has been printed. Throws UsageError, which has
  /// `stray_advice` in it if an argument belongs to no flag.
  bool Parse(const Strings& arguments, std::string_view stray_advice = "");

  bool Given(std::string_view name) const;
  const std::deque<Flag>& all() const { return flags_; }

 private:
  std::string Help(bool everything) const;

  std::string program_;
  std::string about_;
  std::string version_;
  std::string section_ = "Options";
  std::deque<Flag> flags_;
};

}  // namespace base
