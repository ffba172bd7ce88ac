#include "run/paste/rules/unread_lines.h"

#include <fmt/format.h>

#include "run/paste/labels/scheduler.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/prose.h"

namespace paste {
namespace {

enum class Likeness { kNone, kSentence, kTiming };

bool NamesATime(std::string_view word) {
  return IsAnyOf(word, {"real", "elapsed", "wall", "rtime", "took", "built", "user", "sys",
                        "system", "utime", "stime"});
}

/// Words that can stand between a time and its name.
bool IsFiller(std::string_view word) { return IsAnyOf(word, {"time", "clock", "in", "was", "of"}); }

enum class Token { kOther, kName, kDecimal, kDuration };

std::vector<Token> Tokenize(std::string_view line) {
  const std::string lower = Lower(line);
  std::vector<Token> tokens;
  bool after_number = false;
  bool after_kind = false;
  for (std::string_view word : Split(lower, " =()[]|*`\"")) {
    word = Trim(word, ":,.;");
    const auto quantity = ParseQuantity(word);
    if (after_number && ParseUnit(word)) {
      tokens.back() = Token::kDuration;
    } else if (tokens.empty() && IsAnyOf(word, {"time", "runtime", "duration"})) {
      tokens.push_back(Token::kName);
    } else if (after_kind && IsAnyOf(word, {"time", "seconds"})) {
      tokens.back() = Token::kName;
    } else if (quantity && quantity->form != Form::kBare && !word.ends_with('m')) {
      tokens.push_back(Token::kDuration);
    } else if (quantity && word.find_first_of(".,") != std::string_view::npos) {
      tokens.push_back(Token::kDecimal);
    } else if (!IsFiller(word) && !(word.size() > 1 && ParseUnit(word))) {
      tokens.push_back(NamesATime(word) ? Token::kName : Token::kOther);
    }
    after_number = quantity.has_value();
    // Without "time" after them, these two mostly count processors and bytes.
    after_kind = IsAnyOf(word, {"cpu", "total"});
  }
  return tokens;
}

/// What is left of a line from GNU time or tcsh.
bool HasSuffixedTime(std::string_view line) {
  const auto is_suffixed = [](std::string_view word, std::string_view suffix) {
    return word.size() > suffix.size() && word.ends_with(suffix) &&
           IsDigit(word[word.size() - suffix.size() - 1]);
  };
  std::string_view previous;
  for (const std::string_view word : Split(line)) {
    if (is_suffixed(word, "elapsed") || (is_suffixed(word, "user") && LooksNumeric(word)))
      return true;
    if (is_suffixed(previous, "u") && (is_suffixed(word, "s") || Contains(previous, ".")))
      return true;
    if (is_suffixed(previous, "s") &&
        ParseQuantity(word).value_or(ParsedNumber{}).form == Form::kClock)
      return true;
    previous = word;
  }
  return false;
}

Likeness LikenessOf(std::string_view line) {
  if (!HasDigit(line)) return Likeness::kNone;
  if (HasSuffixedTime(line)) return Likeness::kTiming;
  const std::vector<Token> tokens = Tokenize(line);
  int durations = 0;
  int decimals = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const bool named = (i > 0 && tokens[i - 1] == Token::kName) ||
                       (i + 1 < tokens.size() && tokens[i + 1] == Token::kName);
    if (named && tokens[i] == Token::kDuration) ++durations;
    if (named && tokens[i] == Token::kDecimal) ++decimals;
  }
  const auto others = std::ranges::count(tokens, Token::kOther);
  const int figures = durations + decimals;
  if (figures > others) return Likeness::kTiming;
  // One decimal beside "system" in a sentence is more often a release than a time.
  return durations > 0 || decimals > 1 ? Likeness::kSentence : Likeness::kNone;
}

/// A time of day and a count are common on a line of their own; a fraction or a unit is not.
bool IsLoneFigure(std::string_view line) {
  const auto quantity = ParseQuantity(line);
  return quantity &&
         (quantity->form == Form::kWithUnit || line.find_first_of(".,") != std::string_view::npos);
}

/// "ULE: 812.4 s" or "4BSD 8 919.2".
bool IsSchedulerWithFigures(std::string_view line) {
  const Words words = Split(line, " |=");
  if (words.size() < 2 || !KnownScheduler(Trim(words[0], ":,"))) return false;
  const auto is_figure = [](std::string_view word) {
    return LooksNumeric(word) || ParseUnit(word);
  };
  return std::all_of(words.begin() + 1, words.end(), is_figure);
}

/// The rank table and the budget under reverbmp's block hold many times, and none is a run.
bool ExplainsReverbmpRun(const Line& line, const ReadState& state) {
  if (state.records.empty() || state.records.back().source != Source::kReverbmp ||
      state.records.back().place.section != state.labels.current().place.section) {
    return false;
  }
  const std::vector<Token> tokens = Tokenize(line.text);
  return !tokens.empty() && tokens.front() == Token::kOther && !HasSuffixedTime(line.text);
}

}  // namespace

bool LooksLikeTiming(std::string_view line) { return LikenessOf(line) != Likeness::kNone; }

void RemarkOnStray(const Line& line, ReadState& state) {
  const auto say = [&](Severity severity, std::string_view fault) {
    state.Say(line.number, severity, fmt::format("{} {}", Excerpt(line.text), fault));
  };
  if (ExplainsReverbmpRun(line, state)) return;
  if (After(After(line.text, "Content-Transfer-Encoding:").value_or(""), "base64")) {
    return say(Severity::kWarning, "hides what follows; if that holds timings, save it as text");
  }
  if (NamesAStatistic(Before(line.text, " ")) && HasDigit(line.text) && IsShort(line.text) &&
      !line.text.ends_with(':')) {
    return state.NoteMeans(line.number);
  }
  if (IsSchedulerWithFigures(line.text)) {
    return say(Severity::kWarning,
               "is left out; if it is one run and not a mean, give it as CSV under a header like "
               "scheduler,n,wall_s");
  }
  if (IsLoneFigure(line.text)) {
    return say(Severity::kWarning,
               "is left out: a list counts only in a file of nothing but numbers and # comments");
  }
  constexpr std::string_view kLeftOut =
      "is left out; if it reports one run, give it as CSV under a header like scheduler,n,wall_s";
  const Likeness likeness = LikenessOf(line.text);
  if (likeness == Likeness::kNone) return;
  if (likeness == Likeness::kSentence) {
    return say(Severity::kWarning, kLeftOut);
  }
  const bool has_wall =
      Contains(line.text, "elapsed") || Mentions(line.text, {"real", "wall", "rtime", "built"});
  const bool has_cpu =
      HasSuffixedTime(line.text) || Mentions(line.text, {"user", "sys", "system", "cpu"});
  if (!has_wall && !has_cpu) return say(Severity::kWarning, kLeftOut);
  say(Severity::kUnreadable,
      has_wall ? "looks like a timing, but is cut short or in no known format; give its figures "
                 "as CSV under a header like scheduler,n,wall_s"
               : "gives a CPU time, but no wall time in a known format goes with it; give both as "
                 "CSV under a header like scheduler,wall_s,cpu_s");
}

}  // namespace paste
