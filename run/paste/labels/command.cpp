#include "run/paste/labels/command.h"

#include "run/paste/labels/tunables.h"
#include "run/paste/text/duration.h"

namespace paste {
namespace {

std::string_view BaseName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool IsLauncher(std::string_view word) {
  return IsAnyOf(Before(BaseName(word), "."), {"mpirun", "mpiexec"});
}

bool IsWrapper(std::string_view word) {
  return IsLauncher(word) || IsAnyOf(BaseName(word), {"env", "time", "nice", "sudo", "doas", "do"});
}

bool IsRankOption(std::string_view word) { return IsAnyOf(word, {"-n", "-np", "--n", "--np"}); }

int ValuesTaken(std::string_view wrapper, std::string_view option) {
  if (Contains(option, "=")) return 0;
  if (!IsLauncher(wrapper)) {
    return IsAnyOf(option, {"-n", "-o", "-f", "-u", "--output", "--format", "--adjustment"}) ? 1
                                                                                             : 0;
  }
  if (IsAnyOf(option, {"--mca", "-mca", "--gmca", "--prtemca", "--pmixmca"})) return 2;
  return IsAnyOf(Trim(option, "-"), {"oversubscribe", "use-hwthread-cpus", "report-bindings",
                                     "allow-run-as-root", "tag-output", "display-map", "v", "q"})
             ? 0
             : 1;
}

/// Splits at blanks outside quotes, and drops the quotes and parentheses around a word.
Words ShellWords(std::string_view text) {
  Words words;
  std::size_t start = 0;
  char quote = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == ' ' && quote == 0)) {
      const std::string_view word = Trim(text.substr(start, i - start), "\"'(){}\\");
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

Words StepWords(std::string_view step) {
  for (const std::string_view end : {" 1>", " 2>", ">", " </dev/null", " #"})
    step = Before(step, end);
  return ShellWords(step);
}

/// Of `cd src && time make > log`, the step `time make > log`.
std::string_view MeasuredStep(std::string_view text) {
  std::string_view chosen;
  bool is_final = false;
  for (const std::string_view step : Split(text, ";&|")) {
    const Words words = StepWords(step);
    if (words.empty()) continue;
    const bool measured = std::ranges::any_of(
        words, [](std::string_view word) { return BaseName(word) == "time" || IsLauncher(word); });
    if (measured) return step;
    if (is_final) continue;
    chosen = step;
    is_final = !IsAnyOf(words.front(), {"cd", "for"});
  }
  return chosen;
}

/// The words of the stages that `step`, a part of `text`, pipes into, up to one that only displays.
Words LaterStages(std::string_view text, std::string_view step) {
  if (step.empty()) return {};
  const std::string_view rest = text.substr(step.data() + step.size() - text.data());
  if (!rest.starts_with('|') || rest.starts_with("||")) return {};
  Words later;
  for (const std::string_view stage : Split(Before(Before(rest, ";"), "&"), "|")) {
    const Words words = StepWords(stage);
    if (words.empty() || IsAnyOf(words.front(), {"tee", "tail", "head", "grep", "less"})) break;
    later.insert(later.end(), words.begin(), words.end());
  }
  return later;
}

std::string JoinedTerms(const Words& words, const Command& command, bool with_dash_n) {
  std::vector<std::string> terms = Terms(words);
  std::erase_if(terms, [&](const std::string& term) {
    // A program that times each of its repeats does the same work in each.
    if (!command.timed && term.starts_with("--repeat")) return true;
    return command.n && CountOptions(Split(term), with_dash_n) == std::vector{*command.n};
  });
  return DistinctLabel(Join(terms, kTermSeparator));
}

}  // namespace

std::optional<std::string_view> TypedCommand(std::string_view line) {
  constexpr int kMostPromptWords = 4;
  if (IsLauncher(Before(line, " "))) return line;
  if (line.starts_with("sysctl ") && SetsTunable(line.substr(line.rfind(' ') + 1))) return line;
  std::size_t end = 0;
  for (int words = 1; words <= kMostPromptWords; ++words) {
    end = line.find(' ', end + 1);
    if (end == std::string_view::npos) break;
    const std::string_view prompt = line.substr(0, end);
    const std::string_view command = line.substr(end + 1);
    const std::string_view program = BaseName(Before(command, " "));
    const bool names_host = Contains(prompt, "@");
    const bool one_word = words == 1 && (prompt.size() == 1 || IsLetter(prompt.front()));
    if (!names_host && !one_word) continue;
    if (prompt.back() == '$' || prompt.back() == '%') return command;
    // Without user@host in front, '#' mostly starts a comment.
    if (prompt.back() == '#' &&
        (names_host || IsLauncher(program) ||
         IsAnyOf(program, {"time", "make", "sysbench", "ffmpeg", "sysctl", "uname", "reboot"}))) {
      return command;
    }
  }
  return std::nullopt;
}

Command ParseCommand(std::string_view text) {
  const std::string_view step = MeasuredStep(text);
  const Words words = StepWords(step);
  Command command;
  Words launch;
  std::string_view wrapper;
  bool launched = false;
  std::size_t at = 0;
  for (; at < words.size(); ++at) {
    const std::size_t first = at;
    const std::string_view word = words[at];
    if (IsWrapper(word)) {
      wrapper = word;
      launched = launched || IsLauncher(word);
      command.timed = command.timed || BaseName(word) == "time";
    } else if (word.starts_with('-') && !wrapper.empty()) {
      if (IsLauncher(wrapper) && IsRankOption(word) && !command.n && at + 1 < words.size()) {
        command.n = ParseWhole(words[at + 1]);
      }
      for (int left = ValuesTaken(wrapper, word); left > 0 && at + 1 < words.size(); --left) {
        if (!words[at + 1].starts_with('-')) ++at;
      }
    } else if (!Contains(word, "=")) {
      break;
    }
    if (Contains(word, "=") || IsLauncher(wrapper) || BaseName(wrapper) == "nice") {
      for (std::size_t i = first; i <= at; ++i) launch.emplace_back(BaseName(words[i]));
    }
  }

  const Words call(words.begin() + static_cast<std::ptrdiff_t>(at), words.end());
  // Finds what a program that we do not skip runs in turn: taskset 3 time make, sh -c 'make -j4'.
  const std::string arguments = Join(call, " ");
  Words inner = Split(arguments);
  for (std::string_view& word : inner) word = BaseName(word);
  command.timed = command.timed || std::ranges::count(inner, "time") > 0;
  const bool launches = std::ranges::any_of(inner, IsLauncher);
  if (const auto counts = CountOptions(inner, launches); !command.n && !counts.empty()) {
    command.n = counts.front();
  }
  if (command.n <= 0) command.n.reset();
  command.workload = KnownWorkloads(inner);
  if (command.workload.empty() && !call.empty() && !call.front().starts_with('-')) {
    command.workload = BoundedLabel(BaseName(call.front()));
  }

  Words work = Split(arguments);
  if (command.workload == "ffmpeg" && work.size() > 1) work.pop_back();  // Its output file.
  for (const std::string_view word : LaterStages(text, step)) work.push_back(word);
  command.launch = JoinedTerms(launch, command, launched);
  command.call = JoinedTerms(work, command, launches);
  command.lacks_program = launched && call.empty();
  return command;
}

std::string KnownWorkloads(const Words& words) {
  Words found;
  for (const std::string_view name : {"buildworld", "buildkernel", "sysbench", "ffmpeg"}) {
    const auto is_name = [&](std::string_view word) { return Lower(word) == name; };
    if (std::ranges::any_of(words, is_name)) found.push_back(name);
  }
  return Join(found, "+");
}

std::vector<std::string> Terms(const Words& words) {
  std::vector<std::string> terms;
  for (std::size_t i = 0; i < words.size(); ++i) {
    terms.emplace_back(words[i]);
    if (words[i].starts_with('-') && i + 1 < words.size() && ParseWhole(words[i + 1]) >= 0) {
      terms.back().append(" ").append(words[++i]);
    }
  }
  return terms;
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
    } else if (option.starts_with("-j")) {
      value = option.substr(2);
    }
    if (const auto count = ParseWhole(value); count && *count >= 0) counts.push_back(*count);
  }
  return counts;
}

}  // namespace paste
