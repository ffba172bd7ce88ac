#include <fmt/format.h>

#include <algorithm>

#include "run/record/names.h"
#include "run/report/sections/sections.h"

namespace report {
namespace {

std::vector<std::string> LeftOut(const Analysis& analysis) {
  std::vector<std::string> items;
  for (const auto& [key, failures] : analysis.failures) {
    const std::string& reason = failures.first_reason;
    items.push_back(fmt::format(
        "{} of {} under {}{}: {}{}", Counted(failures.runs, "run"), key.workload, key.row,
        key.n ? fmt::format(" at n = {}", *key.n) : "", record::Name(key.status),
        reason.empty() ? "" : " (" + analysis.names.Hide(reason) + ")"));
  }
  const auto add = [&](int count, std::string_view noun, std::string_view why) {
    if (count > 0) items.push_back(fmt::format("{} {}", Counted(count, noun), why));
  };
  add(analysis.input.failed_pasted_runs, "pasted run", "that failed");
  add(analysis.input.duplicates, "duplicate", "of a run already read");
  add(analysis.input.cut_off, "record", "cut off");
  add(analysis.input.errors, "line", "or file that could not be read");
  return items;
}

std::string Method(const Analysis& analysis) {
  bool has_looks = false;
  bool has_intervals = false;
  for (const Section& section : analysis.sections) {
    for (const Comparison& comparison : section.comparisons) {
      const Estimate& estimate = *Find(comparison, RankedBy(section.study));
      has_looks = has_looks || estimate.look;
      has_intervals = has_intervals || estimate.ratio.interval;
    }
  }
  if (analysis.verdicts == 0) return has_intervals ? "Each interval holds at 95%." : "";
  return fmt::format(
      "Intervals with a verdict hold together at 95% (Fieller; m = {}). Unclear does not mean "
      "equal.{}",
      analysis.verdicts,
      has_looks
          ? " A ratio with a look uses only the first so many runs a side, and the m that its "
            "sweep fixed."
          : "");
}

void Append(Document& document, const Document& more) {
  document.insert(document.end(), more.begin(), more.end());
}

}  // namespace

Document Compose(const Analysis& analysis) {
  const bool several = analysis.sections.size() > 1;
  Document document;
  Document body;
  for (const Section& section : analysis.sections) {
    const GroupNames names(analysis, section.study);
    const bool needs_title = several || section.overloads.empty();
    document.emplace_back(
        Paragraph{(needs_title ? names.title() + ": " : "") + Finding(section, names)});
    if (several) body.emplace_back(Heading{names.title()});
    Append(body, Tables(section, names));
    if (&section == &analysis.sections.back()) {
      if (const std::string method = Method(analysis); !method.empty())
        body.emplace_back(Paragraph{method});
    }
    if (const auto warnings = Warnings(section, names); !warnings.empty()) {
      body.emplace_back(List{"Warnings", warnings});
    }
    Append(body, Setup(analysis, section.study, names));
  }
  // Time-outs can be the worst runs of one scheduler, so this belongs beside the finding.
  if (const auto left_out = LeftOut(analysis); !left_out.empty()) {
    document.emplace_back(List{"Left out of all figures", left_out});
  }
  if (!analysis.input.doubts.empty()) {
    document.emplace_back(List{"Doubts about the pasted text", analysis.input.doubts});
  }
  Append(document, body);
  return document;
}

}  // namespace report
