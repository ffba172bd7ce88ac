// The folder that a sweep writes to. Only one sweep at a time may have it.
#pragma once

#include <sys/types.h>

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
  /// If the file was deleted or replaced, it gets back the records that it lost, or this throws.
  void Append(const record::Run& run);

  const std::filesystem::path& path() const { return path_; }

  /// The file has either its old content or all of the new.
  void Save(const std::filesystem::path& name, std::string_view content) const;

 private:
  void Write(const std::string& lines);
  /// Returns how many of this sweep's records are gone for good.
  std::size_t FollowTheName();

  std::filesystem::path path_;
  process::Descriptor lock_;
  process::Descriptor records_;
  off_t size_ = 0;  ///< As this sweep left the file.
  std::vector<std::string> appended_ids_;
};

}  // namespace sweep
