// ffmpeg -benchmark: "bench: utime=0.569s stime=0.009s rtime=0.578s".
#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"

namespace paste {

std::size_t ReadFfmpeg(Lines lines, ReadState& state) {
  const auto fields = After(lines[0].text, "bench:");
  if (!fields || !fields->starts_with("utime=")) return 0;
  FoundRun record = state.Begin(lines[0], Source::kProgram);
  const auto read = [&](std::string_view key) -> std::optional<Seconds> {
    for (const std::string_view field : Split(*fields)) {
      if (const auto value = After(field, key)) {
        return FieldReader(state, record, record.line).Printed(*value);
      }
    }
    return std::nullopt;
  };
  const auto user = read("utime=");
  SetCpuParts(record.run, user, read("stime="));
  record.run.wall = read("rtime=");
  if (!record.run.wall) {
    state.Refuse(record, record.line, "there is no rtime, so no wall time; run ffmpeg under time");
  }
  state.Add(std::move(record));
  return 1;
}

}  // namespace paste
