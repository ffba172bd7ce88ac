// Runs every command in the README's sh blocks, in order, with flags added that keep it short.

#include <gmock/gmock.h>

#include <regex>
#include <sstream>

#include "tests/support/shell.h"

namespace {

std::vector<std::string> ReadmeCommands() {
  std::istringstream lines(support::ReadText(support::SourcePath("README.md")));
  std::vector<std::string> commands;
  bool in_block = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      in_block = line == "```sh";
    } else if (in_block) {
      commands.push_back(line.substr(0, line.find(" #")));
    }
  }
  return commands;
}

/// No test may reboot this machine or change its settings.
bool ActsOnTheMachine(const std::string& command) {
  return std::regex_search(command, std::regex("sudo|--boots|--with|--set|sysctl|balancer"));
}

std::string Shortened(std::string command) {
  const std::string briefly = " --repeats 1 --warmup 0";
  if (command.starts_with("tests/run.sh")) return command + " -R '^record$'";
  // These take many runs, and have tests of their own.
  if (command.starts_with("run/experiments/") || command.find("--suite") != std::string::npos) {
    return command + " --dry-run";
  }
  if (!command.starts_with("run/sweep.sh")) return command;
  const std::size_t dashes = command.find(" -- ");
  if (dashes != std::string::npos) return command.insert(dashes, briefly);
  return command + briefly + " --seconds 0.02";
}

/// So that it runs from another folder, as the README promises.
std::string WithFullPaths(const std::string& command) {
  return std::regex_replace(
      std::regex_replace(command, std::regex("(^| )build/"), "$1\"$$REVERB_BUILD_DIR\"/"),
      std::regex("(^| )(run|tests|hostfiles)/"), "$1\"$$checkout\"/$2/");
}

TEST(Readme, EveryCommandRuns) {
  if (!std::filesystem::exists(REVERB_BUILD_DIR "/setup.log")) {
    GTEST_SKIP() << "the README's scripts would reconfigure a build that they did not make";
  }
  const support::Scratch folder;
  folder.Write("Makefile", "all clean:\n\t@:\n");
  folder.Write("mail.txt", support::ReadText(support::DataPath("timings/mpi-oversubscribed.txt")));
  const std::string environment =
      "PATH=$PATH:/usr/local/mpi/openmpi/bin checkout=" + support::Quote(REVERB_SOURCE_DIR) +
      "; export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 REVERB_BUILD_DIR=" +
      support::Quote(REVERB_BUILD_DIR) + "; ";
  const std::vector<std::string> commands = ReadmeCommands();
  EXPECT_THAT(commands, testing::Contains(testing::StartsWith("run/sweep.sh")));
  for (const std::string& command : commands) {
    if (ActsOnTheMachine(command)) continue;
    const auto outcome = folder.Shell(environment + WithFullPaths(Shortened(command)));
    EXPECT_EQ(outcome.status, 0) << command << '\n' << outcome.err;
    EXPECT_NE(outcome.out, "") << command;
  }
}

TEST(Docs, EveryLinkLeadsToAFile) {
  std::vector<std::filesystem::path> pages = {support::SourcePath("README.md")};
  for (const auto& entry : std::filesystem::directory_iterator(support::SourcePath("docs"))) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  const std::regex link(R"(\]\(([^)#:]+)(#[^)]*)?\))");
  for (const auto& page : pages) {
    const std::string text = support::ReadText(page);
    for (std::sregex_iterator found(text.begin(), text.end(), link), end; found != end; ++found) {
      EXPECT_TRUE(exists(page.parent_path() / found->str(1))) << page << ": " << found->str(1);
    }
  }
}

}  // namespace
