#include "run/sweep/workloads/mpi_trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "run/measure/trace_file.h"
#include "run/sweep/say.h"

namespace sweep {
namespace {

std::string StretchesName(int rank) { return pmpi::kTracePrefix + std::to_string(rank); }

std::vector<measure::TraceEvent> ComputingIn(std::string_view bytes) {
  const auto known = [](int cpu) { return cpu < 0 ? std::nullopt : std::optional(cpu); };
  std::vector<measure::TraceEvent> events;
  for (pmpi::Stretch stretch; bytes.size() >= sizeof stretch; bytes.remove_prefix(sizeof stretch)) {
    std::memcpy(&stretch, bytes.data(), sizeof stretch);
    events.push_back({.kind = measure::TraceEvent::Kind::kComputing,
                      .start = measure::Clock::time_point(stretch.start),
                      .end = measure::Clock::time_point(stretch.end),
                      .cpu_time = stretch.cpu_time,
                      .first_cpu = known(stretch.first_cpu),
                      .last_cpu = known(stretch.last_cpu)});
  }
  return events;
}

/// The rank saw its CPU at the edges of its computing, and the sweep now and then between them.
measure::RankTrace TraceOfRank(const std::vector<measure::TraceEvent>& events,
                               std::vector<Sighting> sightings, std::size_t most_stays) {
  for (const measure::TraceEvent& event : events) sightings.push_back({event.end, event.last_cpu});
  std::ranges::sort(sightings, {}, &Sighting::at);
  measure::TraceBuffer buffer({.events = events.size(), .stays = most_stays});
  if (!events.empty() && sightings.front().at > events.front().start) {
    buffer.See(events.front().start, events.front().first_cpu);
  }
  auto event = events.begin();
  for (const Sighting& sighting : sightings) {
    buffer.See(sighting.at, sighting.cpu);
    for (; event != events.end() && event->end <= sighting.at; ++event) buffer.Add(*event);
  }
  return buffer.contents();
}

}  // namespace

void AskForTraces(int ranks, process::Job& job) {
  // Each is followed by a wait, so the file is as large as reverbmp's can be.
  const std::size_t stretches = measure::kMaxTraceEvents / 2 / ranks;
  job.argv.insert(job.argv.end(), {"-x", fmt::format("{}={}", pmpi::kTraceVariable, stretches)});
  for (int rank = 0; rank < ranks; ++rank) {
    job.private_folder.value().more_results.push_back(StretchesName(rank));
  }
}

std::string MpiTrace(const std::string& program, const measure::Readings& readings,
                     const HeardFromRanks& heard, const process::JobResult& result) {
  std::vector<measure::RankTrace> traces;
  for (const auto& [rank, notice] : heard.latest) {
    const auto file = result.more_results.find(StretchesName(rank));
    const auto events = ComputingIn(file == result.more_results.end() ? "" : file->second);
    traces.push_back(TraceOfRank(events, heard.sightings.at(rank),
                                 measure::kMaxTraceStays / heard.latest.size()));
    // A full disk cuts the file short.
    traces.back().events_dropped =
        notice.readings.stretches - events.size() + notice.readings.stretches_dropped;
  }
  if (const auto shortfall = measure::TraceShortfall(traces)) Say("warning: " + *shortfall);
  std::ostringstream out;
  measure::WriteTrace(out, program, readings, traces);
  return std::move(out).str();
}

}  // namespace sweep
