#include "run/paste/commands/wrappers.h"

#include <algorithm>
#include <iterator>

#include "run/paste/text/duration.h"

namespace paste {
namespace {

enum class Effect { kNone, kTimes, kChangesTheRun };

struct Wrapper {
  std::string_view name;
  Effect effect = Effect::kChangesTheRun;
  /// Its options whose value may be a word. Numbers and CPU lists are skipped after any option.
  std::string_view options;
  bool has_operand = false;  ///< One that may be a word, such as the mask ff.
};

constexpr Wrapper kWrappers[] = {
    {"time", Effect::kTimes, "-o -f --output --format"},
    {"perf", Effect::kTimes, "-e -o -x -G -M --event --output --pre --post", true},
    {"env", Effect::kNone, "-u -C"},
    {"sudo", Effect::kNone, "-u -g --user"},
    {"runuser", Effect::kNone, "-u -g"},
    {"doas", Effect::kNone, "-u"},
    {"timeout", Effect::kNone, "-s --signal"},
    {"stdbuf", Effect::kNone, "-i -o -e"},
    {"nohup", Effect::kNone},
    {"command", Effect::kNone},
    {"exec", Effect::kNone},
    {"do", Effect::kNone},
    {"sh", Effect::kNone},
    {"bash", Effect::kNone},
    {.name = "nice"},
    {.name = "chrt"},
    {.name = "rtprio"},
    {.name = "idprio"},
    {.name = "setsid"},
    {.name = "prlimit"},
    {.name = "uclampset"},
    {.name = "gamemoderun"},
    {.name = "setarch"},
    {.name = "unshare"},
    {.name = "choom"},
    {.name = "limits"},
    {.name = "likwid-pin", .options = "-c -C"},
    {.name = "hwloc-bind", .has_operand = true},
    {.name = "cset", .options = "-s --set", .has_operand = true},
    {.name = "taskset", .has_operand = true},
    {.name = "chroot", .has_operand = true},
    {.name = "jexec", .has_operand = true},
    {.name = "cpuset", .options = "-l -n"},
    {.name = "schedtool", .options = "-a"},
    {.name = "ionice", .options = "-c --class"},
    {.name = "cgexec", .options = "-g"},
    {.name = "numactl",
     .options = "-C -N -m -i --physcpubind --cpunodebind --membind --interleave"},
    {.name = "systemd-run", .options = "-p -u --property --unit --slice"}};

const Wrapper* FindWrapper(std::string_view word) {
  const auto* found = std::ranges::find(kWrappers, BaseName(word), &Wrapper::name);
  return found == std::end(kWrappers) ? nullptr : found;
}

/// A priority, a mask, a list of CPUs or a time limit, but not the program 7z.
bool IsNumericOperand(std::string_view word) {
  return word.starts_with("0x") || word.starts_with('$') || ParseQuantity(word) ||
         word.find_first_not_of("0123456789,-+:") == std::string_view::npos;
}

std::size_t EndOfWrapper(const Wrapper& wrapper, const Words& words, std::size_t at) {
  const Words options = Split(wrapper.options);
  bool lacks_operand = wrapper.has_operand;
  for (++at; at < words.size(); ++at) {
    const std::string_view word = words[at];
    if (word.starts_with('-')) {
      if (std::ranges::count(options, word) > 0 && at + 1 < words.size()) ++at;
    } else if (lacks_operand || (IsNumericOperand(word) && at + 1 < words.size())) {
      lacks_operand = false;
    } else {
      break;
    }
  }
  return at;
}

int LauncherValues(std::string_view option) {
  const std::string_view name = Trim(option, "-");
  if (IsAnyOf(name, {"mca", "gmca", "prtemca", "pmixmca"})) return 2;
  const bool is_switch =
      IsAnyOf(name, {"oversubscribe", "use-hwthread-cpus", "report-bindings", "allow-run-as-root",
                     "tag-output", "display-map", "v", "q"});
  return is_switch || Contains(option, "=") ? 0 : 1;
}

std::size_t ReadLauncher(const Words& words, std::size_t at, Wrapping& wrapping) {
  Words own = {BaseName(words[at])};
  for (++at; at < words.size() && words[at].starts_with('-'); ++at) {
    if (IsRankOption(words[at]) && !wrapping.ranks && at + 1 < words.size()) {
      wrapping.ranks = ParseWhole(words[at + 1]);
    }
    own.push_back(words[at]);
    for (int left = LauncherValues(words[at]); left > 0 && at + 1 < words.size(); --left) {
      if (!words[at + 1].starts_with('-')) own.push_back(BaseName(words[++at]));
    }
  }
  for (std::string& term : Terms(own)) wrapping.terms.push_back(std::move(term));
  wrapping.launched = true;
  return at;
}

}  // namespace

std::string_view BaseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool IsLauncher(std::string_view word) {
  return IsAnyOf(Before(BaseName(word), "."), {"mpirun", "mpiexec"});
}

bool IsRankOption(std::string_view word) { return IsAnyOf(word, {"-n", "-np", "--n", "--np"}); }

bool IsWrapper(std::string_view word) { return IsLauncher(word) || FindWrapper(word) != nullptr; }

Wrapping ParseWrappers(const Words& words) {
  Wrapping wrapping;
  std::size_t& at = wrapping.words;
  while (at < words.size()) {
    const Wrapper* wrapper = FindWrapper(words[at]);
    const std::string_view next = at + 1 < words.size() ? words[at + 1] : "";
    if (IsLauncher(words[at])) {
      at = ReadLauncher(words, at, wrapping);
    } else if (Contains(Before(words[at], " "), "=")) {
      wrapping.terms.emplace_back(words[at++]);
    } else if (wrapper != nullptr && (wrapper->name != "perf" || next == "stat")) {
      std::string term(wrapper->name);
      for (const std::size_t end = EndOfWrapper(*wrapper, words, at); ++at < end;) {
        term.append(" ").append(words[at]);
      }
      if (wrapper->effect == Effect::kChangesTheRun) wrapping.terms.push_back(std::move(term));
      wrapping.timed = wrapping.timed || wrapper->effect == Effect::kTimes;
    } else {
      break;
    }
  }
  return wrapping;
}

Strings Terms(const Words& words) {
  Strings terms;
  for (std::size_t i = 0; i < words.size(); ++i) {
    terms.emplace_back(words[i]);
    if (words[i].starts_with('-') && i + 1 < words.size() && ParseWhole(words[i + 1]) >= 0) {
      terms.back().append(" ").append(words[++i]);
    }
  }
  return terms;
}

}  // namespace paste
