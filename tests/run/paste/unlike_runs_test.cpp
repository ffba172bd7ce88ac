#include <utility>

#include "tests/run/paste/reading.h"

namespace paste {
namespace {

TEST(Changes, AHeadingThatSpeaksOfOneGivesALabelUntilTheNextHeading) {
  EXPECT_THAT(Settings("ULE:\n@ULE with my patch:\n@@ULE again:\n@"),
              ElementsAre("ULE/", "ULE/with patch", "ULE/with patch", "ULE/"));
  EXPECT_THAT(Settings("ULE, patch A:\n@ULE, patch B:\n@ULE (kern.sched.slice=7):\n@"),
              ElementsAre("ULE/patch a", "ULE/patch b", "ULE/kern.sched.slice=7"));
}

TEST(Changes, ALabelIsTheSameAtEveryCount) {
  EXPECT_THAT(Settings("Patched ULE, buildworld -j4:\n@\n**patched SCHED_ULE, -j 8:**\n@"),
              ElementsAre("ULE/patched", "ULE/patched"));
}

TEST(Changes, ACaptionCoversTheHeadingsRightBelowIt) {
  EXPECT_THAT(Settings("Before:\nULE:\n@4BSD:\n@After:\nULE:\n@4BSD:\n@"),
              ElementsAre("ULE/before", "4BSD/before", "ULE/after", "4BSD/after"));
  EXPECT_THAT(Settings("ULE:\n@With the patch:\n@4BSD:\n@"),
              ElementsAre("ULE/", "ULE/with patch", "4BSD/"));
  EXPECT_THAT(Settings("ULE:\n@Patched:\nkern.sched.name: ULE\n@kern.sched.name: 4BSD\n@"),
              ElementsAre("ULE/", "ULE/patched", "4BSD/"));
}

TEST(Changes, ATunableHoldsUntilItIsSetAgainOrTheSchedulerChanges) {
  EXPECT_THAT(Settings("ULE:\n@$ sysctl kern.sched.slice=7\n@ULE:\n$ sysctl hw.ncpu\n@"
                       "$ sudo sysctl -w kern.sched.balance=0 kern.sched.slice=9\n@4BSD:\n@"),
              ElementsAre("ULE/", "ULE/kern.sched.slice=7", "ULE/kern.sched.slice=7",
                          "ULE/kern.sched.balance=0 kern.sched.slice=9", "4BSD/"));
  EXPECT_THAT(Settings("4BSD:\n@$ sysctl kern.sched.slice=7\nkern.sched.name: ULE\n@"),
              ElementsAre("4BSD/", "ULE/kern.sched.slice=7"));
}

TEST(Changes, ComeInTheFormsThatPeopleWrite) {
  const std::pair<std::string, std::string> captions[] = {
      {"After this change:", "after change"},
      {"With D12345 applied:", "with d12345 applied"},
      {"Before\n------", "before"},
      {"--- patched ---", "patched"},
      {"Patched, run 2:", "patched"},
      {"ULE before the fix:", "before fix"},
      {"And with it reverted:", "with it reverted"},
      {"$ make\nBefore:", "before"},
      {"With -j8:", ""},
      {"With ULE:", ""}};
  for (const auto& [caption, label] : captions) {
    EXPECT_THAT(Settings("ULE:\n@" + caption + "\n@"), ElementsAre("ULE/", "ULE/" + label))
        << caption;
  }
}

TEST(Changes, ALongHeadingThatMayMeanOneGetsAWarning) {
  const std::string sentence = "Here is ULE, since I have had no time for your patch yet:\n@";
  EXPECT_THAT(Settings(sentence), ElementsAre("ULE/"));
  EXPECT_THAT(Remarks(Replaced(sentence, "@", "real 1\n")),
              ElementsAre(Says("1 warning", "too long")));
}

TEST(Changes, AQuotedRequestIsNotALabel) {
  EXPECT_THAT(Settings("> Try this patch:\n> $ sysctl kern.sched.slice=1\nNot yet.\nULE:\n@"),
              ElementsAre("ULE/"));
  EXPECT_THAT(Settings("> Patched:\n> @Odd.\n> @"),
              ElementsAre("/patched", "/patched from line 3"));
}

TEST(Changes, ATunableIsSeenHoweverItWasSet) {
  for (const std::string setting :
       {"# sysctl kern.sched.slice=7", "sysctl kern.sched.slice=7",
        "$ sysctl kern.sched.slice=7 && time solve", "kern.sched.slice: 12 -> 7"}) {
    EXPECT_THAT(Settings(setting + "\n@"), ElementsAre("/kern.sched.slice=7")) << setting;
  }
}

TEST(Changes, ATunableEndsWhenTheTextUndoesIt) {
  const std::pair<std::string, std::string> endings[] = {
      {"$ sudo reboot", ""},
      {"kern.sched.slice: 7 -> 12", ""},
      {"ULE with default settings:", "with default settings"},
      {"ULE, kern.sched.slice=3:", "kern.sched.slice=3"},
      {"$ sysctl kern.sched.slice=1\nsysctl: kern.sched.slice=1: Operation not permitted",
       "kern.sched.slice=7"}};
  for (const auto& [ending, label] : endings) {
    EXPECT_THAT(Settings("ULE:\nkern.sched.slice: 12 -> 7\n@" + ending + "\n@"),
                ElementsAre("ULE/kern.sched.slice=7", "ULE/" + label))
        << ending;
  }
}

TEST(Changes, ReachReverbmpsOwnOutput) {
  EXPECT_THAT(Settings("$ sysctl kernel.sched_bore=0\n" + std::string(kReverbmpOutput)),
              ElementsAre("BORE/kernel.sched_bore=0/0123456789abcdef"));
}

TEST(Apart, DifferentCommandsAreLabelledByTheirDifference) {
  const std::pair<std::string, std::vector<std::string>> cases[] = {
      {"$ xz -1 a\n@$ xz -9 a\n@$ xz -1 a\n@", {"ULE//-1", "ULE//-9", "ULE//-1"}},
      {"$ make -j4\n@$ nice -n 5 make -j4\n@", {"ULE/", "ULE/nice -n 5"}},
      {"$ time cat a | xz -1 | tee x\n@$ time cat a | xz -9 | tee y\n@", {"ULE//-1", "ULE//-9"}},
      {"$ make -j8\n@$ make -j8 -DFAST\n@$ make -j16 -DFAST\n@4BSD:\n$ make -j8 -DFAST\n@",
       {"ULE/", "ULE//-DFAST", "ULE//-DFAST", "4BSD//-DFAST"}},
      {"$ old/solve\n@$ new/solve\n@", {"ULE//old/solve", "ULE//new/solve"}},
      {"$ a -x 1 -y 2\n@$ a -x 2 -y 1\n@", {"ULE//-x 1 -y 2", "ULE//-x 2 -y 1"}},
      {"Kernel(s) GENERIC built in 3 seconds, ncpu: 4\nKernel(s) MINIMAL built in 1 seconds, ncpu: "
       "4\n",
       {"ULE//GENERIC", "ULE//MINIMAL"}}};
  for (const auto& [text, settings] : cases) {
    EXPECT_EQ(Settings(text, {.scheduler = "ULE"}), settings) << text;
  }
  EXPECT_THAT(Remarks("$ xz -1 a\nreal 1\n$ xz -9 a\nreal 9\n"),
              ElementsAre(Says("4 note", "not pooled")));
}

TEST(Apart, LongCommandsThatDifferAtTheEndStayApart) {
  const std::string start = "$ solve " + std::string(1000, 'a');
  const auto settings = Settings(start + " b\n@" + start + " c\n@");
  EXPECT_NE(settings.at(0), settings.at(1));
}

TEST(Apart, OtherWaysToTypeOneCommandArePooled) {
  for (const char* text : {"$ time xz -1 -k a\n@$ env time -p xz -k -1 a > log\n@",
                           "$ make -j4\n@$ for i in 1 2; do sudo time make -j 4; done\n@",
                           "$ ffmpeg -i a 1.mp4\n@$ ffmpeg -i a 2.mp4 1>/dev/null\n@",
                           "$ xz a\n@$ !!\n@", "$ uname -a\nLinux a 6.1\n@$ uname -r\n6.1\n@",
                           "mpirun -n 2 a\n@/usr/bin/mpirun -np 2 a\n@",
                           "mpirun -n 2 a\n@mpirun -n 3 --bind-to none a\n@"}) {
    EXPECT_THAT(Settings(text), ElementsAre("/", "/")) << text;
  }
}

TEST(Apart, DifferentCommandsUnderDifferentSchedulersGetAWarning) {
  EXPECT_THAT(Remarks("ULE:\n$ xz -1 a\nreal 1\n4BSD:\n$ xz -9 a\nreal 9\n"),
              ElementsAre(Says("6 warning", "commands differ")));
}

TEST(Apart, TwoKernelsOfOneSchedulerAreNotPooled) {
  const std::string one = "$ uname -a\nLinux alpha 6.12.1 #1 SMP\n@";
  const std::string two = "$ uname -a\nLinux beta 6.12.1 #1 SMP\n@";
  EXPECT_THAT(
      Settings("EEVDF:\n" + one + two + one),
      ElementsAre("EEVDF/uname at line 3", "EEVDF/uname at line 6", "EEVDF/uname at line 3"));
  const std::string wrapped = "# uname -a\n" + std::string(60, '1') + "\n";
  EXPECT_THAT(Settings(wrapped + "GENERIC\n@" + wrapped + "NODEBUG\n@"),
              ElementsAre("/uname at line 3", "/uname at line 7"));
  EXPECT_THAT(Settings("CFS:\n" + one + "EEVDF:\n" + two), ElementsAre("CFS/", "EEVDF/"));
}

}  // namespace
}  // namespace paste
