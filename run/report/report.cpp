#include "run/report/report.h"

#include <iostream>
#include <stdexcept>

#include "run/report/sections/sections.h"

namespace report {

void PrintTextReport(const std::filesystem::path& results_folder, std::ostream& out) {
  Analyser analyser(/*show_host=*/false);
  record::RunReader reader(
      record::Detail::kWithoutRanks,
      [&](const record::Run& run, const std::string&) { analyser.Add(run); }, std::cerr);
  reader.ReadFile(results_folder / "runs.jsonl");
  const Analysis analysis = std::move(analyser).Finish(std::nullopt, {reader.counts()});
  out << ToText(Compose(analysis));
  if (analysis.input.errors > 0) {
    throw std::runtime_error(results_folder.string() + ": not every record could be read");
  }
  if (analysis.sections.empty()) {
    throw std::runtime_error(results_folder.string() + ": no run succeeded");
  }
}

}  // namespace report
