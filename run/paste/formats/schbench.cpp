// schbench: tables of percentiles and, in newer versions, "average rps: 921.10".
// It prints interim reports in the same form as the final one.
#include <algorithm>

#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"

namespace paste {
namespace {

struct SchbenchReport {
  std::optional<int> runtime;
  std::string_view wakeup_p99;
  std::string_view request_p99;
  std::string_view rps;
  bool is_interim = false;
  bool has_columns = false;  ///< Someone has put several runs side by side.
  std::size_t lines = 0;
};

bool OpensSchbenchReport(std::string_view line) {
  return line.starts_with("Wakeup Latencies percentiles (usec)") ||
         line.starts_with("Latency percentiles (usec)");
}

bool OpensLaterTable(std::string_view line) {
  return line.starts_with("Request Latencies percentiles") || line.starts_with("RPS percentiles");
}

SchbenchReport GatherSchbench(Lines lines) {
  SchbenchReport report;
  std::string_view* p99 = nullptr;
  for (std::size_t at = 0; at < lines.size() && report.rps.empty(); at = NextFilled(lines, at)) {
    const std::string_view text = Trim(lines[at].text, "* ");
    const Words words = Split(text);
    if ((at == 0 && OpensSchbenchReport(text)) || OpensLaterTable(text)) {
      p99 = OpensSchbenchReport(text) ? &report.wakeup_p99
            : text[1] == 'e'          ? &report.request_p99
                                      : nullptr;
      const auto runtime = std::ranges::find(words, "runtime");
      if (words.end() - runtime > 1) report.runtime = ParseWhole(runtime[1]);
    } else if (words.size() > 1 && LooksNumeric(words[0]) && words[0].ends_with("th:")) {
      if (p99 != nullptr && words[0].starts_with("99.0")) *p99 = words[1];
      report.has_columns = report.has_columns || (words.size() > 2 && LooksNumeric(words[2]));
    } else if (words.size() > 2 && words[1] == "rps:" &&
               IsAnyOf(words[0], {"average", "current"})) {
      report.rps = words[2];
      report.is_interim = words[0] == "current";
    } else if (at > 0 && words.size() > 1 && words[0] == "rps:") {
      report.rps = words[1];
    } else if (at == 0 || !(After(text, "min=") || text.ends_with("samples)") || text == "...")) {
      break;
    }
    report.lines = at + 1;
  }
  return report;
}

}  // namespace

std::size_t ReadSchbench(Lines lines, ReadState& state) {
  const std::string& first = lines[0].text;
  if (!OpensSchbenchReport(first) && !OpensLaterTable(first) &&
      !first.starts_with("average rps: ")) {
    return 0;
  }
  SchbenchReport report = GatherSchbench(lines);
  if (report.lines == 0) return 0;
  std::size_t used = report.lines;
  for (bool grew = false; report.rps.empty() || report.is_interim;) {
    std::size_t next = NextFilled(lines, used - 1);
    if (next < lines.size() && lines[next].text.ends_with("zeroing stats"))
      next = NextFilled(lines, next);
    if (next == lines.size() || !OpensSchbenchReport(lines[next].text)) break;
    const SchbenchReport later = GatherSchbench(lines.subspan(next));
    // Older versions mark an interim report only by its shorter runtime.
    const bool grows = later.runtime > report.runtime;
    if (!grows && !(later.runtime == report.runtime && (grew || report.is_interim))) break;
    grew = grows;
    report = later;
    used = next + later.lines;
  }
  if (report.has_columns ||
      (report.rps.empty() && report.wakeup_p99.empty() && report.request_p99.empty())) {
    state.summaries.push_back({lines[0].number, "this digest of schbench's percentiles",
                               "each run's own report, with its 99.0th percentile or average rps"});
    return used;
  }

  FoundRun record = state.Begin(lines[0], Source::kProgram);
  SetTool(record, "schbench", "");
  if (report.is_interim) {
    state.Refuse(record, lines[used - 1].number,
                 "this is an interim report of schbench; add the last one, with 'average rps'");
  }
  if (report.runtime > 0) record.run.wall = Seconds(report.runtime.value_or(0));
  FieldReader figures(state, record, record.line);
  using record::Better;
  if (!report.rps.empty()) figures.AddMetric(report.rps, "requests/s", Better::kHigher);
  if (!report.wakeup_p99.empty())
    figures.AddMetric(report.wakeup_p99, "wakeup p99 us", Better::kLower);
  if (!report.request_p99.empty())
    figures.AddMetric(report.request_p99, "request p99 us", Better::kLower);
  state.Add(std::move(record));
  return used;
}

}  // namespace paste
