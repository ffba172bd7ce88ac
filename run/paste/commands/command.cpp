#include "run/paste/commands/command.h"

#include <algorithm>

#include "run/paste/commands/tunables.h"
#include "run/paste/commands/wrappers.h"
#include "run/paste/text/duration.h"

namespace paste {
namespace {

/// Splits at blanks outside quotes, and drops the quotes and parentheses around a word.
Words ShellWords(std::string_view text) {
  Words words;
  std::size_t start = 0;
  char quote = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == ' ' && quote == 0)) {
      std::string_view word = text.substr(start, i - start);
      word = Trim(word, Contains(word, "$") ? "\"'\\" : "\"'(){}\\");
      if (!word.empty()) words.push_back(word);
      start = i + 1;
    } else if (text[i] == quote) {
      quote = 0;
    } else if (quote == 0 && (text[i] == '"' || text[i] == '\'')) {
      quote = text[i];
    }
  }
  return words;
}

/// The words of a pipeline's first stage, without its redirections.
Words StageWords(std::string_view stage) {
  for (const std::string_view end : {"|", " 1>", " 2>", " &", ">", " </dev/null", " #"}) {
    stage = Before(stage, end);
  }
  Words words = ShellWords(stage);
  // What sh -c runs is one quoted word.
  const std::size_t program = ParseWrappers(words).words;
  if (program > 0 && program < words.size() && words[program - 1] == "-c") {
    const Words inner = ShellWords(words[program]);
    words.resize(program);
    words.insert(words.end(), inner.begin(), inner.end());
  }
  return words;
}

/// In the order in which a statement is taken for the one that the line's runs come from.
enum class Purpose { kAside, kChore, kWork, kTimed };

Purpose PurposeOf(std::string_view statement) {
  const Words words = StageWords(statement);
  const Wrapping wrapping = ParseWrappers(words);
  const auto measures = [](auto word) { return BaseName(word) == "time" || IsLauncher(word); };
  if (wrapping.timed || std::ranges::any_of(words, measures)) return Purpose::kTimed;
  if (wrapping.words == words.size())
    return wrapping.terms.empty() ? Purpose::kAside : Purpose::kChore;
  const std::string_view program = BaseName(words[wrapping.words]);
  const auto sets_unseen = [](std::string_view word) {
    return word.starts_with("-p") || IsAnyOf(Before(word, "="), {"-f", "--load", "--system"}) ||
           (Contains(word, "=") && !SetsTunable(word) && !word.starts_with("kern.sched.name"));
  };
  if (program == "sysctl" && std::ranges::any_of(words, sets_unseen)) return Purpose::kChore;
  // A program that is missing here is safe: it keeps runs apart.
  if (IsAnyOf(program, {"for", "done", "sysctl", "uname", "top", "ps", "ls", "pwd", "date", "free",
                        "df", "uptime", "nproc", "sleep", "sync", "clear", "!!"}) ||
      (program.ends_with("make") && Contains(words.back(), "clean")) ||
      (words.back() == "clean" && IsAnyOf(program, {"ninja", "cargo"})) ||
      TouchesTunable(statement)) {
    return Purpose::kAside;
  }
  return IsAnyOf(program, {"cd", "echo", "rm", "export"}) ? Purpose::kChore : Purpose::kWork;
}

/// Whether a variable reaches a program or a tunable. In a loop, only the loop's own counts.
bool UsesVariable(const Strings& statements) {
  constexpr std::size_t kMostLoops = 8;
  Strings counters;
  for (const std::string& statement : statements) {
    const Words words = StageWords(statement);
    if (const auto loop = std::ranges::find(words, "for"); words.end() - loop > 1) {
      if (counters.size() < kMostLoops) counters.emplace_back(Before(loop[1], "="));
      continue;
    }
    if (Mentions(statement, {"echo", "printf"}) && !TouchesTunable(statement)) continue;
    const std::string text = " " + Join(words, " ");
    const Words uses = Split(text, "$");
    for (std::size_t i = 1; i < uses.size(); ++i) {
      const Words names = Names(uses[i]);
      if (uses[i].starts_with('(') || names.empty()) continue;
      if (counters.empty() || std::ranges::count(counters, names.front()) > 0) return true;
    }
  }
  return false;
}

/// The words of the stages that the first pipes into, up to one that only displays.
Words LaterStages(std::string_view statement) {
  Words later;
  for (const auto stage : Split(statement.substr(Before(statement, "|").size()), "|")) {
    const Words words = StageWords(stage);
    if (words.empty() || IsAnyOf(words.front(), {"tee", "tail", "head", "grep", "less"})) break;
    later.insert(later.end(), words.begin(), words.end());
  }
  return later;
}

std::string JoinedTerms(Strings terms, const Command& command, bool with_dash_n) {
  std::erase_if(terms, [&](const std::string& term) {
    // A program that times each of its repeats does the same work in each.
    if (!command.timed && term.starts_with("--repeat")) return true;
    return command.n && CountOptions(Split(term), with_dash_n) == std::vector{*command.n};
  });
  return DistinctLabel(Join(terms, kTermSeparator));
}

Command ParseStatement(std::string_view statement) {
  const Words words = StageWords(statement);
  const Wrapping wrapping = ParseWrappers(words);
  const Words call(words.begin() + static_cast<std::ptrdiff_t>(wrapping.words), words.end());
  // Finds what a wrapper that we do not know runs in turn.
  const std::string arguments = Join(call, " ");
  Words inner = Split(arguments);
  for (std::string_view& word : inner) word = BaseName(word);
  const bool launches = std::ranges::any_of(inner, IsLauncher);
  Command command{.workload = KnownWorkloads(inner),
                  .n = wrapping.ranks,
                  .timed = wrapping.timed || std::ranges::count(inner, "time") > 0,
                  .launched = wrapping.launched,
                  .lacks_program = wrapping.launched && call.empty()};
  if (const auto counts = CountOptions(inner, launches); !command.n && !counts.empty()) {
    command.n = counts.front();
  }
  if (command.n <= 0) command.n.reset();
  if (command.workload.empty() && !call.empty() && !call.front().starts_with('-')) {
    command.workload = BoundedLabel(BaseName(call.front()));
  }

  Words work = Split(arguments);
  if (command.workload == "ffmpeg" && work.size() > 1) work.pop_back();  // Its output file.
  for (const std::string_view word : LaterStages(statement)) work.push_back(word);
  command.launch = JoinedTerms(wrapping.terms, command, wrapping.launched);
  command.call = JoinedTerms(Terms(work), command, launches);
  return command;
}

}  // namespace

Strings Statements(std::string_view text) {
  std::string plain(text);
  for (const std::string_view joint : {"&&", "||", " & "}) plain = Replaced(plain, joint, ";");
  return SplitCopy(plain, ";");
}

Command ParseCommand(std::string_view text) {
  const Strings statements = Statements(text);
  if (statements.empty()) return {};
  std::vector<Purpose> purposes;
  for (const std::string& statement : statements) purposes.push_back(PurposeOf(statement));
  const std::size_t chosen = std::ranges::max_element(purposes) - purposes.begin();
  Command command = ParseStatement(statements[chosen]);
  command.is_aside = purposes[chosen] == Purpose::kAside;
  command.loops = Mentions(text, {"do"});
  command.varies = UsesVariable(statements);
  for (std::size_t i = 0; i < statements.size(); ++i) {
    if (purposes[i] == Purpose::kAside || Trim(statements[i]) == Trim(statements[chosen])) continue;
    command.errands.push_back(DistinctLabel(Trim(statements[i])));
    if (purposes[i] != Purpose::kTimed) continue;
    // Nothing says which run is which statement's, so they keep only what both share.
    const Command other = ParseStatement(statements[i]);
    command.varies = true;
    if (other.n != command.n) command.n.reset();
    if (other.workload != command.workload) command.workload.clear();
  }
  return command;
}

std::string KnownWorkloads(const Words& words) {
  Words found;
  for (const std::string_view name :
       {"buildworld", "buildkernel", "sysbench", "ffmpeg", "hackbench", "schbench"}) {
    const auto is_name = [&](std::string_view word) { return Lower(word) == name; };
    if (std::ranges::any_of(words, is_name)) found.push_back(name);
  }
  return Join(found, "+");
}

std::vector<int> CountOptions(const Words& words, bool with_dash_n) {
  std::vector<int> counts;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view option = Before(words[i], "=");
    const bool ranks = with_dash_n && IsRankOption(option) && (i == 0 || words[i - 1] != "nice");
    std::string_view value;
    if (ranks || IsAnyOf(option, {"-j", "--jobs", "-threads", "--threads", "--num-threads"})) {
      value = words[i].substr(std::min(option.size() + 1, words[i].size()));
      if (value.empty() && i + 1 < words.size()) value = words[i + 1];
    } else if (const std::size_t j = option.find('j'); j <= 3 && option.starts_with('-')) {
      value = option.substr(j + 1);  // Also after other switches: make -sj8.
    }
    if (const auto count = ParseWhole(value); count && *count >= 0) counts.push_back(*count);
  }
  return counts;
}

}  // namespace paste
