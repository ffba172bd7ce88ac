#include "run/report/report.h"

#include <iostream>

#include "run/report/sections/sections.h"

namespace report {

FolderReport ReportOn(const std::filesystem::path& results_folder) {
  Analyser analyser({});
  record::RunReader reader(
      record::Detail::kWithoutRanks,
      [&](const record::Run& run, const std::string&) { analyser.Add(run); }, std::cerr);
  reader.ReadFile(results_folder / "runs.jsonl");
  const Analysis analysis = std::move(analyser).Finish({reader.counts()});
  FolderReport report{.whole = ToText(Compose(analysis))};
  Document times;
  for (const Section& section : analysis.sections) {
    const GroupNames names(analysis, section.study);
    Table table = TimesTable(section.study, names);
    if (analysis.sections.size() > 1) table.title = names.title() + ": " + table.title;
    times.emplace_back(std::move(table));
  }
  report.finding = ToText(Opening(analysis));
  report.times = ToText(times);
  if (analysis.sections.empty()) report.fault = "no run succeeded";
  if (analysis.input.errors > 0) report.fault = "not every record could be read";
  return report;
}

}  // namespace report
