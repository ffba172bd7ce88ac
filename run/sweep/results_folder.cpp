#include "run/sweep/results_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cstring>

#include "run/record/run_reader.h"
#include "run/record/write.h"

namespace sweep {
namespace {

constexpr const char* kRecordsFile = "runs.jsonl";

process::Descriptor OpenToWrite(const std::filesystem::path& path, int flags) {
  process::Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | flags, 0666));
  process::Require(file.is_open(), "cannot write " + path.string());
  return file;
}

/// A new file's name is on disk only once its folder is.
void SyncFolder(const std::filesystem::path& folder) {
  fsync(process::Descriptor(open(folder.c_str(), O_RDONLY | O_CLOEXEC)).number());
}

std::runtime_error CannotSave(const std::filesystem::path& path) {
  return std::runtime_error(
      fmt::format("cannot write {}: {}. The earlier records are intact; make room, and the same "
                  "command goes on",
                  path.string(), std::strerror(errno)));
}

}  // namespace

std::vector<record::Run> EarlierRuns(const std::filesystem::path& folder) {
  if (!exists(folder / kRecordsFile)) return {};
  return record::ReadFile(folder / kRecordsFile, record::Detail::kWithoutRanks);
}

ResultsFolder::ResultsFolder(std::filesystem::path path) : path_(std::move(path)) {
  if (std::error_code error; create_directories(path_, error), error) {
    throw std::system_error(error, "cannot make the results folder " + path_.string());
  }
  // A file of its own, since closing any descriptor of a file drops the lock on it.
  lock_ = OpenToWrite(path_ / ".lock", 0);
  if (!lock_.TryLock("give --out a local folder, or run the NFS lock daemon: cannot lock " +
                     path_.string())) {
    throw std::runtime_error(
        fmt::format("another sweep is using {}; wait for it to end", path_.string()));
  }
  records_ = OpenToWrite(path_ / kRecordsFile, O_APPEND);
  SyncFolder(path_);
}

void ResultsFolder::Append(const record::Run& run) const {
  const off_t size = lseek(records_.number(), 0, SEEK_END);
  // A record that a crash cut off must not run into this one.
  char last = '\n';
  const bool cut_off =
      size > 0 && pread(records_.number(), &last, 1, size - 1) == 1 && last != '\n';
  if (records_.WriteDurably((cut_off ? "\n" : "") + record::ToJsonLine(run))) return;
  const std::runtime_error error = CannotSave(path_ / kRecordsFile);
  process::Require(ftruncate(records_.number(), size) == 0, error.what());
  throw std::runtime_error(error);
}

void ResultsFolder::Save(const std::filesystem::path& name, std::string_view content) const {
  const std::filesystem::path path = path_ / name;
  const std::filesystem::path draft = path.string() + ".new";
  create_directories(path.parent_path());
  if (!OpenToWrite(draft, O_TRUNC).WriteDurably(content)) {
    const std::runtime_error error = CannotSave(path);
    remove(draft);
    throw std::runtime_error(error);
  }
  rename(draft, path);
  SyncFolder(path.parent_path());
}

}  // namespace sweep
