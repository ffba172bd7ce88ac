// What stands between two runs keeps them apart, unless it is known to be harmless.
#include <set>

#include "tests/run/paste/reading.h"

namespace paste {
namespace {

std::size_t RowsOf(std::string_view text) {
  const auto settings = Settings(text);
  return std::set(settings.begin(), settings.end()).size();
}

TEST(InDoubt, CaptionsAndUnknownCommandsPartRuns) {
  for (const std::string between :
       {"SMT off:",
        "\nSMT off\n",
        "SQLite build",
        "\n## Second machine\n",
        "\n**HZ=1000**\n",
        "Test 2: on NFS:",
        "\nNO_NEXT_BUDDY",
        "\nSIS_CACHE\n=========",
        "\n[powersave]",
        "\nKernel: 6.12\n",
        "v6.12-rc1",
        "14.1-RELEASE",
        "Linux box 6.12.1 #1 SMP Tue Mar 3 09:14:52 UTC 2026 x86_64",
        "ULE on ZFS:",
        "Mit dem neuen Kern:",
        "\nThen I pulled out one of the two memory modules\nand started over.\n",
        "\nI changed the BIOS.\n\nULE:",
        "\nOn Tue, 3 Mar 2026 at 09:14:52, Kim <kim> wrote:",
        "\n\u65B0\u5185\u6838\n",
        "$ cpupower frequency-set -g performance",
        "# cpupower idle-set -D 0",
        "$ git checkout next",
        "$ cd ../other",
        "$ sysctl -p /etc/sysctl.d/low.conf",
        "$ sudo sysctl --system",
        "governor = powersave",
        "$ export OMP_WAIT_POLICY=active",
        "$ sudo reboot",
        "$ echo 3 > /proc/sys/vm/drop_caches",
        "$ sudo scx_lavd &",
        "$ echo NO_A > features"}) {
    const std::string text =
        "ULE:\n$ time xz\n@$ time xz\n@" + between + "\n$ time xz\n@$ time xz\n@";
    const auto settings = Settings(text);
    ASSERT_EQ(settings.size(), 4U) << between;
    EXPECT_TRUE(settings[0] == settings[1] && settings[1] != settings[2] &&
                settings[2] == settings[3])
        << between << testing::PrintToString(settings);
    EXPECT_THAT(Remarks(Replaced(text, "\n@", "\nreal 1\n")),
                testing::Contains(testing::HasSubstr("to pool them")))
        << between;
  }
}

TEST(InDoubt, SoDoLabelsOnOrRightAboveTheRuns) {
  for (const char* text :
       {"kernel 6.1\n@kernel 6.6\n@", "HZ=250\n@HZ=1000\n@", "1. stock 6.8\n@2. stock 6.9\n@",
        "@4 cores\n@", "$ time a # SMT on\n@$ time a # SMT off\n@",
        "real 1 (stock)\nreal 1 (patched)\n", "time solve 100\n@time solve 200\n@",
        "$ uname -r\n6.1.0\n@$ uname -sr\nLinux 6.12.0\n@", "slice,wall\n7,1\n13,1\n",
        "smt,wall\n0,1\n1,1\n", "$ time make -j8 && time make -j4\n@@",
        "$ time a $N\n@$ N=4\n$ time a $N\n@"}) {
    EXPECT_EQ(RowsOf(text), 2U) << text;
  }
  EXPECT_THAT(Settings("box:~/x$ time a\n@box:~/y$ time a\n@box:~/x$ time a\n@"),
              ElementsAre("/prompt at line 1", "/prompt at line 3", "/prompt at line 1"));
}

TEST(InDoubt, WhatProgramsPrintPartsNothing) {
  for (const char* text :
       {"Run 1:\n@Run 2:\n@\n--- run 3 of 5 ---\n@\nSecond run:\n@\n## Trial #5\n@Again:\n@",
        "@412336 maximum resident set size\n88 voluntary context switches\n@412337 maximum "
        "resident set size\n@",
        "$ time make\na.c: In function 'f':\ncc -c a.c\n\n@$ time make\nb.c: In function "
        "'g':\n\nLinked 3 files\n@",
        "$ for i in 1 2 3; do time ./a; done\nstarting\n\nsum 1.5\n\n@starting\n\nsum "
        "1.7\n\n@starting\n\nsum 1.9\n\n@",
        "$ for i in 1 2; do echo run $i; time make -j$N > log$i; done\nrun 1\n@run 2\n@",
        "checksum: 41\n@checksum: 42\n@\nTue Mar  3 09:14:52 UTC 2026\n@",
        "```\n@```\n\n```\n@```\n", "@-----\n@...\n@",
        "$ time make\n@$ make clean\nrm -f a.o\n$ time make\n@$ sleep 5; sync\n$ time make\n@",
        "$ time a\n@$ rm -rf obj\n$ time a\n@$ rm -rf obj\n$ time a\n@",
        "$ ./reset; time a\n@$ ./reset; time a\n@", "$ time $HOME/a\n@$ time $HOME/a\n@",
        "scheduler,rep,maxrss,wall\nULE,1,1233,1\nULE,2,1244,1\n",
        "Hello,\n\nhere they are.\n\n@@\nThanks,\nKim\n"}) {
    EXPECT_EQ(RowsOf(text), 1U) << text << testing::PrintToString(Settings(text));
  }
}

TEST(InDoubt, ARoutineDoesNotHideAChange) {
  const std::string run = "$ ./reset\n$ time a\n@";
  EXPECT_THAT(Settings(run + run + "$ ./turbo off\n" + run + run),
              ElementsAre("/", "/", "/from line 7", "/from line 7"));
  EXPECT_EQ(RowsOf("$ git describe\nabc\n$ time a\n@$ git describe\ndef\n$ time a\n@"), 2U);
  EXPECT_EQ(RowsOf("$ time make -j2\n@$ time make -j4\n@$ ./turbo off\n$ time make -j2\n@$ time "
                   "make -j4\n@"),
            2U);
}

TEST(InDoubt, ALoopOverASettingGivesARowARun) {
  EXPECT_EQ(RowsOf("$ for j in 2 4 8; do time make -j$j; done\n@@@"), 3U);
  EXPECT_EQ(RowsOf("$ for s in 1 2; do sysctl kern.sched.slice=${s}; time a; done\n@@"), 2U);
}

TEST(InDoubt, TitlesPoolAgainAndNest) {
  EXPECT_THAT(Settings("SMT on:\n@SMT off:\n@SMT on:\n@"),
              ElementsAre("/smt on", "/smt off", "/smt on"));
  EXPECT_THAT(Settings("Old:\nzstd:\n@xz:\n@New:\nzstd:\n@xz:\n@"),
              ElementsAre("/old zstd", "/old xz", "/new zstd", "/new xz"));
  EXPECT_THAT(Settings("SMT on:\nULE:\n@4BSD:\n@SMT off:\nULE:\n@4BSD:\n@"),
              ElementsAre("ULE/smt on", "4BSD/smt on", "ULE/smt off", "4BSD/smt off"));
  EXPECT_THAT(Settings("ULE:\n@$ reboot\n4BSD:\n@$ reboot\nULE:\n@"),
              ElementsAre("ULE/", "4BSD/", "ULE/"));
  // Nothing says whether SMT is still off.
  EXPECT_EQ(RowsOf("ULE:\n@SMT off:\n@ULE:\n@"), 3U);
}

TEST(InDoubt, ATitleGivesNAndTheWorkloadWithoutAColon) {
  EXPECT_THAT(
      Rows("## ULE -j4\nreal 1\n\n-j8\nreal 2\n\nNow with -j16.\n\nreal 3\n\n"
           "# hackbench results\nreal 4\n"),
      ElementsAre("ULE n=4 wall=1", "ULE n=8 wall=2", "ULE n=16 wall=3", "ULE hackbench wall=4"));
  EXPECT_THAT(Settings("With scx_flash:\n@EEVDF-BORE:\n@"), ElementsAre("scx_flash/", "BORE/"));
}

TEST(InDoubt, AComparisonThatMayBeUnfairGetsAWarning) {
  EXPECT_THAT(Remarks("ULE on box A:\nreal 1\n4BSD on box B:\nreal 1\n"),
              ElementsAre(Says("3 warning", "under another, at line 1")));
  EXPECT_THAT(Remarks("EEVDF:\n$ sudo scx_lavd &\n$ time a\nreal 1\n"),
              ElementsAre(Says("2 warning", "add a line 'scx_lavd:'")));
}

TEST(InDoubt, TwoClustersGetAWarning) {
  const auto warns = [](std::string_view list) {
    return !Read(list, {.scheduler = "ULE"}).remarks.empty();
  };
  EXPECT_TRUE(warns("41.2\n35.1\n41.8\n35.4\n40.9\n34.9\n"));
  EXPECT_TRUE(warns("58.6\n7.9\n"));
  EXPECT_FALSE(warns("10\n12\n14\n16\n18\n"));
  EXPECT_FALSE(warns("10.0\n10.0\n10.1\n10.1\n"));
}

TEST(Limits, TooManyRunsAreRefused) {
  std::string list;
  for (int run = 0; run < 500'000; ++run) list += "1\n";
  EXPECT_THAT(Remarks(list), ElementsAre(Says("1 unreadable", "more than 200000 runs")));
}

TEST(Limits, TooManyLinesAreRefused) {
  EXPECT_THAT(Remarks(std::string(kMostTextLines + 1, '\n')),
              ElementsAre(Says("1 unreadable", "more than")));
}

}  // namespace
}  // namespace paste
