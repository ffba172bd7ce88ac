// FreeBSD's build: ">>> World built in 2723 seconds, ncpu: 56, make -j56".
#include "run/paste/formats/readers.h"
#include "run/paste/text/excerpt.h"
#include "run/paste/text/field_reader.h"

namespace paste {

std::size_t ReadBuildLine(Lines lines, ReadState& state) {
  constexpr std::string_view kVerb = " built in ";
  const std::string_view text = lines[0].text;
  const bool world = After(text, "World built in ").has_value();
  if (!world && !(After(text, "Kernel(s) ") && Contains(text, kVerb))) return 0;
  const std::string_view facts = text.substr(Lower(text).find(kVerb) + kVerb.size());
  if (!LooksNumeric(facts)) return 0;

  FoundRun record = state.Begin(lines[0], Source::kProgram);
  record.run.workload.name = world ? "buildworld" : "buildkernel";
  record.run.n = ParseCommand(facts).n;
  // Two kernel configurations are different work.
  if (!world && record.call.empty()) {
    record.call = DistinctLabel(After(Before(text, kVerb), "Kernel(s)").value_or(""));
  }
  const Words words = Split(facts, " ,");
  const auto ncpu = std::ranges::find(words, "ncpu:");
  if (words.end() - ncpu > 1 && ParseWhole(ncpu[1]) > 0) record.run.cpus = ParseWhole(ncpu[1]);
  record.run.wall =
      FieldReader(state, record, record.line).Typed(Trim(Before(facts, ", "), ",."), std::nullopt);
  state.Add(std::move(record));
  return 1;
}

}  // namespace paste
