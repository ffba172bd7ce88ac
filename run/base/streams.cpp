#include "run/base/streams.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <iostream>
#include <stdexcept>

namespace base {

void OccupyStandardStreams() {
  // open() takes the lowest free number.
  int number = 0;
  do {
    number = open("/dev/null", O_RDWR);
  } while (number >= 0 && number <= STDERR_FILENO);
  if (number >= 0) close(number);
}

void FlushStandardOutput() {
  if (std::cout.flush()) return;
  struct stat output {};
  if (fstat(STDOUT_FILENO, &output) == 0 && S_ISFIFO(output.st_mode)) return;
  throw std::runtime_error("cannot write to standard output; is its disk full?");
}

}  // namespace base
