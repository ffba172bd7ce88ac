// Each planted cause, from the script to the report's sentence.

#include "tests/run/experiments/fixture.h"

namespace experiments {
namespace {

TEST_F(Experiment, EachPlantedCauseHasItsControl) {
  for (const char* name : {"planted-other", "planted-tail", "planted-idle", "planted-shares"}) {
    EXPECT_THAT(Runs(name, "--seconds 0.02"), SizeIs(2));
  }
}

}  // namespace
}  // namespace experiments
