// Reads texts shaped to make a reader scan or copy the same bytes again for every line, and prints
// the worst growth in time for ten times the text. A quadratic reader would give a hundred.
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include "run/paste/paste.h"

namespace {

/// `start`, with its '@' grown in step with the text, and then `count` times `piece`, with its '@'
/// different each time.
std::string ShapedText(const std::string& start, const std::string& piece, std::size_t count) {
  const auto filled = [](std::string text, const std::string& filling) {
    const std::size_t at = text.find('@');
    return at == std::string::npos ? text : text.replace(at, 1, filling);
  };
  std::string text = filled(start, std::string(10 * count, 'a'));
  for (std::size_t i = 0; i < count; ++i) text += filled(piece, std::to_string(i));
  return text;
}

double LeastTicksToRead(const std::string& text) {
  double least = 1e300;
  for (int trial = 0; trial < 3; ++trial) {
    const std::clock_t before = std::clock();
    paste::Read(text, {});
    least = std::min(least, static_cast<double>(std::clock() - before));
  }
  return least;
}

}  // namespace

int main() try {
  const std::pair<std::string, std::string> shapes[] = {
      {"", "a lead-in with -j4:\n"},
      {"$ make \\\n", "-k \\\n"},
      {"mpirun\n", "--mca a b\n"},
      {"", "Number of threads: 2\n"},
      {"", "User time (seconds): 1\n"},
      {"", "{\"a\":\n"},
      {"", "a=1 a=2\n---\n"},
      {"n,wall\n", "1,\"2\n"},
      {"n,wall,@\n", "1,2\n"},
      {"wall,", "\"a,"},
      {"$ @\n", "real 1\n"},
      {"a=@ a=2\n", "1s 2s\n"},
      {"Wall time: ", "1"},
      {"", "ULE:\n$ x\n1 real 1 user 1 sys\nULE:\n1 real 1 user 1 sys\n"},
      {"", "$ x @\nreal 1\n"},
      {"", "$ sysctl sched.@=1\nreal 1\n"},
      {"", "$ uname\n@\nreal 1\n"},
      {"", "Title @:\nreal 1\n"},
      {"", "$ echo @ > /sys/a/b@\n$ ./x@\n$ time a\nreal 1\n"},
      {"$ for j in 1; do time a $j; done\n", "real 1\n"},
      {"", "stage 1.1: a\n$ x\n"},
      {"", "Performance counter stats for 'a':\n# b\n"},
      {"", "NAS Parallel Benchmarks - CG Benchmark\nx\n"},
      {"", "pts/a-1\n1.5\n"},
      {"", "stress-ng: info: [1] cpu 1 1 1 1 1 1\n"},
      {"", "Latency percentiles (usec) runtime @ (s)\n99.0th: 1\n"},
      {"", "real 1\nPID S %CPU TIME COMMAND\n1 R 99 1:00 a\n2 R 99 1:00 a\n"},
      {"| a | ULE (s) | 4BSD (s) |\n|-|-|-|\n", "| x@ | 1 | 2 |\n"}};
  double worst = 0;
  for (const auto& [start, piece] : shapes) {
    worst = std::max(worst, LeastTicksToRead(ShapedText(start, piece, 30'000)) /
                                LeastTicksToRead(ShapedText(start, piece, 3'000)));
  }
  fmt::print("{}\n", worst);
} catch (const std::exception&) {
  return 1;
}
