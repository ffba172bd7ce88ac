// The NAS Parallel Benchmarks: "CG Benchmark Completed.", and then lines of "Name = value".
#include <map>

#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"

namespace paste {
namespace {

constexpr std::string_view kNasBanner = "NAS Parallel Benchmarks";

bool CompletesNas(std::string_view line) {
  return After(line.substr(Before(line, " ").size()), " Benchmark Completed").has_value();
}

/// The compiler's flags and the authors' address close the report.
bool ClosesNas(std::string_view line) {
  return IsAnyOf(Before(line, " "), {"Compile", "Please", "NPB", "Internet:", "npb@nas.nasa.gov",
                                     "MS", "NASA", "Moffett", "Fax:"}) ||
         line.starts_with("If email is not");
}

}  // namespace

std::size_t ReadNas(Lines lines, ReadState& state) {
  std::size_t start = 0;
  if (lines[0].text.starts_with(kNasBanner) && lines[0].text.ends_with(" Benchmark")) {
    // Its progress holds times of parts, which are no runs.
    for (start = 1; start < lines.size() && !CompletesNas(lines[start].text); ++start) {
      if (StartsSection(lines[start].text) || lines[start].text.starts_with(kNasBanner) ||
          lines[start].text.starts_with("Time in seconds =")) {
        return start;
      }
    }
    if (start == lines.size()) return 0;
  }
  const bool is_whole = CompletesNas(lines[start].text);
  if (!is_whole && !lines[0].text.starts_with("Time in seconds =")) return 0;

  std::map<std::string_view, std::string_view> fields;
  std::size_t used = start + 1;
  for (std::size_t at = is_whole ? NextFilled(lines, start) : 0; at < lines.size();
       at = NextFilled(lines, at)) {
    const std::string_view text = lines[at].text;
    const std::string_view key = Before(text, "= ");
    if (StartsSection(text) || (key == text && !ClosesNas(text))) break;
    if (key != text && !fields.emplace(Trim(key), Trim(text.substr(key.size() + 1))).second) break;
    used = at + 1;
  }
  if (!fields.contains("Time in seconds")) return start;

  FoundRun record = state.Begin(lines[start], Source::kProgram);
  record::Run& run = record.run;
  if (is_whole) {
    run.workload.name = Lower(BoundedLabel(Before(lines[start].text, " ")));
    if (fields.contains("Class")) run.workload.name += "." + BoundedLabel(fields["Class"]);
    record.call.clear();
  }
  // Under OpenMP, n is the number of threads.
  for (const std::string_view count : {"Total threads", "Total processes"}) {
    if (const auto n = ParseWhole(fields[count]); n > 0) run.n = n;
  }
  if (fields["Verification"] == "UNSUCCESSFUL") run.status = record::Status::kFailed;
  run.wall =
      FieldReader(state, record, record.line).Printed(Before(fields["Time in seconds"], " "));
  state.Add(std::move(record));
  return used;
}

}  // namespace paste
