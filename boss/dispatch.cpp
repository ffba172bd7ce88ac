#include "boss/dispatch.h"

#include <sched.h>

#include <thread>

#include "boss/nap.h"
#include "boss/steps.h"

namespace boss {
namespace {

using record::Dispatch;
using record::Wait;

class Dispatcher {
 public:
  Dispatcher(measure::Meter& meter, std::uint64_t tasks, Wait wait)
      : meter_(meter), tasks_(tasks), wait_(wait) {}

  void Dynamic() {
    StartRound();
    while (busy_workers_ > 0) {
      const int rank = AwaitResult();
      if (next_task_ < tasks_) Give({.first = next_task_++, .count = 1}, rank);
    }
  }

  void Rounds() {
    while (next_task_ < tasks_) {
      StartRound();
      while (busy_workers_ > 0) AwaitResult();
    }
  }

  void InSteps(std::uint64_t count) {
    const Steps steps{.tasks = tasks_, .steps = count, .workers = static_cast<unsigned>(workers_)};
    for (std::uint64_t step = 0; step < count; ++step) {
      for (int rank = 1; rank <= workers_; ++rank) {
        if (const auto share = steps.Share(step, rank - 1); share.count > 0) Give(share, rank);
      }
      while (busy_workers_ > 0) AwaitResult();
    }
  }

 private:
  void StartRound() {
    for (int rank = 1; rank <= workers_ && next_task_ < tasks_; ++rank) {
      Give({.first = next_task_++, .count = 1}, rank);
    }
  }

  void Give(const worker::Order& order, int rank) {
    const auto start = worker::Clock::now();
    worker::Send(order, rank);
    ++busy_workers_;
    naps_.NoteOrder(rank, start);
    meter_.NoteDispatch(order.first, start);
  }

  int AwaitResult() {
    const auto done = worker::Receive<worker::Done>(MPI_ANY_SOURCE, [this] {
      meter_.Poll();
      if (wait_ == Wait::kYield) sched_yield();
      if (wait_ == Wait::kSleep) std::this_thread::sleep_for(naps_.Nap(worker::Clock::now()));
    });
    --busy_workers_;
    naps_.NoteResult(done.rank, worker::Clock::now());
    return done.rank;
  }

  measure::Meter& meter_;
  const std::uint64_t tasks_;
  const Wait wait_;
  NapPlanner naps_{worker::RankCount()};
  const int workers_ = worker::RankCount() - 1;
  std::uint64_t next_task_ = 0;
  int busy_workers_ = 0;
};

}  // namespace

void DispatchAll(worker::Participant& own, const record::Run& run) {
  const std::uint64_t tasks = run.tasks.value();
  if (worker::RankCount() == 1) {
    own.calculator().Carry({.count = tasks}, own.meter());
    return;
  }
  Dispatcher dispatcher(own.meter(), tasks, run.wait.value());
  switch (run.dispatch.value()) {
    case Dispatch::kDynamic:
      return dispatcher.Dynamic();
    case Dispatch::kStatic:
      return dispatcher.InSteps(1);
    case Dispatch::kRounds:
      return dispatcher.Rounds();
    case Dispatch::kLockstep:
      return dispatcher.InSteps(run.steps.value());
  }
}

void StopWorkers() {
  for (int rank = 1; rank < worker::RankCount(); ++rank) worker::Send(worker::Order{}, rank);
}

}  // namespace boss
