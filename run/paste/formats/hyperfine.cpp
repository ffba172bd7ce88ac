// hyperfine --export-json. Its user and system times are means, so the runs get no CPU time.
#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>

#include "run/paste/formats/columns.h"
#include "run/paste/formats/readers.h"
#include "run/paste/labels/scheduler.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"
#include "run/record/read.h"

namespace paste {
namespace {

using Json = nlohmann::json;

bool OpensJsonObject(Lines lines) {
  auto rest = After(lines[0].text, "{");
  if (!rest) return false;
  const std::size_t next = NextFilled(lines, 0);
  if (rest->empty() && next < lines.size()) rest = lines[next].text;
  return rest->starts_with('"');
}

/// Up to the line that closes the object, since a mail can go on below it.
Lines JsonLines(Lines lines) {
  std::ptrdiff_t depth = 0;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    const std::string& text = lines[at].raw;
    bool in_string = false;
    for (std::size_t i = 0; i < text.size(); ++i) {
      if (text[i] == '\\') {
        ++i;
      } else if (text[i] == '"') {
        in_string = !in_string;
      } else if (!in_string) {
        depth += static_cast<int>(text[i] == '{') - static_cast<int>(text[i] == '}');
      }
    }
    if (depth <= 0) return lines.first(at + 1);
  }
  return lines;
}

const Json& Member(const Json& object, const char* key) {
  static const Json absent;
  return object.contains(key) ? object.at(key) : absent;
}

/// A string as it is, and another value as JSON writes it.
std::string JsonText(const Json& value) {
  return value.is_string() ? value.get<std::string>() : value.dump();
}

/// The command or its name, less any scheduler: results named ULE and 4BSD are one workload.
std::string CommandOf(const Json& result) {
  const Json& command = Member(result, "command");
  const std::string text = command.is_string() ? JsonText(command) : "";
  Words words = Split(text);
  std::erase_if(words, [](std::string_view word) { return KnownScheduler(Trim(word, ":,()")); });
  return Join(words, " ");
}

void LabelFromResult(const Json& result, FoundRun& record, ReadState& state) {
  if (const Json& command = Member(result, "command"); command.is_string()) {
    const std::vector<std::string> named = SchedulersIn(JsonText(command));
    if (named.size() == 1) record.run.scheduler = named.front();
    SetCommand(record, ParseCommand(CommandOf(result)));
  }
  const Json& parameters = Member(result, "parameters");
  if (!parameters.is_object()) return;
  for (const auto& parameter : parameters.items()) {
    if (const auto name = ParseColumnName(parameter.key()); name && IsLabel(name->column)) {
      SetLabel(name->column, Trim(JsonText(parameter.value())), record.line, record, state);
    }
  }
}

/// hyperfine was asked to compare its commands, so two with the same labels must not be pooled.
void KeepCommandsApart(const Json& results, std::vector<FoundRun>& records) {
  using Key = std::tuple<std::string, std::string, std::string, std::string, std::optional<int>>;
  std::map<Key, std::string> commands;
  std::set<std::string> crowded_workloads;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const record::Run& run = records[i].run;
    const std::string command = CommandOf(results[i]);
    const Key key(run.workload.name, run.scheduler, run.variant, run.label, run.n);
    if (commands.try_emplace(key, command).first->second != command) {
      crowded_workloads.insert(run.workload.name);
    }
  }
  for (std::size_t i = 0; i < records.size(); ++i) {
    record::Run& run = records[i].run;
    if (!crowded_workloads.contains(run.workload.name)) continue;
    run.label = BoundedLabel(Trim(run.label + " " + CommandOf(results[i])));
    records[i].call.clear();
  }
}

void AddHyperfineRuns(const Json& result, FoundRun labelled, ReadState& state) {
  const Json& times = Member(result, "times");
  const Json& codes = Member(result, "exit_codes");

  if (!times.is_array() || times.empty()) {
    state.Refuse(labelled, labelled.line, "a result has no list of 'times'; give the whole export");
  } else if (!codes.is_null() && (!codes.is_array() || codes.size() != times.size())) {
    state.Refuse(labelled, labelled.line,
                 "'exit_codes' does not match 'times' one for one; give the export unedited");
  }
  if (labelled.spoiled) return;
  for (std::size_t i = 0; i < times.size(); ++i) {
    FoundRun record = labelled;
    if (codes.is_array() && JsonText(codes[i]) != "0" && codes[i] != 0) {
      record.run.status = record::Status::kFailed;
    }
    record.run.wall = FieldReader(state, record, record.line).Printed(JsonText(times[i]));
    state.Add(std::move(record));
  }
}

void ReadHyperfineExport(Lines lines, ReadState& state) {
  std::string text;
  std::vector<const Line*> times_lines;
  for (const Line& line : lines) {
    text.append(line.raw).append("\n");
    if (Contains(line.raw, "\"times\"")) times_lines.push_back(&line);
  }
  const auto refuse = [&](int line, std::string_view cause) {
    state.Say(line, Severity::kUnreadable,
              fmt::format("{}; give the file that hyperfine --export-json wrote", cause));
  };
  Json json;
  try {
    record::CheckNesting(text);
    json = Json::parse(text);
  } catch (const record::FormatError& error) {
    return refuse(lines[0].number, error.what());
  } catch (const Json::parse_error& error) {
    const std::string_view read = std::string_view(text).substr(0, error.byte - 1);
    const std::size_t index = std::ranges::count(read, '\n');
    return refuse(lines[std::min(index, lines.size() - 1)].number,
                  "the JSON is broken or cut off here");
  } catch (const Json::out_of_range&) {
    return refuse(lines[0].number, "the JSON holds a number that is not finite");
  }
  const Json& results = Member(json, "results");
  if (!results.is_array()) return refuse(lines[0].number, "this JSON has no list of 'results'");
  std::vector<FoundRun> labelled;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const bool located = times_lines.size() == results.size();
    labelled.push_back(state.Begin(located ? *times_lines[i] : lines[0], Source::kListing));
    LabelFromResult(results[i], labelled.back(), state);
  }
  KeepCommandsApart(results, labelled);
  for (std::size_t i = 0; i < results.size(); ++i) {
    AddHyperfineRuns(results[i], std::move(labelled[i]), state);
  }
}

}  // namespace

std::size_t ReadHyperfine(Lines lines, ReadState& state) {
  if (!OpensJsonObject(lines)) return 0;
  const Lines object = JsonLines(lines);
  ReadHyperfineExport(object, state);
  return object.size();
}

}  // namespace paste
