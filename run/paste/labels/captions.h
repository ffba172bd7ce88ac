// The lines by which a writer tells runs of one scheduler apart: "Patched:", "ULE before the fix:".
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "run/paste/text/clean.h"

namespace paste {

/// Whether the line is so short that it can only be meant as a label.
bool IsShort(std::string_view line);

class Captions {
 public:
  // Each of these returns a reason to doubt the label of the runs below, if there is one.

  /// A line that introduces what follows, and names no scheduler.
  std::optional<std::string> NoteCaption(const Line& line);
  /// A line that announces `scheduler`.
  std::optional<std::string> NoteHeading(const Line& line, const std::string& scheduler);

  void NoteOtherScheduler();
  /// A caption with no runs yet ends with its quotation: it was a request.
  void NoteDepth(int quote_depth);
  void NoteRecord() { caption_has_records_ = true; }

  /// Such as "with patch"; empty if nothing was changed.
  const std::string& label() const { return heading_.empty() ? caption_ : heading_; }

 private:
  std::string caption_;
  int caption_depth_ = 0;
  bool caption_has_records_ = false;
  bool caption_spans_headings_ = false;
  std::string heading_;
  std::map<std::string, std::string> first_remarks_;  ///< In the headings of each scheduler.
};

}  // namespace paste
