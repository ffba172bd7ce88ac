#include "worker/rank.h"

#include <unistd.h>

#include <csignal>
#include <new>

#include "reverb/tasks.h"
#include "run/host/process_clock.h"
#include "run/host/syscalls.h"

namespace worker {
namespace {

volatile std::sig_atomic_t was_continued = 0;

std::size_t TraceCapacity(const Brief& brief) {
  if (!brief.trace) return 0;
  // The boss has an event for each task, and the workers share as many.
  const std::size_t sharers = OwnRank() == kBoss ? 1 : RankCount() - 1;
  return std::min<std::uint64_t>(reverb::TaskCount(brief.input), kMaxTraceEvents / 2 / sharers);
}

std::vector<std::vector<TraceEvent>> GatherTraces(const std::vector<TraceEvent>& own,
                                                  const std::vector<RankReadings>& reports) {
  const auto bytes = [](const auto& events) {
    return static_cast<int>(events.size() * sizeof(TraceEvent));
  };
  if (OwnRank() != kBoss) {
    MPI_Send(own.data(), bytes(own), MPI_BYTE, kBoss, 0, MPI_COMM_WORLD);
    return {};
  }
  std::vector<std::vector<TraceEvent>> traces = {own};
  for (int rank = 1; rank < RankCount(); ++rank) {
    auto& events = traces.emplace_back(reports[rank].trace_events);
    MPI_Recv(events.data(), bytes(events), MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  return traces;
}

}  // namespace

Participant::Participant(const Brief& brief) {
  try {
    meter_.emplace(TraceCapacity(brief));
    calculator_.emplace(brief.input);
  } catch (const std::bad_alloc&) {
    // Greet tells the boss, which says so once for everyone.
  }
}

std::vector<Hello> Participant::Greet() const {
  return Gather(Hello{.pid = getpid(),
                      .has_memory = calculator_.has_value(),
                      .allowed_cpus = host::AllowedCpus(0)});
}

bool Participant::Start(bool boss_says_go) {
  if (!Broadcast(boss_says_go)) return false;
  std::signal(SIGCONT, [](int) { was_continued = 1; });
  MPI_Barrier(MPI_COMM_WORLD);
  meter().ReadCpuClock();
  return true;
}

Results Participant::Finish(const TimedSpan& span) {
  meter().ReadCpuClock();
  const TimedSpan timed = Broadcast(span);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const TraceBuffer& trace = meter().trace();

  Results results{.sums = calculator().sums()};
  MPI_Reduce(calculator().sums().data(), results.sums.data(), static_cast<int>(results.sums.size()),
             MPI_INT64_T, MPI_SUM, kBoss, MPI_COMM_WORLD);
  results.reports = Gather(RankReadings{.tasks = meter().tasks(),
                                        .evidence = calculator().evidence(),
                                        .reply_waits = meter().reply_waits(),
                                        .cpu_shares = meter().history().Shares(timed),
                                        .max_rss_bytes = host::MaxResidentBytes(usage),
                                        .scheduling = host::GetScheduling(0).value_or(
                                            host::Scheduling{.policy = record::Policy::kOther}),
                                        .was_stopped = was_continued != 0,
                                        .trace_events = trace.events().size(),
                                        .trace_events_dropped = trace.dropped()});
  if (trace.enabled()) results.traces = GatherTraces(trace.events(), results.reports);
  return results;
}

void RunWorker() {
  const auto brief = Broadcast<Brief>();
  if (!brief.go) return;
  Participant rank(brief);
  rank.Greet();
  if (!rank.Start(false)) return;

  Meter& meter = rank.meter();
  const Done done{.rank = OwnRank()};
  const auto next_order = [&] { return Receive<Order>(kBoss, [&] { meter.Poll(); }); };
  for (Order order = next_order(); order.count > 0;) {
    rank.calculator().Carry(order, meter);
    const Clock::time_point asked = Clock::now();
    Send(done, kBoss);
    order = next_order();
    // The wait for the stop is the tail, not a reply.
    if (order.count > 0) meter.NoteReplyWait(Clock::now() - asked);
  }
  rank.Finish({});
}

}  // namespace worker
