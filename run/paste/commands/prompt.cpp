#include "run/paste/commands/prompt.h"

#include <algorithm>

#include "run/paste/commands/command.h"
#include "run/paste/commands/wrappers.h"
#include "run/paste/text/duration.h"

namespace paste {
namespace {

bool IsKnownProgram(std::string_view word) {
  const std::string_view name = BaseName(word);
  if (name.empty()) return false;
  return IsWrapper(word) || word.starts_with("./") || word.starts_with("../") ||
         KnownWorkloads({name}) == name ||
         IsAnyOf(name, {"make", "gmake", "ninja", "stress-ng", "sysctl", "uname", "reboot", "echo",
                        "printf", "cat", "cd", "for"});
}

bool IsOptionOrPath(std::string_view word) {
  const std::string_view name = Trim(word, "-");
  return (word.starts_with('-') && !name.empty() && !word.ends_with('%')) || word == "|" ||
         word == "&&" || word.starts_with('>') || word.starts_with('/') || Contains(word, "./") ||
         word.ends_with(';');
}

bool ReadsAsProse(std::string_view text) {
  const Words words = Split(text.substr(0, text.find_first_of("\"'#")));
  if (words.empty() ||
      (text.ends_with('.') && IsLetter(text[std::max<std::size_t>(text.size(), 2) - 2]))) {
    return true;
  }
  return std::any_of(words.begin(), words.end(), [&](std::string_view word) {
    return Contains(",:?!", word.substr(word.size() - 1)) ||
           (word.starts_with('(') && words.front() != "time") ||
           IsAnyOf(word, {"the", "to", "is", "was", "of", "and", "that", "with", "it", "=", "vs"});
  });
}

/// `any_program` is for text after something like a prompt, which is a sign of its own.
bool ReadsAsCommand(std::string_view text, bool any_program) {
  if (ReadsAsProse(text)) return false;
  const Words words = Split(text);
  const auto program = std::ranges::find_if(words, [](auto word) { return !Contains(word, "="); });
  if (program == words.end()) return false;
  const bool has_syntax = std::ranges::any_of(words, IsOptionOrPath);
  if (!IsKnownProgram(*program)) {
    return any_program && has_syntax && IsLetter(program->front()) && Lower(*program) == *program;
  }
  if (has_syntax) return true;
  // Left are such as "time make all" and "hackbench 10", but not "time step 100" or "nice work".
  constexpr std::size_t kMostWords = 5;
  const std::size_t inner = ParseWrappers(words).words;
  if (inner == words.size() || words.size() - inner > kMostWords) return false;
  if (inner > 0) {
    const bool reports_time =
        IsAnyOf(words[inner], {"step", "taken", "elapsed", "spent", "used", "per"}) ||
        (ParseQuantity(words.back()) && !ParseWhole(words.back())) || ParseUnit(words.back());
    return IsKnownProgram(words[inner]) || (*program == "time" && !reports_time);
  }
  if (*program == "for" || Mentions(text, {"results"})) return false;
  return any_program || (words.size() > 1 && (ParseWhole(words[1]) || words[1] == "bench")) ||
         (*program == "make" && words.size() == 2);
}

enum class Prompt { kNo, kBeforeTime, kPerhaps, kYes };

Prompt AsPrompt(std::string_view text, int words) {
  // The arrows and the lambda of popular prompt themes.
  for (const std::string_view glyph : {"\u276F", "\u279C", "\u00BB", "\u03BB", "\u2717"}) {
    if (text.ends_with(glyph)) return words == 1 ? Prompt::kYes : Prompt::kPerhaps;
  }
  const char mark = text.back();
  if (text == "+") return Prompt::kPerhaps;
  // Other themes end in any symbol, but so do the bullets that programs print.
  if (static_cast<unsigned char>(mark) > '~') return Prompt::kBeforeTime;
  if (!Contains("$%#>", {&mark, 1}) || Contains(text, "<") || Contains(text, "://")) {
    return Prompt::kNo;
  }
  const std::string_view body = Trim(text, "$%#> ");
  const std::string_view last = body.substr(body.rfind(' ') + 1);
  const bool names_folder = Contains(last, ":/") || Contains(last, ":~") || last.starts_with('~') ||
                            last.starts_with('/');
  const bool is_bracketed = body.starts_with('[') && body.ends_with(']');
  // These are mostly a redirection and a percentage.
  if (text.ends_with(" >")) return words == 2 ? Prompt::kPerhaps : Prompt::kBeforeTime;
  if (mark == '%' && !body.empty() && IsDigit(last.front())) {
    return Contains(last, "@") ? Prompt::kYes : Prompt::kBeforeTime;
  }
  if (Contains(body, "@") || (words <= 3 && (names_folder || is_bracketed))) return Prompt::kYes;
  // On its own, '#' mostly starts a comment or a heading.
  const bool is_plain = text.ends_with('$') || text.ends_with("$>") || mark == '%';
  return words == 1 && is_plain && (body.empty() || !LooksNumeric(body)) ? Prompt::kYes
                                                                         : Prompt::kPerhaps;
}

/// oh-my-zsh puts its arrow first, then the folder and perhaps the branch.
std::optional<std::string_view> AfterArrowAndFolder(std::string_view line) {
  auto rest = After(line, "\u279C ");
  if (!rest || ReadsAsCommand(*rest, false)) return rest;
  do {
    rest = Trim(rest->substr(Before(*rest, " ").size()));
  } while (rest->starts_with("git:(") || rest->starts_with("\u2717"));
  return rest;
}

}  // namespace

std::optional<std::string_view> TypedCommand(std::string_view line) {
  constexpr int kMostPromptWords = 6;
  if (IsLauncher(Before(line, " ")) && !line.ends_with(':') && !After(line, "mpirun noticed")) {
    return line;
  }
  if (const auto command = AfterArrowAndFolder(line)) return command;
  // With no blank after the prompt.
  const std::size_t mark = Before(line, " ").find_last_of("$#%");
  if (mark != std::string_view::npos && mark + 1 < line.size() && IsLetter(line[mark + 1]) &&
      ReadsAsCommand(line.substr(mark + 1), false)) {
    return line.substr(mark + 1);
  }
  std::size_t end = 0;
  for (int words = 1; words <= kMostPromptWords; ++words) {
    end = line.find(' ', end + 1);
    if (end == std::string_view::npos) break;
    const Prompt prompt = AsPrompt(line.substr(0, end), words);
    const std::string_view command = line.substr(end + 1);
    if (prompt == Prompt::kNo || (prompt == Prompt::kBeforeTime && !command.starts_with("time "))) {
      continue;
    }
    if (words > 1 && BareCommand(line, false)) break;
    if (prompt == Prompt::kYes || ReadsAsCommand(command, line[0] != '+')) return command;
  }
  return std::nullopt;
}

std::optional<std::string_view> BareCommand(std::string_view line, bool any_program) {
  line = Trim(line, "`");
  if (line.starts_with("sysctl ") && Contains(line.substr(line.rfind(' ')), "=")) return line;
  return ReadsAsCommand(line, any_program) ? std::optional(line) : std::nullopt;
}

}  // namespace paste
