// The folder that a sweep writes to. Only one sweep at a time may have it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "run/process/descriptor.h"
#include "run/record/record.h"

namespace sweep {

/// What earlier sweeps recorded in `folder`, which need not exist.
std::vector<record::Run> EarlierRuns(const std::filesystem::path& folder);

class ResultsFolder {
 public:
  /// Makes it if need be. Throws if another sweep has it.
  explicit ResultsFolder(std::filesystem::path path);

  /// Returns once the record is on disk. Throws, with the file as it was, if the disk is full.
  void Append(const record::Run& run) const;

  /// The file has either its old content or all of the new.
  void Save(const std::filesystem::path& name, std::string_view content) const;

 private:
  std::filesystem::path path_;
  process::Descriptor lock_;
  process::Descriptor records_;
};

}  // namespace sweep
