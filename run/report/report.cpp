#include "run/report/report.h"

#include <iostream>

#include "run/report/sections/sections.h"

namespace report {

FolderReport ReportOn(const std::filesystem::path& results_folder) {
  Analyser analyser(/*show_host=*/false);
  record::RunReader reader(
      record::Detail::kWithoutRanks,
      [&](const record::Run& run, const std::string&) { analyser.Add(run); }, std::cerr);
  reader.ReadFile(results_folder / "runs.jsonl");
  const Analysis analysis = std::move(analyser).Finish(std::nullopt, {reader.counts()});
  FolderReport report{.whole = ToText(Compose(analysis))};
  Document finding;
  Document times;
  for (const Section& section : analysis.sections) {
    const GroupNames names(analysis, section.study);
    finding.emplace_back(Paragraph{Finding(section, names)});
    times.push_back(Tables(section, names).front());
  }
  report.finding = ToText(finding);
  report.times = ToText(times);
  if (analysis.sections.empty()) report.fault = "no run succeeded";
  if (analysis.input.errors > 0) report.fault = "not every record could be read";
  return report;
}

}  // namespace report
