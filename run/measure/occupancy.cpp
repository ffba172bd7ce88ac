#include "run/measure/occupancy.h"

#include <algorithm>
#include <tuple>

namespace measure {
namespace {

struct Passage {
  Clock::time_point at;
  bool arrives = false;
  int rank = 0;
  Clock::duration longest_unseen{};
};

std::vector<Occupancy> OccupanciesOfCpu(std::vector<Passage>& passages, const TimedSpan& span) {
  std::ranges::sort(passages, {}, [](const Passage& p) { return std::tie(p.at, p.arrives); });
  std::vector<Occupancy> occupancies;
  std::map<int, Clock::duration> present;
  const auto close_at = [&](Clock::time_point end) {
    if (end <= (occupancies.empty() ? span.start : occupancies.back().end)) return;
    Occupancy occupancy{.end = end, .count = present.size()};
    for (const auto& [rank, unseen] : present) {
      if (occupancy.ranks.size() == Occupancy::kMostNamed) break;
      occupancy.ranks.push_back(rank);
      occupancy.longest_unseen = std::max(occupancy.longest_unseen, unseen);
    }
    occupancies.push_back(std::move(occupancy));
  };
  for (const Passage& passage : passages) {
    close_at(std::min(passage.at, span.stop));
    if (passage.arrives) {
      present[passage.rank] = passage.longest_unseen;
    } else {
      present.erase(passage.rank);
    }
  }
  close_at(span.stop);
  return occupancies;
}

}  // namespace

std::map<int, std::vector<Occupancy>> Occupancies(const std::vector<RankTrace>& traces,
                                                  const TimedSpan& span) {
  std::map<int, std::vector<Passage>> passages;
  for (int rank = 0; rank < std::ssize(traces); ++rank) {
    for (const Stay& stay : traces[rank].stays) {
      if (stay.last_seen <= stay.first_seen) continue;
      passages[stay.cpu].push_back({stay.first_seen, true, rank, stay.longest_unseen});
      passages[stay.cpu].push_back({stay.last_seen, false, rank});
    }
  }
  std::map<int, std::vector<Occupancy>> occupancies;
  for (auto& [cpu, of_cpu] : passages) occupancies[cpu] = OccupanciesOfCpu(of_cpu, span);
  return occupancies;
}

}  // namespace measure
