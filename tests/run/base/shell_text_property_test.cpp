#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>

#include "run/base/shell_text.h"
#include "tests/support/shell.h"

namespace base {
namespace {

TEST(WrapCommandProperty, TheShellReadsBackTheSameWords) {
  const support::Scratch scratch;
  EXPECT_TRUE(rc::check([&] {
    const auto letters = rc::gen::elementOf(std::string("abc-= '\"\\$*\t\n\xC3\xA9"));
    std::vector<std::string> argv = {"printf", "<%s>"};
    std::string expected;
    for (int word = 0; word < 4; ++word) {
      argv.push_back(*rc::gen::container<std::string>(letters));
      expected += '<' + argv.back() + '>';
    }
    const std::string wrapped = WrapCommand(ShellCommand(argv), 72);
    RC_ASSERT(scratch.Shell(wrapped).out == expected);
    std::istringstream lines(wrapped);
    for (std::string line; std::getline(lines, line);) RC_ASSERT(line.size() <= 72U);
  }));
}

}  // namespace
}  // namespace base
