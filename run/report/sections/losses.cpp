#include "run/record/losses.h"

#include <fmt/format.h>

#include "run/report/sections/sections.h"

namespace report {

std::optional<std::size_t> WorstLoser(const Study& study, bool with_load) {
  std::optional<std::size_t> loser;
  double worst = -1;
  for (std::size_t index = 0; index < study.groups.size(); ++index) {
    const Run run = MeanRun(study.groups[index]);
    if (!record::HasLosses(run) || (run.load > 0) != with_load) continue;
    if (const double loss = record::LostShare(run); loss > worst) {
      worst = loss;
      loser = index;
    }
  }
  return loser;
}

std::string WorstLosses(const Study& study, const GroupNames& names, std::string_view said) {
  Strings sentences;
  // Apart, since a planted load would always be the worst and hide the scheduler's own loss.
  for (const bool with_load : {false, true}) {
    const auto loser = WorstLoser(study, with_load);
    if (!loser) continue;
    const std::string loss = record::LossSentence(MeanRun(study.groups[*loser]));
    if (study.groups.size() > 1 && (NamesALoss(loss) || with_load)) {
      sentences.push_back(
          fmt::format("The worst case{} is {}.", with_load ? " with load" : "", names.Of(*loser)));
    }
    if (!Contains(said, loss)) sentences.push_back(loss);
  }
  std::string text = Join(sentences, " ");
  if (text.empty() || !Contains(said, kDearerTasks)) return text;
  return "The table counts dearer tasks as work, not as a loss. " + text;
}

}  // namespace report
