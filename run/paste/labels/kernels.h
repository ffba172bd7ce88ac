// Tells kernels and machines apart by the output of uname, and by the host and folder in prompts.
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
  void NotePrompt(std::string_view prompt, int line);
  void NoteRecord() { lines_awaited_ = 0; }

  /// Equal for equal output, without the host's name that it holds; empty before any.
  const std::string& name() const { return name_; }

  /// Likewise for prompts.
  const std::string& site() const { return site_; }

 private:
  std::string flags_;  ///< Of the first uname: output under others is compared only by its release.
  bool has_other_flags_ = false;
  std::string release_;
  int lines_awaited_ = 0;
  std::string output_;
  std::map<std::string, int> first_lines_;
  std::string name_;
  std::string site_;
};

}  // namespace paste
