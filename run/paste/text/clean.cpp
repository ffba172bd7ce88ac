#include "run/paste/text/clean.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <charconv>
#include <utility>

#include "run/paste/text/excerpt.h"

namespace paste {
namespace {

/// What the headers say about the lines below them. One file can hold several parts or mails.
struct MailPart {
  bool quoted_printable = false;
  bool html = false;  ///< It repeats the plain part, so its runs would count twice.

  void Notice(std::string_view line) {
    if (const auto encoding = After(line, "Content-Transfer-Encoding:")) {
      quoted_printable = After(*encoding, "quoted-printable").has_value();
    } else if (const auto type = After(line, "Content-Type:")) {
      html = After(*type, "text/html").has_value();
    } else if (line.starts_with("From ") && Contains(line, "@") && Contains(line, ":")) {
      *this = {};
    }
  }
};

std::string DecodeQuotedPrintable(std::string_view encoded) {
  std::string decoded;
  for (std::size_t i = 0; i < encoded.size(); ++i) {
    unsigned char byte = encoded[i];
    if (byte == '=' && i + 2 < encoded.size()) {
      const char* digits = encoded.data() + i + 1;
      unsigned char value = 0;
      if (std::from_chars(digits, digits + 2, value, 16).ptr == digits + 2) {
        byte = value;
        i += 2;
      }
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

std::string WithPlainSpaces(std::string_view text) {
  // Other spaces, the byte-order mark, padding, and the two signs for micro.
  constexpr std::pair<std::string_view, std::string_view> kReplacements[] = {
      {"\xC2\xA0", " "}, {"\xE2\x80\xAF", " "}, {"\xEF\xBB\xBF", ""}, {"\xE2\x80\x8B", ""},
      {"\x1A", ""},      {"\f", " "},           {{"\0", 1}, ""},      {"\u2002", " "},
      {"\u2003", " "},   {"\u2009", " "},       {"\u00B5s", "us"},    {"\u03BCs", "us"}};
  std::string plain;
  while (!text.empty()) {
    std::pair step(text.substr(0, 1), text.substr(0, 1));
    for (const auto& replacement : kReplacements) {
      if (text.front() == replacement.first.front() && text.starts_with(replacement.first)) {
        step = replacement;
      }
    }
    plain += step.second;
    text.remove_prefix(step.first.size());
  }
  return plain;
}

/// Without the escape sequences that colour a terminal, which script(1) and CI logs keep.
std::string WithoutColours(std::string_view text) {
  constexpr std::string_view kIntroducer = "\x1B[";
  std::string plain;
  for (std::size_t at = 0; (at = text.find(kIntroducer)) != std::string_view::npos;) {
    plain += text.substr(0, at);
    const std::size_t last = text.find_first_not_of("0123456789;?", at + kIntroducer.size());
    text.remove_prefix(std::min(last, text.size() - 1) + 1);
  }
  return plain.append(text);
}

void AppendLine(std::string_view text, int number, std::vector<Line>& lines) {
  const std::string plain = WithPlainSpaces(WithoutColours(text));
  const std::string_view margin =
      std::string_view(plain).substr(0, plain.find_first_not_of("> \t"));
  Line line{.raw = plain.substr(margin.rfind('>') + 1),
            .number = number,
            .quote_depth = static_cast<int>(std::ranges::count(margin, '>'))};
  line.text = fmt::to_string(fmt::join(Split(Before(line.raw, "<-")), " "));
  if (line.text.empty() && (lines.empty() || lines.back().text.empty())) return;
  // "ULE: 77.90 real 413.99 user 29.47 sys" is a heading and a record.
  const std::string title(Before(line.text, ": "));
  if (line.text.ends_with(" sys") && title != line.text) {
    const std::string rest = line.text.substr(title.size() + 2);
    if (const Words words = Split(rest); words.size() == 6 && words[1] == "real") {
      lines.push_back({title + ":", title + ":", number, line.quote_depth});
      line.text = line.raw = rest;
    }
  }
  lines.push_back(std::move(line));
}

}  // namespace

std::vector<Line> Clean(std::string_view text) {
  // A lone CR among LFs redraws a progress line, and editors give it no number of its own.
  const char line_end = Contains(Trim(text, "\n"), "\n") ? '\n' : '\r';
  std::vector<Line> lines;
  MailPart part;
  std::string joined;
  int first_number = 1;
  for (int number = 1; !text.empty(); ++number) {
    std::string_view line = text.substr(0, text.find(line_end));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    line = Trim(line, "\r");
    part.Notice(WithPlainSpaces(line));
    const std::string_view unpadded = line.substr(0, line.find_last_not_of(kBlanks) + 1);
    const bool continues = part.quoted_printable && unpadded.ends_with('=');
    if (!part.html) joined += continues ? unpadded.substr(0, unpadded.size() - 1) : line;
    if (continues && !text.empty()) continue;

    if (part.quoted_printable) joined = DecodeQuotedPrintable(joined);
    if (joined.empty()) AppendLine({}, first_number, lines);
    for (const std::string_view piece : Split(joined, "\r\n")) {
      AppendLine(piece, first_number, lines);
    }
    joined.clear();
    first_number = number + 1;
  }
  return lines;
}

std::size_t NextFilled(Lines lines, std::size_t at) {
  ++at;
  while (at < lines.size() && lines[at].text.empty()) ++at;
  return std::min(at, lines.size());
}

}  // namespace paste
