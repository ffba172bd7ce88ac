#include "run/sweep/results_folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "run/base/text.h"
#include "run/record/run_reader.h"
#include "run/record/write.h"
#include "run/sweep/say.h"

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

std::string WholeText(const process::Descriptor& file) {
  lseek(file.number(), 0, SEEK_SET);
  return file.ReadAll();
}

/// Found without parsing, so that a line which we cannot read is kept too.
std::string_view RunIdIn(std::string_view line) {
  constexpr std::string_view kKey = "\"run_id\"";
  const std::size_t key = line.find(kKey);
  if (key == std::string_view::npos) return line;
  return base::Before(base::Trim(line.substr(key + kKey.size()), " :\""), "\"");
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
  size_ = lseek(records_.number(), 0, SEEK_END);
  SyncFolder(path_);
}

std::size_t ResultsFolder::FollowTheName() {
  const std::filesystem::path file = path_ / kRecordsFile;
  struct stat named {};
  struct stat held {};
  if (stat(file.c_str(), &named) == 0 && fstat(records_.number(), &held) == 0 &&
      named.st_dev == held.st_dev && named.st_ino == held.st_ino && named.st_size == size_) {
    return 0;
  }
  if (!is_directory(path_)) {
    throw std::runtime_error(
        fmt::format("stopping, since {} was moved or removed during the sweep", path_.string()));
  }
  const std::string before = WholeText(records_);
  records_ = OpenToWrite(file, O_APPEND);
  const std::string now = WholeText(records_);
  std::set<std::string_view> present;
  for (const std::string_view line : base::Split(now, "\r\n")) present.insert(RunIdIn(line));
  std::string lost;
  for (const std::string_view line : base::Split(before, "\r\n")) {
    if (present.insert(RunIdIn(line)).second) lost.append(line).push_back('\n');
  }
  if (!lost.empty()) {
    Write(lost);
    Say(fmt::format("warning: {} was deleted or replaced during the sweep; put back {}",
                    file.string(), base::Counted(std::ranges::count(lost, '\n'), "record")));
  }
  SyncFolder(path_);
  return std::ranges::count_if(appended_ids_,
                               [&](const std::string& id) { return !present.contains(id); });
}

void ResultsFolder::Append(const record::Run& run) {
  const std::size_t gone = FollowTheName();
  Write(record::ToJsonLine(run));
  appended_ids_.push_back(run.run_id);
  if (gone == 0) return;
  throw std::runtime_error(fmt::format(
      "stopping, since something overwrote {} during the sweep, and {} went with that; the same "
      "command makes the missing runs again",
      (path_ / kRecordsFile).string(), base::Counted(gone, "record")));
}

void ResultsFolder::Write(const std::string& lines) {
  const off_t size = lseek(records_.number(), 0, SEEK_END);
  // A record that a crash cut off must not run into this one.
  char last = '\n';
  const bool cut_off =
      size > 0 && pread(records_.number(), &last, 1, size - 1) == 1 && last != '\n';
  if (records_.WriteDurably((cut_off ? "\n" : "") + lines)) {
    size_ = lseek(records_.number(), 0, SEEK_END);
    return;
  }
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
