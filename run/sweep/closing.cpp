#include "run/sweep/closing.h"

#include <algorithm>
#include <iostream>
#include <stdexcept>

#include "run/base/shell_text.h"
#include "run/base/streams.h"
#include "run/report/report.h"

namespace sweep {

void PrintProvisionalTimes(const ResultsFolder& results) {
  const report::FolderReport report = report::ReportOn(results.path());
  if (report.times.empty()) return;
  std::cerr << "\nPROVISIONAL times, after the first round. Do not quote them.\n\n"
            << report.times << "\nEnd of the provisional times; the sweep goes on.\n\n";
}

void DeliverReport(const ResultsFolder& results, const std::string& next_steps, bool quiet) {
  constexpr const char* kReportFile = "report.txt";
  const report::FolderReport report = report::ReportOn(results.path());
  results.Save(kReportFile, report.whole);
  if (!quiet) std::cout << report.whole << std::flush;
  if (report.fault) throw std::runtime_error(results.path().string() + ": " + *report.fault);
  if (quiet) return;
  const std::string steps = "The report is saved as " +
                            base::ShellCommand({results.path() / kReportFile}) + '\n' + next_steps;
  // The last of a screen's 24 lines is the shell's prompt, and long lines take two.
  constexpr int kRoom = 20;
  const bool fits = std::ranges::count(report.finding + steps, '\n') <= kRoom;
  std::cerr << '\n' << (fits ? report.finding + '\n' + steps : steps + '\n' + report.finding);
  base::FlushStandardOutput();
}

}  // namespace sweep
