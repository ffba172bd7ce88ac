// What a writer puts between runs to tell them apart: headings, titles and sentences.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "run/paste/text/clean.h"

namespace paste {

/// What the line says beyond the scheduler, the workload, n and which repeat this is.
std::string Gist(std::string_view line, std::string_view scheduler);

/// Whether it speaks of a patch or a setting. Any other words still part runs within their text.
bool NamesAChange(std::string_view gist);

/// The titles in force, outermost first: "SMT off:", "ULE:", "zstd build".
class Captions {
 public:
  struct Title {
    std::string gist;
    int line = 0;
    int quote_depth = 0;
    bool is_heading = false;    ///< It sets the scheduler.
    bool is_marked = false;     ///< By a colon or the like, so it is surely meant as a title.
    bool names_change = false;  ///< Such as "Patched:", which labels even a text's only runs.
  };

  /// Returns whether it is a heading that ends titles whose reach is therefore in doubt.
  bool Add(Title title);
  /// A title with no runs yet ends with its quotation: it was a request.
  void NoteDepth(int quote_depth);
  void NoteRecord();

  /// The titles that name a change, or else the others, as terms.
  std::string Joined(bool changes) const;
  /// The innermost title that says anything; an empty one if there is none.
  Title Last() const;

 private:
  std::vector<Title> InForce() const;

  std::vector<Title> above_;  ///< As they were at the last record.
  std::vector<Title> fresh_;  ///< Since then.
};

}  // namespace paste
