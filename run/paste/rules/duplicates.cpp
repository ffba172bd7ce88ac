#include "run/paste/rules/duplicates.h"

#include <fmt/format.h>

#include <cmath>
#include <map>
#include <tuple>

namespace paste {
namespace {

/// Rounded, so that 2.100 min equals 126 s; -1 if there is no time.
double WholeMicroseconds(std::optional<Seconds> time) {
  return time ? std::round(time->count() * 1e6) : -1;
}

bool Counts(const FoundRun& record) {
  return !record.dropped && record.run.status == record::Status::kOk;
}

void MergeInto(FoundRun& own, FoundRun& timed, ReadState& state) {
  timed.dropped = true;
  if (timed.run.status != record::Status::kOk) {
    own.run.status = timed.run.status;
  } else if (own.source == Source::kReverbmp) {
    // time includes MPI's start-up, which other runs with this workload id leave out.
    state.Say(timed.line, Severity::kNote,
              fmt::format("left out: reverbmp timed the same run itself, at line {}", own.line));
  } else {
    own.run.wall = timed.run.wall;
    own.run.cpu = own.run.total_cpu = timed.run.total_cpu;
    own.run.user = timed.run.user;
    own.run.sys = timed.run.sys;
    if (own.run.workload.name.empty()) own.run.workload = timed.run.workload;
  }
}

/// Whether time's figure is the program's own plus a little for starting and stopping.
bool MayEnclose(const FoundRun& timed, const FoundRun& own) {
  constexpr double kMostOverhead = 0.1;
  constexpr Seconds kRounding(1);
  return timed.run.wall && own.run.wall && *timed.run.wall > *own.run.wall - kRounding &&
         *timed.run.wall < *own.run.wall * (1 + kMostOverhead) + kRounding;
}

}  // namespace

void DropRestatements(ReadState& state) {
  struct Originals {
    std::vector<int> lines;
    int heading = 0;  ///< The one under which `used` of them have cancelled a record.
    std::size_t used = 0;
  };
  std::map<std::tuple<std::string, double, double, std::optional<int>>, Originals> earlier;
  for (FoundRun& record : state.records) {
    const record::Run& run = record.run;
    if (!Counts(record) || !run.wall || !run.cpu) continue;
    const auto key = [&](std::optional<int> n) {
      return std::tuple(run.scheduler, WholeMicroseconds(run.wall), WholeMicroseconds(run.cpu), n);
    };
    if (record.place.standing == Standing::kCommanded) {
      earlier[key(std::nullopt)].lines.push_back(record.line);
      if (run.n) earlier[key(run.n)].lines.push_back(record.line);
    }
    if (record.place.standing != Standing::kHeaded) continue;
    const auto found = earlier.find(key(record.place.heading_n));
    if (found == earlier.end()) continue;
    Originals& originals = found->second;
    if (originals.heading != record.place.heading) originals.used = 0;
    originals.heading = record.place.heading;
    if (originals.used == originals.lines.size()) continue;
    record.dropped = true;
    state.Say(record.line, Severity::kNote,
              fmt::format("left out: this restates the run at line {}; if it is a new run, adding "
                          "its command line above it keeps it",
                          originals.lines[originals.used++]));
  }
}

void MergeDoubleReports(ReadState& state) {
  std::vector<FoundRun*> own_reports;
  for (FoundRun& record : state.records) {
    if (record.dropped) continue;
    if (!own_reports.empty() && own_reports.back()->place.section != record.place.section) {
      own_reports.clear();
    }
    if (record.source == Source::kProgram || record.source == Source::kReverbmp) {
      own_reports.push_back(&record);
    }
    if (record.source != Source::kTimeCommand || own_reports.empty()) continue;
    FoundRun& last = *own_reports.back();
    if (!record.place.timed) {
      if (MayEnclose(record, last)) {
        state.Say(record.line, Severity::kWarning,
                  fmt::format("this may be the run of line {} again; if so, add its 'time' command "
                              "above that line",
                              last.line));
      }
    } else if (own_reports.size() == 1) {
      MergeInto(last, record, state);
    } else if (Counts(record)) {
      record.dropped = true;
      state.Say(record.line, Severity::kNote,
                fmt::format("left out: this time covers the {} runs from line {} on",
                            own_reports.size(), own_reports.front()->line));
    }
    own_reports.clear();
  }
}

int DropFailedRuns(ReadState& state) {
  int failed = 0;
  for (FoundRun& record : state.records) {
    if (record.dropped || Counts(record)) continue;
    record.dropped = true;
    ++failed;
    state.Say(record.line, Severity::kNote, "left out: this run failed");
  }
  return failed;
}

void WarnOfDoubleQuotes(ReadState& state) {
  std::map<std::tuple<double, double, double>, const FoundRun*> first_seen;
  for (const FoundRun& record : state.records) {
    const record::Run& run = record.run;
    const std::tuple figures(WholeMicroseconds(run.wall), WholeMicroseconds(run.cpu),
                             run.metric ? run.metric->value : 0);
    const FoundRun& first = *first_seen.try_emplace(figures, &record).first->second;
    if (first.quote_depth == record.quote_depth) continue;
    state.Say(record.line, Severity::kWarning,
              fmt::format("line {} has the same figures, and both count; if a mail is quoted "
                          "twice, remove one copy",
                          first.line));
  }
}

}  // namespace paste
