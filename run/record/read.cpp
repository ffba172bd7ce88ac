#include "run/record/read.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <ctime>
#include <limits>
#include <nlohmann/json.hpp>

#include "run/base/number.h"
#include "run/base/text.h"
#include "run/record/fields.h"
#include "run/record/names.h"

namespace record {
namespace {

constexpr const char* kJoinedRecords =
    "the line holds more than one record; end each with a line feed";

struct BrokenJson : FormatError {
  using FormatError::FormatError;
};

class Decoder {
 public:
  using Json = nlohmann::json;

  /// `key` names the field in errors.
  explicit Decoder(std::string_view key) : key_(key) {}

  void operator()(const Json& json, Seconds& time) const {
    if (!json.is_number()) Refuse("a number of seconds");
    time = Seconds(json.get<double>());
    if (time.count() < 0 && key_ != "other_s") Refuse("a time of zero or more, never negative");
  }

  void operator()(const Json& json, Timestamp& time) const {
    std::tm parts{};
    auto text = json.get<std::string>();
    std::ranges::replace(text, ' ', 'T');
    if (strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S", &parts) == nullptr) {
      Refuse("a time such as 2026-01-31T12:00:00Z");
    }
    time = Timestamp(std::chrono::seconds(timegm(&parts)));
  }

  template <class T>
  void operator()(const Json& json, std::optional<T>& value) const {
    (*this)(json, value.emplace());
  }

  template <class T>
  void operator()(const Json& json, std::vector<T>& values) const {
    if (!json.is_array()) Refuse("a list");
    for (const Json& element : json) (*this)(element, values.emplace_back());
  }

  template <class T>
  void operator()(const Json& json, T& value) const {
    if constexpr (std::is_enum_v<T>) {
      const auto known = FromName<T>(json.get<std::string>());
      if (!known) Refuse(fmt::format("one of {}", fmt::join(kNames<T>, ", ")));
      value = *known;
    } else if constexpr (std::is_aggregate_v<T>) {
      if (!json.is_object()) Refuse("an object");
      if constexpr (std::is_same_v<T, Metric>) {
        if (!json.contains("value") || json["value"].is_null()) Refuse("an object with a 'value'");
      }
      VisitFields(value, [&](const char* key, auto& field) { ReadField(json, key, field); });
    } else if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
      if (!json.is_number_integer() || json.get<double>() < std::numeric_limits<T>::min() ||
          json.get<double>() > static_cast<double>(std::numeric_limits<T>::max())) {
        Refuse("a whole number within range");
      }
      json.get_to(value);
    } else {
      json.get_to(value);
    }
  }

 private:
  static void ReadField(const Json& object, const char* key, auto& field) {
    const auto found = object.find(key);
    if (found == object.end() || found->is_null()) return;
    try {
      Decoder{key}(*found, field);
    } catch (const Json::type_error&) {
      throw FormatError(
          fmt::format("'{}' cannot be a {}; correct or remove this line", key, found->type_name()));
    }
  }

  [[noreturn]] void Refuse(std::string_view expected) const {
    throw FormatError(fmt::format("'{}' must be {}; correct or remove this line", key_, expected));
  }

  std::string_view key_;
};

Run Decode(nlohmann::json json, Detail detail) {
  const auto format = json.find("format");
  if (format == json.end() || !format->is_number_integer() || *format < 1) {
    throw FormatError("'format' is missing or is no whole number, so this is not a run record");
  }
  if (*format > kFormat) {
    throw FormatError(fmt::format(
        "the record has format {}, and this release reads up to format {}; use a newer release",
        format->dump(), kFormat));
  }
  if (detail == Detail::kWithoutRanks) json.erase("ranks");
  Run run;
  Decoder{"record"}(json, run);
  if (run.status == Status::kOk && run.wall.value_or(Seconds(0)) == Seconds(0)) {
    throw FormatError(
        "'wall_s' must be above zero in a run that is ok; correct or remove the line");
  }
  if (run.n.value_or(1) < 1 || run.cpus.value_or(1) < 1 || run.cpu_quota.value_or(1) <= 0) {
    throw FormatError("'n', 'cpus' and 'cpu_quota' must be above zero; correct or remove the line");
  }
  FillUnstated(run);
  return run;
}

/// Checks the depth, and returns the record's list of ranks if it has a whole one.
std::optional<std::string_view> ScanStructure(std::string_view json) {
  std::optional<std::string_view> ranks;
  std::size_t list_start = 0;
  int depth = 0;
  for (std::size_t i = 0; i < json.size(); ++i) {
    switch (json[i]) {
      case '"':
        for (++i; i < json.size() && json[i] != '"'; ++i) {
          if (json[i] == '\\') ++i;
        }
        break;
      case '[':
      case '{':
        if (++depth == 2) list_start = i;
        if (depth > kMaxJsonDepth) {
          throw FormatError(fmt::format("the JSON nests more than {} deep", kMaxJsonDepth));
        }
        break;
      case ']':
      case '}':
        if (--depth == 1 && json[i] == ']' && json[list_start] == '[') {
          const std::string_view key = json.substr(0, list_start);
          if (key.ends_with(R"("ranks":)") || key.ends_with(R"("ranks": )")) {
            ranks = json.substr(list_start, i + 1 - list_start);
          }
        }
        break;
      default:
        break;
    }
  }
  return ranks;
}

/// " near 'wall_s'", for the last key before `position`.
std::string NearKey(std::string_view json, std::size_t position) {
  constexpr std::size_t kLongestKey = 40;
  const std::size_t end = json.rfind("\":", position);
  if (end == std::string_view::npos || end == 0) return "";
  const std::size_t start = json.rfind('"', end - 1) + 1;
  return fmt::format(" near '{}'", json.substr(start, std::min(end - start, kLongestKey)));
}

/// Straight from the text, which is many times faster than parsing the ranks.
template <class T>
void SumIfUnstated(std::string_view ranks, std::string_view key, std::optional<T>& sum) {
  if (sum) return;
  for (std::size_t at = 0; (at = ranks.find(key, at)) != ranks.npos;) {
    at += key.size();
    const std::string_view value = ranks.substr(at, ranks.find_first_of(",}", at) - at);
    const auto number = base::ParseNumber<double>(base::Trim(value));
    if (!number || *number < 0 || *number > 1e12) return sum.reset();
    sum = sum.value_or(T{}) + static_cast<T>(*number);
  }
}

/// Release 0.1.0 gave these for each rank only.
Run WithSumsOverRanks(Run run, std::string_view ranks) {
  SumIfUnstated(ranks, R"("voluntary_switches":)", run.voluntary_switches);
  SumIfUnstated(ranks, R"("involuntary_switches":)", run.involuntary_switches);
  SumIfUnstated(ranks, R"("migrations":)", run.migrations);
  SumIfUnstated(ranks, R"("run_queue_wait_s":)", run.run_queue_wait);
  return run;
}

/// Empty if `text` ends before its JSON does.
std::optional<Run> ParseRecord(std::string_view text, Detail detail) {
  const auto ranks = ScanStructure(text);
  std::string shortened;
  if (ranks && detail == Detail::kWithoutRanks) {
    const std::size_t start = ranks->data() - text.data();
    shortened = fmt::format("{}[]{}", text.substr(0, start), text.substr(start + ranks->size()));
    text = shortened;
  }
  try {
    return WithSumsOverRanks(Decode(nlohmann::json::parse(text), detail), ranks.value_or(""));
  } catch (const nlohmann::json::parse_error& error) {
    if (error.byte > text.size()) return std::nullopt;
    throw BrokenJson(fmt::format(
        "the JSON is broken{}; a line must hold one record, and every number must be finite",
        NearKey(text, error.byte)));
  } catch (const nlohmann::json::out_of_range&) {
    throw FormatError("a number is too large to be finite; correct or remove this line");
  }
}

std::string_view Trimmed(std::string_view line) {
  if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
  return base::Trim(line);
}

/// A line on which `cat` or a later sweep put a second record after one that has no end.
std::optional<ParsedLine> ParseJoined(std::string_view line, Detail detail) {
  const std::size_t start = line.rfind(R"({"format":)");
  if (start == std::string_view::npos || start == 0) return std::nullopt;
  // Only a record that is truly cut short may be dropped with a mere warning.
  try {
    if (ParseRecord(line.substr(0, std::min(start, line.find('\0'))), detail))
      throw FormatError(kJoinedRecords);
  } catch (const BrokenJson&) {
    throw FormatError(kJoinedRecords);
  }
  return ParsedLine{.run = ParseRecord(line.substr(start), detail), .cut_off = true};
}

}  // namespace

void CheckNesting(std::string_view json) { ScanStructure(json); }

ParsedLine ParseLine(std::string_view line, Detail detail) {
  line = Trimmed(line);
  if (line.empty()) return {};
  if (line.starts_with('[') || line.starts_with('"')) {
    CheckNesting(line);
    throw FormatError(kOneRecordPerLine);
  }
  // Zeros stand where a crash kept data from the disk. The parser would take one for the end.
  const std::size_t zero = line.find('\0');
  try {
    if (zero == std::string_view::npos) {
      if (auto run = ParseRecord(line, detail)) return {.run = std::move(run)};
    }
  } catch (const BrokenJson&) {
    if (auto joined = ParseJoined(line, detail)) return *joined;
    throw;
  }
  if (auto joined = ParseJoined(line, detail)) return *joined;
  return {.run = ParseRecord(line.substr(0, zero), detail), .cut_off = true};
}

}  // namespace record
