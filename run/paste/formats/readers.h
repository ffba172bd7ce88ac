// One reader for each format.
// Each looks at the first of `lines`, which is not blank. If a record of its format starts there,
// it adds runs or remarks to the page and returns how many lines it used; otherwise it returns 0.
#pragma once

#include <cstddef>

#include "run/paste/read_state.h"
#include "run/paste/text/clean.h"

namespace paste {

std::size_t ReadBsdTime(Lines lines, ReadState& state);
std::size_t ReadBuildLine(Lines lines, ReadState& state);
std::size_t ReadBuildLog(Lines lines, ReadState& state);
std::size_t ReadFfmpeg(Lines lines, ReadState& state);
std::size_t ReadGnuTime(Lines lines, ReadState& state);
std::size_t ReadGnuVerbose(Lines lines, ReadState& state);
std::size_t ReadHackbench(Lines lines, ReadState& state);
std::size_t ReadHyperfine(Lines lines, ReadState& state);
std::size_t ReadNas(Lines lines, ReadState& state);
std::size_t ReadPair(Lines lines, ReadState& state);
std::size_t ReadPerfBench(Lines lines, ReadState& state);
std::size_t ReadPerfStat(Lines lines, ReadState& state);
std::size_t ReadPhoronix(Lines lines, ReadState& state);
std::size_t ReadPosixTime(Lines lines, ReadState& state);
std::size_t ReadReverbmp(Lines lines, ReadState& state);
std::size_t ReadSchbench(Lines lines, ReadState& state);
std::size_t ReadStressNg(Lines lines, ReadState& state);
std::size_t ReadSummary(Lines lines, ReadState& state);
std::size_t ReadSysbench(Lines lines, ReadState& state);
std::size_t ReadTable(Lines lines, ReadState& state);
std::size_t ReadTcshTime(Lines lines, ReadState& state);
std::size_t ReadTop(Lines lines, ReadState& state);
std::size_t ReadFishTime(Lines lines, ReadState& state);
std::size_t ReadZshTime(Lines lines, ReadState& state);

/// A list is the whole text or nothing, so this takes all lines or none.
std::size_t ReadList(Lines lines, ReadState& state);

}  // namespace paste
