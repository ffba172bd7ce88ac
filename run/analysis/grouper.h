#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "run/analysis/study.h"
#include "run/record/record.h"

namespace analysis {

/// Sorts runs into studies as they stream past.
class Grouper {
 public:
  void Add(const record::Run& run);

  /// In the order first seen. A row that `baseline` names comes first in its study.
  std::vector<Study> Finish(const std::optional<std::string>& baseline) &&;

 private:
  struct OpenStudy {
    Study study;
    std::map<Setting, std::size_t> rows;
    std::map<std::tuple<std::size_t, Axes, std::optional<int>>, std::size_t> groups;
    std::set<std::string> commands;
  };

  OpenStudy& StudyFor(const record::Run& run);
  std::size_t OriginNumber(const std::string& id);

  std::vector<OpenStudy> studies_;
  std::map<StudyKey, std::size_t> study_numbers_;
  std::map<std::tuple<std::string, std::optional<std::string>, std::optional<int>>, int> machines_;
  std::map<std::string, std::size_t> origins_ = {{"", kUnknownOrigin}};
  std::size_t runs_ = 0;
};

/// Whether `word` is the row's whole name, scheduler, variant or label, in any case.
bool AnswersTo(const Row& row, const std::string& word);

}  // namespace analysis
