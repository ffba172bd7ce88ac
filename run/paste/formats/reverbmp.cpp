// The block that reverbmp prints. Its labels describe that one run and do not flow down.
#include <array>

#include "run/paste/formats/columns.h"
#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"
#include "run/record/conditions.h"

namespace paste {
namespace {

// In the order printed.
enum class BlockField {
  kWorkload,
  kWork,
  kScheduler,
  kVariant,
  kRanks,
  kCpus,
  kAxes,
  kChecksum,
  kWallTime,
  kCpuTime,
  kWallSeconds,
  kBossSeconds,
  kTotalSeconds,
  kSetUpSeconds,
};

constexpr std::array<std::string_view, 14> kBlockKeys = {"Workload:",
                                                         "Work:",
                                                         "Scheduler:",
                                                         "Variant:",
                                                         "Ranks:",
                                                         "CPUs:",
                                                         "Axes:",
                                                         "Checksum:",
                                                         "Wall time:",
                                                         "CPU time:",
                                                         "Wall seconds:",
                                                         "Boss CPU seconds:",
                                                         "Total CPU seconds:",
                                                         "Set-up seconds:"};

struct BlockLine {
  BlockField field;
  std::string value;
  std::size_t index;
};

std::optional<BlockLine> ParseBlockLine(Lines lines, std::size_t at) {
  for (std::size_t key = 0; at < lines.size() && key < kBlockKeys.size(); ++key) {
    if (const auto value = After(lines[at].text, kBlockKeys[key])) {
      return BlockLine{static_cast<BlockField>(key), std::string(*value), at};
    }
  }
  return std::nullopt;
}

/// The lines from the first on, for as long as their keys come in the printed order.
std::vector<BlockLine> GatherBlock(Lines lines) {
  std::vector<BlockLine> block;
  for (std::size_t at = 0; auto line = ParseBlockLine(lines, at); at = NextFilled(lines, at)) {
    if (!block.empty() && line->field <= block.back().field) break;
    // Mail wraps the longest line.
    while (line->field == BlockField::kAxes && at + 1 < lines.size() &&
           Contains(Before(lines[at + 1].text, " "), "=")) {
      line->value += " " + lines[++at].text;
    }
    block.push_back(std::move(*line));
  }
  return block;
}

bool NamesReverbmp(const BlockLine& line) {
  return line.field == BlockField::kWorkload && line.value.starts_with("reverbmp version ");
}

void SetBlockWorkload(const BlockLine& line, int number, FoundRun& record, ReadState& state) {
  const Words words = Split(line.value);
  if (words.size() != 5 || !ParseWhole(words[2]) || words[3] != "id") {
    state.Refuse(record, number, "the workload's version or id is damaged; paste the run again");
    return;
  }
  record.run.workload = {.name = BoundedLabel(words[0]),
                         .version = ParseWhole(words[2]).value_or(0),
                         .id = BoundedLabel(words[4])};
}

/// Replaces a time in thousandths of a minute, which shows up a line that was cut short.
void Refine(std::optional<Seconds>& time, std::optional<Seconds> precise, int number,
            ReadState& state) {
  constexpr Seconds kLastDigit(0.06);
  if (time && precise && std::chrono::abs(*time - *precise) > kLastDigit) {
    state.Say(number, Severity::kWarning,
              "these seconds count, but they disagree with the minutes above; check that the "
              "output is whole and unedited");
  }
  time = precise;
}

void SetBlockField(const BlockLine& line, int number, FoundRun& record, ReadState& state) {
  const std::string_view value = line.value;
  record::Run& run = record.run;
  FieldReader figures(state, record, number);
  switch (line.field) {
    case BlockField::kWorkload:
      return SetBlockWorkload(line, number, record, state);
    case BlockField::kWork:
      return;
    case BlockField::kScheduler:
      return SetLabel(Column::kScheduler, value, number, record, state);
    case BlockField::kVariant:
      return SetLabel(Column::kVariant, value, number, record, state);
    case BlockField::kRanks:
      return SetLabel(Column::kN, value, number, record, state);
    case BlockField::kCpus:
      return SetLabel(Column::kCpus, value, number, record, state);
    case BlockField::kAxes:
      for (const std::string_view axis : Split(value)) {
        const std::string_view key = Before(axis, "=");
        const auto* condition = record::FindCondition(key);
        if (condition && !condition->set(run, Trim(axis.substr(key.size()), "="))) {
          state.Refuse(record, number, Excerpt(axis) + " is damaged; paste the run again");
        }
      }
      return;
    case BlockField::kChecksum:
      if (const auto sum = ParseQuantity(Before(value, " "))) run.checksum = sum->value;
      if (Mentions(value, {"verified"})) run.verified = !Mentions(value, {"not"});
      if (!run.verified.value_or(true)) run.status = record::Status::kInvalid;
      return;
    case BlockField::kWallTime:
      run.wall = figures.Typed(value, std::nullopt);
      return;
    case BlockField::kCpuTime:
      run.cpu = figures.Typed(value, std::nullopt);
      return;
    case BlockField::kWallSeconds:
      return Refine(run.wall, figures.Printed(value), number, state);
    case BlockField::kBossSeconds:
      return Refine(run.cpu, figures.Printed(value), number, state);
    case BlockField::kTotalSeconds:
      run.total_cpu = figures.Printed(value);
      return;
    case BlockField::kSetUpSeconds:
      run.setup = figures.Printed(value);
      return;
  }
}

}  // namespace

std::size_t ReadReverbmp(Lines lines, ReadState& state) {
  const std::vector<BlockLine> block = GatherBlock(lines);
  const bool is_ours = std::ranges::any_of(block, [](const BlockLine& line) {
    return NamesReverbmp(line) || line.field == BlockField::kWallSeconds ||
           line.field == BlockField::kBossSeconds ||
           (line.field == BlockField::kChecksum && Contains(line.value, "(NOT VERIFIED)"));
  });
  if (!is_ours) return 0;

  FoundRun record = state.Begin(lines[0], Source::kReverbmp);
  if (record.run.workload.name.empty()) record.run.workload.name = "reverbmp";
  // The id and the axes say what the work was, better than the command does.
  if (NamesReverbmp(block.front())) record.call.clear();
  for (const BlockLine& line : block) SetBlockField(line, lines[line.index].number, record, state);
  if (!record.run.wall) {
    state.Refuse(record, record.line,
                 "this piece of reverbmp's output has no wall time; paste it whole, with no other "
                 "lines in between");
  }
  state.Add(std::move(record));
  return block.back().index + 1;
}

}  // namespace paste
