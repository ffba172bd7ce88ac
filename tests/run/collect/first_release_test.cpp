// A results folder and exports that release 0.1.0 wrote.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "run/base/text.h"
#include "tests/run/collect/made_up.h"

namespace {

std::string OfFirstRelease(const std::string& name) {
  return support::ReadText(support::DataPath("release-0.1.0/" + name));
}

std::string CollectOld(const std::string& arguments) {
  const auto outcome =
      support::Scratch().Shell("cd " + support::Quote(support::DataPath("release-0.1.0")) +
                               " && reverb-collect " + arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return outcome.out;
}

/// Whether `now` has every field of `old`, with the same value unless its method was corrected.
bool Holds(const nlohmann::json& now, const nlohmann::json& old) {
  if (old.is_number() && now.is_number())
    return std::abs(now.get<double>() - old.get<double>()) <= 1e-9 * std::abs(old.get<double>());
  if (old.is_array()) {
    return std::ranges::all_of(old, [&](const auto& item) {
      return std::ranges::any_of(now, [&](const auto& other) { return Holds(other, item); });
    });
  }
  if (!old.is_object()) return now == old;
  for (const auto& [name, value] : old.items()) {
    const bool is_corrected =
        base::IsAnyOf(name, {"low", "high", "alpha", "verdict", "rest", "m", "warnings"});
    if (!now.contains(name) || (!is_corrected && !Holds(now[name], value))) return false;
  }
  return true;
}

TEST(FirstRelease, ItsJsonIsPartOfTodays) {
  const auto now = nlohmann::json::parse(CollectOld("results --format json"));
  const auto old = nlohmann::json::parse(OfFirstRelease("report.json"));
  for (const auto& [name, value] : old.items()) EXPECT_TRUE(Holds(now, {{name, value}})) << name;
}

TEST(FirstRelease, ItsCsvColumnsKeepTheirPlaces) {
  for (const auto& [file, flags, unchanged] : {std::tuple("report.csv", "--format csv", "1-32"),
                                               std::tuple("runs.csv", "--runs", "1-25")}) {
    const std::string old = OfFirstRelease(file);
    const std::string now = CollectOld(std::string("results ") + flags);
    EXPECT_THAT(now, testing::StartsWith(std::string(base::Before(old, "\n")) + ','));
    const support::Scratch scratch;
    scratch.Write("old", old);
    scratch.Write("now", now);
    const auto cut = [&, fields = std::string(unchanged)](const std::string& name) {
      return scratch.Shell(fmt::format("cut -d, -f{} {} | sort", fields, name)).out;
    };
    EXPECT_EQ(cut("now"), cut("old"));
  }
}

TEST(FirstRelease, ItsListOfRunsOpensAndCountsOnce) {
  const auto runs = [](const std::string& paths) {
    int count = 0;
    const auto report = nlohmann::json::parse(CollectOld(paths + " --format json"));
    for (const auto& group : report["groups"])
      count += group["runs"].get<int>() + group["disturbed"].get<int>();
    return count;
  };
  const support::Scratch scratch;
  const std::string list = OfFirstRelease("runs.csv");
  scratch.Write("part.csv", base::Replaced(list.substr(0, list.rfind('\n', list.size() / 2) + 1),
                                           "results/", "copy/"));
  EXPECT_EQ(runs("runs.csv " + support::Quote(scratch.path() / "part.csv")), runs("results"));
}

}  // namespace
