#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "run/measure/trace_file.h"

namespace measure {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

Clock::time_point At(int milliseconds) { return Clock::time_point(1h + milliseconds * 1ms); }

/// A rank that was seen on these CPUs, one each 100 ms.
TraceBuffer SeenOn(const std::vector<int>& cpus, std::size_t stays = 10) {
  TraceBuffer buffer({.events = 2, .stays = stays});
  for (std::size_t i = 0; i < cpus.size(); ++i) buffer.See(At(100 * static_cast<int>(i)), cpus[i]);
  return buffer;
}

/// By the track's name, each slice as "NAME until MILLISECONDS".
auto TracksOf(const std::vector<RankTrace>& traces, int milliseconds = 500) {
  std::ostringstream out;
  const Readings readings{
      .start = {.wall = At(0)}, .stop = {.wall = At(milliseconds)}, .cpus = 0b111};
  WriteTrace(out, "a \"b\"\\\n\xFF", readings, traces);
  std::map<std::string, std::vector<std::string>> tracks;
  std::map<int, std::string> names;
  const auto trace = nlohmann::json::parse(out.str());
  for (const auto& event : trace["traceEvents"]) {
    if (event["name"] == "thread_name") names[event["tid"]] = event["args"]["name"];
    if (event["ph"] != "X") continue;
    const int end = (event["ts"].get<int>() + event["dur"].get<int>()) / 1000;
    tracks[names.at(event["tid"])].push_back(event["name"].get<std::string>() + " until " +
                                             std::to_string(end));
  }
  return tracks;
}

TEST(Trace, ACpuTrackNamesWhoWasThereAndGuessesNothingBetweenLooks) {
  auto tracks =
      TracksOf({SeenOn({0, 0, 0, 0, 0, 0}).contents(), SeenOn({0, 0, 0, 1, 1, 1}).contents()});
  EXPECT_THAT(tracks["CPU 0"], ElementsAre("ranks 0, 1 until 200", "rank 0 until 500"));
  EXPECT_THAT(tracks["CPU 1"], ElementsAre("no rank seen until 300", "rank 1 until 500"));
  EXPECT_THAT(tracks["CPU 2"], ElementsAre("no rank seen until 500"));
}

TEST(Trace, ATaskThatLeftAndCameBackSaysSo) {
  TraceBuffer buffer = SeenOn({0, 0, 1, 0});
  buffer.Add({.start = At(0), .end = At(300), .first_cpu = 0, .last_cpu = 0});
  buffer.Add({.kind = TraceEvent::Kind::kComputing,
              .start = At(400),
              .end = At(500),
              .first_cpu = 0,
              .last_cpu = 0});
  EXPECT_EQ(buffer.contents().events[0].moves, 2);
  EXPECT_THAT(TracksOf({buffer.contents()})["rank 0"],
              ElementsAre("task that moved from CPU 0 until 300", "wait until 400",
                          "computing on CPU 0 until 500"));
  EXPECT_EQ(TraceShortfall({buffer.contents()}), std::nullopt);
}

TEST(Trace, ARankLongUnseenIsMarked) {
  TraceBuffer buffer = SeenOn({1});
  buffer.See(At(5000), 1);
  EXPECT_THAT(TracksOf({buffer.contents()}, 5000)["CPU 1"],
              ElementsAre("rank 0 (seldom seen) until 5000"));
}

TEST(Trace, ACrowdIsCounted) {
  EXPECT_THAT(TracksOf(std::vector(257, SeenOn({0, 0}).contents()), 100)["CPU 0"],
              ElementsAre("ranks 0, 1, 2, 3, 4, 5 and 251 more until 100"));
}

TEST(Trace, WhatDoesNotFitIsSaidToBeMissing) {
  TraceBuffer buffer = SeenOn({0, 0, 1, 1, 0, 0}, 2);
  EXPECT_THAT(TraceShortfall({buffer.contents()}).value_or(""), testing::HasSubstr("end early"));
  for (int task = 0; task < 5; ++task)
    buffer.Add({.start = At(100 * task), .end = At(100 * task + 100)});
  EXPECT_EQ(TraceShortfall({buffer.contents()}), "the trace lacks the last 3 events");
  auto tracks = TracksOf({buffer.contents(), SeenOn({2, 2, 2, 2, 2, 2}).contents()});
  EXPECT_EQ(tracks["rank 0"].back(), "not recorded: the buffer was full until 500");
  EXPECT_THAT(tracks["CPU 2"],
              ElementsAre("rank 1 until 300", "not recorded: the buffer was full until 500"));
}

}  // namespace
}  // namespace measure
