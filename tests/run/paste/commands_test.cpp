// Prompts, wrappers and tunables, as people type them.
#include <utility>

#include "tests/run/paste/reading.h"

namespace paste {
namespace {

TEST(Prompts, OfAnyOrdinaryShellLeadToTheCommand) {
  for (const std::string prompt : {"",
                                   "$ ",
                                   "$",
                                   "% ",
                                   "# ",
                                   "#",
                                   "$> ",
                                   "+ ",
                                   "box# ",
                                   "box% ",
                                   "box> ",
                                   "bash-5.1# ",
                                   "sh-4.4$ ",
                                   "lathe:/srv/tree # ",
                                   "lathe:~ # ",
                                   "me@box:~> ",
                                   "me@box ~/src> ",
                                   "me@box1% ",
                                   "root@box:~#",
                                   "[me@box src]$ ",
                                   "[box src]# ",
                                   "(venv) me@box:~/src$ ",
                                   "~/src $ ",
                                   "/ # ",
                                   "box linux # ",
                                   "box:src me$ ",
                                   "[12:03:04] box% ",
                                   "me@box ~/src (main) $ ",
                                   "\u276F ",
                                   "~/src \u276F ",
                                   "\u279C  src ",
                                   "\u279C  src git:(main) \u2717 ",
                                   "\u2514\u2500$ ",
                                   "> > $ "}) {
    for (const std::string command : {"time make -j4", "make -j 4 all", "time ./make -sj4"}) {
      EXPECT_THAT(Rows(prompt + command + "\n\nreal 1\n"), ElementsAre("make n=4 wall=1"))
          << prompt << command;
    }
  }
}

TEST(Prompts, OfAnyShapeCountBeforeTime) {
  for (const std::string prompt :
       {"[12:01:33] box:~ > ", "[2026-03-01 12:00][kim@box:~]% ", "1001 % ", "\u26A1 "}) {
    EXPECT_THAT(Rows(prompt + "time cargo build -j4\nreal 1\n"), ElementsAre("cargo n=4 wall=1"));
  }
  EXPECT_THAT(Rows("$ time xz\n\u2192 make -j2\nreal 1\n"), ElementsAre("xz wall=1"));
}

TEST(Prompts, AWriterWhoOmitsThemMayRunAnyProgram) {
  EXPECT_THAT(Rows("make -j8 all\nreal 1\ncargo build -j4\nreal 2\n"),
              ElementsAre("make n=8 wall=1", "cargo n=4 wall=2"));
}

TEST(Tunables, AnyWriteToTheirFileSetsThem) {
  for (const std::string write : {"printf '%s\\n' 0 > /proc/sys/kernel/sched_bore",
                                  "sudo tee /proc/sys/kernel/sched_bore <<< 0"}) {
    EXPECT_THAT(Settings("$ " + write + "\n@"), ElementsAre("/kernel.sched_bore=0")) << write;
  }
}

TEST(Failures, TheShellsOwnMessagesCount) {
  for (const std::string message :
       {"bash: mak: command not found", "Killed", "Segmentation fault (core dumped)",
        "ninja: build stopped: x"}) {
    EXPECT_EQ(Read("$ time a\n" + message + "\nreal 1\n", {}).failed_runs, 1) << message;
  }
  EXPECT_THAT(Rows("$ time a\nsh: line 3: b: command not found\nreal 1\n"),
              ElementsAre("a wall=1"));
}

TEST(Prompts, AreNotSeenInProseOrOutput) {
  for (const std::string line :
       {"time to look at -j8 again", "make sure that -j8 is set", "nice work", "time step 100",
        "make: Nothing to be done for 'all'.", "100% done", "From: A <a@b.org> -j8",
        "perf shows nothing", "It costs 5$ more", "time = 4", "hackbench is next."}) {
    const Result result = Read("$ xz\nreal 1\n\n" + line + "\nreal 1\n", {});
    EXPECT_EQ(result.timings.at(1).run.workload.name, "xz") << line;
  }
  EXPECT_THAT(Rows("$ time make -j4\nmake -C lib -j2\n\n./configure --quiet\nreal 1\n"),
              ElementsAre("make n=4 wall=1"));
}

TEST(Wrappers, MakeRowsOfOneWorkload) {
  for (const std::string wrapper : {"chrt -f 10",
                                    "chrt --batch 0",
                                    "chrt -i 0",
                                    "taskset ff",
                                    "taskset 0x3",
                                    "taskset --cpu-list 0,2-3",
                                    "cpuset -l 0-3",
                                    "cpuset -c -l all -n first-touch:0",
                                    "rtprio 5",
                                    "idprio 31",
                                    "rtprio -t",
                                    "schedtool -B -e",
                                    "schedtool -F -p 20 -a 0x1 -e",
                                    "numactl -i all",
                                    "numactl --cpunodebind=0",
                                    "ionice -c idle",
                                    "nice -19",
                                    "nice -n -5",
                                    "systemd-run --scope -p CPUWeight=20",
                                    "cgexec -g cpu:/low",
                                    "nice -n 5 taskset 1",
                                    "CFLAGS=-O3"}) {
    const std::vector<std::string> rows = {"make n=4 wall=1", "[" + wrapper + "] make n=4 wall=2"};
    for (const std::string& command :
         {"time " + wrapper, "sudo " + wrapper + " /usr/bin/time -p"}) {
      EXPECT_EQ(Rows("$ time make -j4\nreal 1\n$ " + command + " make -j4\nreal 2\n"), rows)
          << command;
    }
  }
}

TEST(Wrappers, ThatChangeNothingArePassedOver) {
  for (const std::string command :
       {"timeout -s KILL 10m make -j4", "perf stat -e cycles -- make -j4", "nohup make -j4 &",
        "sh -c 'make -j4'", "make clean && make -j4 2>&1 | tail -3"}) {
    EXPECT_THAT(Rows("$ make -j4\nreal 1\n$ " + command + "\nreal 1\n"),
                testing::Each("make n=4 wall=1"))
        << command;
  }
  EXPECT_THAT(Rows("$ nice 7z b\nreal 1\n"), ElementsAre("7z wall=1"));
}

TEST(Tunables, AreSetThroughFilesToo) {
  const std::pair<std::string, std::string> writes[] = {
      {"# echo 3000000 > /sys/kernel/debug/sched/base_slice_ns", "sched/base_slice_ns=3000000"},
      {"echo off >/sys/devices/system/cpu/smt/control", "cpu/smt/control=off"},
      {"$ echo 0 | sudo tee /proc/sys/kernel/sched_bore\n0", "kernel.sched_bore=0"},
      {"$ sudo sh -c 'echo NO_HRTICK > /sys/kernel/debug/sched_features'",
       "sched_features=NO_HRTICK"},
      {"# echo 1 > /proc/sys/kernel/sched_bore\n-bash: echo: write error: Invalid argument", ""}};
  for (const auto& [write, label] : writes) {
    EXPECT_THAT(Rows("$ xz\nreal 1\n" + write + "\nreal 1\n"),
                ElementsAre("xz wall=1", (label.empty() ? "" : "[" + label + "] ") + "xz wall=1"))
        << write;
  }
}

TEST(Tunables, PoolAgainWhenASettingReturnsByEitherWay) {
  EXPECT_THAT(Settings("$ sysctl kernel.sched_bore=1\n@$ echo 0 > /proc/sys/kernel/sched_bore\n@"
                       "$ echo 1 > /proc/sys/kernel/sched_bore; time xz\n@"),
              ElementsAre("/kernel.sched_bore=1", "/kernel.sched_bore=0", "/kernel.sched_bore=1"));
  EXPECT_THAT(
      Settings("# echo NO_A > /debug/sched/features\n# echo NO_B > /debug/sched/features\n@"),
      ElementsAre("/sched/features=NO_A sched/features=NO_B"));
}

TEST(Tunables, ThatAreOnlyReadCountWhenTheyDiffer) {
  EXPECT_THAT(Settings("kern.sched.slice: 12\n@kern.sched.slice: 7\n@kern.sched.slice: 12\n@"),
              ElementsAre("/", "/kern.sched.slice=7", "/"));
  const std::string cat = "$ cat /sys/kernel/debug/sched/base_slice_ns\n";
  EXPECT_THAT(Settings(cat + "3\n@" + cat + "3\n@" + cat + "6\n@"),
              ElementsAre("/", "/", "/sched/base_slice_ns=6"));
}

TEST(Schedulers, ThatTheSweepCanNameHeadAPaste) {
  const std::pair<std::string, std::string> headings[] = {
      {"BORE:", "BORE"},
      {"### bore", "BORE"},
      {"pds:", "PDS"},
      {"== BMQ ==", "BMQ"},
      {"MUQSS:", "MuQSS"},
      {"## EEVDF kernel", "EEVDF"},
      {"Scheduler: scx_rusty", "scx_rusty"},
      {"lavd:", "scx_lavd"},
      {"bpfland_1.0.14_x86_64:", "scx_bpfland"},
      {"The runs bore this out:", "CFS"},
      {"$ cat /sys/kernel/sched_ext/root/ops\nflash_1.0.12_g1a2b_x86_64", "scx_flash"}};
  for (const auto& [heading, name] : headings) {
    EXPECT_THAT(Settings("CFS:\n" + heading + "\n@"), ElementsAre(name + "/")) << heading;
  }
}

}  // namespace
}  // namespace paste
