// Tells kernels and machines apart by the output of uname.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "run/paste/text/clean.h"

namespace paste {

class Kernels {
 public:
  /// Takes each command: `uname` is its text if it runs uname, and otherwise empty.
  void NoteCommand(std::string_view uname);
  /// Takes the other lines. Returns whether it was uname's output.
  bool NoteOutput(const Line& line);
  void NoteRecord() { lines_awaited_ = 0; }

  /// Equal for equal output, without the host's name that it holds; empty before any.
  const std::string& name() const { return name_; }

 private:
  std::string flags_;  ///< Of the first uname: output under others cannot be compared with its.
  int lines_awaited_ = 0;
  std::string output_;
  std::map<std::string, int> first_lines_;
  std::string name_;
};

}  // namespace paste
