#include "run/probes/pmpi/threads.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>

#include <atomic>
#include <ctime>

#include "run/probes/pmpi/hidden_function.h"
#include "run/probes/pmpi/thread_meter.h"

namespace pmpi {
namespace {

/// Zero for the clock of a thread that has gone.
nanoseconds Read(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + nanoseconds(time.tv_nsec);
}

struct RealSystem {
  static nanoseconds Wall() { return Read(CLOCK_MONOTONIC); }
  static nanoseconds ThreadCpu() { return Read(CLOCK_THREAD_CPUTIME_ID); }
  static int CurrentCpu() { return sched_getcpu(); }
};

struct Spent {
  nanoseconds cpu{};
  nanoseconds in_mpi{};
};

/// A new thread takes the first free lane, so a program that starts four threads for each step
/// has four lanes, as one with a pool has. There are no locks, which a fork could leave held.
struct alignas(128) Lane {
  Spent Total() const {
    if (!running) return by_ended_threads;
    return {by_ended_threads.cpu + Read(clock), by_ended_threads.in_mpi + meter.in_mpi()};
  }

  std::atomic<bool> taken = false;
  std::atomic<bool> running = false;
  clockid_t clock{};
  ThreadMeter<RealSystem> meter;
  Spent by_ended_threads;
  Spent at_start;
  void* (*routine)(void*) = nullptr;
  void* argument = nullptr;
};

constinit std::array<Lane, 2048> lanes;
constinit std::atomic<bool> ran_out_of_lanes = false;
constinit thread_local Lane* own_lane = nullptr;
constinit std::atomic<bool> threads_ended = false;
pthread_key_t end_of_thread;
pthread_once_t end_of_thread_made = PTHREAD_ONCE_INIT;

Lane* TakeLane() {
  for (Lane& lane : lanes) {
    if (!lane.taken && !lane.taken.exchange(true)) return &lane;
  }
  ran_out_of_lanes = true;
  return nullptr;
}

void LeaveLane(void* /*lane*/) {
  own_lane->by_ended_threads = own_lane->Total();
  own_lane->running = false;
  own_lane->meter = {};
  own_lane->taken = false;
  own_lane = nullptr;
  threads_ended = true;
}

void Occupy(Lane* lane) {
  if (lane == nullptr) return;
  pthread_once(&end_of_thread_made, [] { pthread_key_create(&end_of_thread, LeaveLane); });
  pthread_setspecific(end_of_thread, lane);
  pthread_getcpuclockid(pthread_self(), &lane->clock);
  lane->running = true;
  own_lane = lane;
}

void* RunInLane(void* lane) {
  Occupy(static_cast<Lane*>(lane));
  return own_lane->routine(own_lane->argument);
}

nanoseconds OutsideMpi(const Lane& lane) {
  const Spent total = lane.Total();
  return total.cpu - lane.at_start.cpu - (total.in_mpi - lane.at_start.in_mpi);
}

}  // namespace

void EnterMpi(bool polls) {
  if (own_lane == nullptr) Occupy(TakeLane());
  if (own_lane != nullptr) own_lane->meter.Enter(polls);
}

void LeaveMpi() {
  if (own_lane != nullptr) own_lane->meter.Leave();
}

void StartReadings(std::span<Stretch> trace_room) {
  if (own_lane == nullptr) Occupy(TakeLane());
  if (own_lane != nullptr) own_lane->meter.TraceInto(trace_room);
  for (Lane& lane : lanes) {
    // Writing to every lane would add their pages to the program's resident size.
    if (const Spent total = lane.Total(); total.cpu.count() > 0) lane.at_start = total;
  }
  threads_ended = false;
}

Readings ReadingsSoFar() {
  if (own_lane != nullptr) own_lane->meter.Settle();
  Readings readings{.cpu_clock_at_end = Read(CLOCK_PROCESS_CPUTIME_ID),
                    .threads_ended = threads_ended,
                    .complete = !ran_out_of_lanes};
  nanoseconds busiest{};
  for (const Lane& lane : lanes) {
    readings.cpu_in_mpi += lane.Total().in_mpi - lane.at_start.in_mpi;
    readings.complete = readings.complete && !lane.meter.is_inside();
    readings.stretches_dropped += lane.meter.stretches_dropped();
    busiest = std::max(busiest, OutsideMpi(lane));
  }
  for (const Lane& lane : lanes) readings.busy_threads += OutsideMpi(lane) > busiest / 10 ? 1 : 0;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  readings.stretches = StretchesSoFar().size();
  readings.max_rss_kib = usage.ru_maxrss;
  return readings;
}

std::span<const Stretch> StretchesSoFar() {
  return own_lane == nullptr ? std::span<const Stretch>() : own_lane->meter.stretches();
}

}  // namespace pmpi

extern "C" [[gnu::visibility("default")]] int pthread_create(pthread_t* thread,
                                                             const pthread_attr_t* attributes,
                                                             void* (*routine)(void*),
                                                             void* argument) {
  constinit static pmpi::HiddenFunction hidden("pthread_create");
  const auto create = hidden.As<int(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*)>();
  pmpi::Lane* lane = pmpi::TakeLane();
  if (lane == nullptr) return create(thread, attributes, routine, argument);
  lane->routine = routine;
  lane->argument = argument;
  const int error = create(thread, attributes, pmpi::RunInLane, lane);
  if (error != 0) lane->taken = false;
  return error;
}
