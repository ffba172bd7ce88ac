#include <mpi.h>

#include "boss/boss.h"
#include "run/base/streams.h"
#include "worker/rank.h"

int main(int argc, char** argv) {
  base::OccupyStandardStreams();
  MPI_Init(&argc, &argv);
  auto status = boss::ExitStatus::kSuccess;
  if (worker::OwnRank() == worker::kBoss) {
    status = boss::RunBoss(argc, argv);
  } else {
    worker::RunWorker();
  }
  MPI_Finalize();
  return static_cast<int>(status);
}
