// Turns folders, record files and pasted texts into one stream of runs.
#pragma once

#include <filesystem>
#include <istream>
#include <string>
#include <unordered_set>
#include <vector>

#include "run/analysis/analysis.h"
#include "run/paste/paste.h"

namespace collect {

class Input {
 public:
  Input(paste::Options options, record::RunReader& reader)
      : options_(std::move(options)), reader_(reader) {}

  /// A results folder or a file.
  void ReadPath(const std::filesystem::path& path);
  void ReadStream(std::istream& stream, const std::string& name);

  analysis::InputCounts counts() const { return {reader_.counts(), failed_runs_, doubts_}; }

 private:
  void ReadLines(std::istream& stream, const std::string& name);
  void ReadPasted(const std::string& text, const std::string& name);
  void RefuseTextAmongRecords(const std::string& text, const std::string& name);

  paste::Options options_;
  record::RunReader& reader_;
  int failed_runs_ = 0;
  std::vector<std::string> doubts_;
  std::unordered_set<std::string> text_digests_;
};

}  // namespace collect
