#include "run/paste/text/prose.h"

#include <algorithm>

#include "run/paste/text/duration.h"
#include "run/paste/text/excerpt.h"

namespace paste {
namespace {

/// Of words that are made of letters, with any punctuation around them.
double ShareOfPlainWords(std::string_view line) {
  const Words words = Split(line);
  const auto plain = std::ranges::count_if(words, [](std::string_view word) {
    word = Trim(word, "\"'(),.;!?*");
    // Bytes outside ASCII are the letters of other languages.
    const auto belongs = [](unsigned char c) {
      return IsLetter(static_cast<char>(c)) || c > '~' || c == '-' || c == '\'' || c == '_';
    };
    return !word.empty() && word[0] != '-' && std::ranges::all_of(word, belongs);
  });
  return static_cast<double>(plain) / static_cast<double>(std::max<std::size_t>(words.size(), 1));
}

/// A release on its own or with a few words, or the output of uname.
bool StatesKernel(const Words& words) {
  const bool names_os = IsAnyOf(Lower(Trim(words[0], ":")), {"linux", "freebsd", "kernel"});
  return IsKernelRelease(words[0]) || (names_os && std::ranges::any_of(words, IsKernelRelease));
}

/// "checksum: 41", "pi = 3.14", a date, or one of the counters of time -l; but not "2. SMT off".
bool ReportsFigures(std::string_view text, const Words& words) {
  const bool is_counter =
      IsDigit(text[0]) && words.size() > 2 && !Contains(".)", words[0].substr(words[0].size() - 1));
  const bool is_value = HasDigit(text) && (Contains(text, ": ") || Contains(text, " = "));
  return is_counter || is_value || HasTimeOfDay(text) || Contains(text, "inputs+") ||
         !std::ranges::any_of(text, IsLetter);
}

bool IsMarked(Lines lines, const Position& position) {
  const std::string_view text = lines[0].text;
  const std::string_view bare = Trim(text, "*_");
  // With a second colon, it is more often a compiler's "a.c: In function 'f':".
  if (bare.ends_with(':')) return position.is_first || std::ranges::count(bare, ':') == 1;
  if (HasTimeOfDay(text)) return false;
  return HasHeadingMarks(text) ||
         (position.is_first && lines.size() > 1 && IsRule(lines[1].text) && !Contains(text, ": "));
}

}  // namespace

Writing WritingOf(Lines lines, const Position& position) {
  constexpr double kMostlyWords = 0.6;
  const std::string_view text = lines[0].text;
  const Words words = Split(text);
  const bool is_short = IsShort(text) && !position.continues_sentence;
  if (position.is_output) {
    const bool stands_alone = position.follows_command && is_short;
    if (!stands_alone || Contains(text, ": ") || !(text.ends_with(':') || IsKernelRelease(text)))
      return Writing::kNone;
    return words.size() == 1 ? Writing::kMarkedTitle : Writing::kTitle;
  }
  if (StatesKernel(words)) return is_short ? Writing::kTitle : Writing::kSentence;
  if (IsMarked(lines, position)) return is_short ? Writing::kMarkedTitle : Writing::kSentence;

  const double plain = ShareOfPlainWords(text);
  const bool has_stop = Contains(".,!?", text.substr(text.size() - 1));
  bool is_written = false;
  if (position.is_set_off || position.continues_sentence) {
    // A program's figures differ from run to run, and must not pass for titles.
    const bool may_be_figures = position.awaits_record ? HasDigit(text) : HasTimeOfDay(text);
    is_written = !may_be_figures && (is_short ? std::ranges::any_of(text, IsLetter) || plain > 0
                                              : plain >= kMostlyWords);
  } else if (!position.awaits_record || position.precedes_command) {
    is_written = plain == 1 || (has_stop && plain >= kMostlyWords) ||
                 (position.is_first && is_short && lines.size() > 1 && !lines[1].text.empty() &&
                  !ReportsFigures(text, words));
  }
  if (!is_written) return Writing::kNone;
  return is_short && !has_stop ? Writing::kTitle : Writing::kSentence;
}

bool IsShort(std::string_view line) {
  constexpr std::size_t kMostWords = 7;
  return Split(line, " =-*#").size() <= kMostWords;
}

bool IsRule(std::string_view line) { return line.size() > 2 && Trim(line, "-=_~+|: ").empty(); }

bool HasHeadingMarks(std::string_view line) {
  const auto is_between = [&](std::string_view open, std::string_view close) {
    return line.starts_with(open) && line.ends_with(close);
  };
  // "===> lib/libc" and "--- all_subdir_bin ---" are FreeBSD's make at work.
  return line.starts_with("# ") || line.starts_with("##") || is_between("*", "*") ||
         is_between("__", "__") || (line.starts_with("==") && !Contains(line, "=>")) ||
         (is_between("--", "--") && line.find_first_of("_./") == std::string_view::npos) ||
         (is_between("[", "]") && std::ranges::count(line, '[') == 1);
}

bool IsKernelRelease(std::string_view word) {
  if (word.starts_with('v')) word.remove_prefix(1);
  const std::string_view version = word.substr(0, word.find_first_not_of("0123456789."));
  const std::string_view rest = word.substr(version.size());
  const Words numbers = Split(version, ".");
  if (numbers.size() < 2 || numbers.size() > 3 || numbers[0].size() > 2) return false;
  const bool has_suffix = rest.size() > 1 && rest[0] == '-' && IsLetter(rest[1]);
  return has_suffix || (numbers.size() == 3 && (rest.empty() || rest[0] == '-' || rest[0] == '+'));
}

bool HasTimeOfDay(std::string_view line) {
  for (std::size_t i = 1; i + 4 < line.size(); ++i) {
    if (line[i] == ':' && line[i + 3] == ':' && IsDigit(line[i - 1]) && IsDigit(line[i + 4])) {
      return true;
    }
  }
  return false;
}

bool NamesAStatistic(std::string_view text) {
  const std::string lower = Lower(text);
  const Words words = Split(lower, " _#()[]<*:,./");
  const auto is_statistic = [](std::string_view word) {
    return IsAnyOf(word, {"mean", "means", "average", "averages", "averaged", "avg", "median",
                          "medians", "geomean", "amean", "hmean", "gmean", "stddev", "stdev", "std",
                          "deviation", "variance", "percentile"});
  };
  return (std::ranges::any_of(words, is_statistic) || Contains(lower, "best of ")) &&
         !Mentions(text, {"load", "i"});
}

bool NamesASummaryRow(std::string_view cell) {
  const std::string word = Lower(Trim(cell, "*_:. "));
  return (IsShort(cell) && NamesAStatistic(cell)) ||
         IsAnyOf(word,
                 {"min", "minimum", "maximum", "best", "worst", "sd", "stderr", "total", "totals",
                  "sum", "max", "p50", "p90", "p95", "p99", "\u00D8", "\u03BC", "\u03C3"});
}

std::optional<record::Seconds> UnitOfFigures(std::string_view lead_in) {
  const std::string lower = Lower(Replaced(lead_in, "(", " in "));
  // Another unit may be a setting's: "a slice in ms".
  const bool is_of_figures =
      Mentions(lower, {"time", "times", "timings", "wall", "elapsed", "results", "figures"}) &&
      !Mentions(lower, {"slice", "quantum", "latency"});
  for (const std::string_view clause : Split(lower, ",;:.)")) {
    const Words words = Split(clause, " #*");
    if (is_of_figures && words.size() > 1 && words.end()[-2] == "in" && ParseUnit(words.back())) {
      return ParseUnit(words.back());
    }
  }
  return Mentions(lower, {"seconds"}) ? ParseUnit("s") : std::nullopt;
}

}  // namespace paste
