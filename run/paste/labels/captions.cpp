#include "run/paste/labels/captions.h"

#include <algorithm>

#include "run/paste/commands/command.h"
#include "run/paste/commands/tunables.h"
#include "run/paste/commands/wrappers.h"
#include "run/paste/labels/scheduler.h"
#include "run/paste/text/duration.h"

namespace paste {
namespace {

constexpr std::size_t kMostTitles = 8;

}  // namespace

bool NamesAChange(std::string_view gist) {
  return std::ranges::any_of(Split(gist), SetsTunable) ||
         Mentions(Before(gist, " "), {"before", "after", "with", "without"}) ||
         Mentions(gist, {"patch", "patches", "patched", "unpatched", "tuned", "modified", "stock",
                         "vanilla", "baseline", "mainline", "reverted", "applied", "default",
                         "defaults"});
}

std::string Gist(std::string_view line, std::string_view scheduler) {
  const std::string lower = Lower(line);
  const Strings terms = Terms(Split(lower, " ,;:()[]*`'\"#"));
  Words kept;
  bool numbers_a_repeat = false;
  for (const std::string_view term : terms) {
    const std::string_view word = Trim(term, "=-_.!");
    if (numbers_a_repeat && Trim(word, "0123456789/").empty()) continue;
    numbers_a_repeat = IsAnyOf(word, {"run", "runs", "try", "pass", "round", "trial", "iteration",
                                      "repeat", "attempt", "sample"}) ||
                       (numbers_a_repeat && word == "of");
    if (numbers_a_repeat && !kept.empty() &&
        IsAnyOf(kept.back(), {"first", "second", "third", "another", "1st", "2nd", "3rd"})) {
      kept.pop_back();
    }
    const bool is_label = KnownScheduler(word) == scheduler || !KnownWorkloads({word}).empty() ||
                          !CountOptions(Split(Trim(term, ".!")), true).empty();
    if (is_label && !kept.empty() && kept.back() == "with") kept.pop_back();
    if (!numbers_a_repeat && !is_label &&
        !IsAnyOf(word, {"", "the", "my", "this", "and", "now", "again", "results", "under"})) {
      kept.push_back(term);
    }
  }
  return DistinctLabel(Join(kept, " "));
}

bool Captions::Add(Title title) {
  title.names_change = title.is_marked && NamesAChange(title.gist);
  const bool ends_titles =
      title.is_heading && fresh_.empty() && !above_.empty() && !above_.back().is_heading;
  if (fresh_.size() == kMostTitles) fresh_.erase(fresh_.begin());
  fresh_.push_back(std::move(title));
  return ends_titles;
}

void Captions::NoteDepth(int quote_depth) {
  std::erase_if(fresh_, [&](const Title& title) {
    return !title.is_heading && quote_depth < title.quote_depth;
  });
}

void Captions::NoteRecord() {
  if (fresh_.empty()) return;
  above_ = InForce();
  fresh_.clear();
}

/// A heading replaces the last heading with all below it, and a change the last change. Plain
/// titles replace as many plain titles, so that "zstd:" stays under "SMT off:".
std::vector<Captions::Title> Captions::InForce() const {
  std::vector<Title> titles = above_;
  const auto is_plain = [](const Title& title) { return !title.is_heading && !title.names_change; };
  for (const Title& title : fresh_) {
    if (is_plain(title)) continue;
    const auto kind = title.is_heading ? &Title::is_heading : &Title::names_change;
    titles.erase(std::ranges::find(titles, true, kind), titles.end());
  }
  for (const Title& title : fresh_) {
    if (!is_plain(title) || titles.empty() || !is_plain(titles.back())) break;
    titles.pop_back();
  }
  if (titles.size() > kMostTitles) titles.resize(kMostTitles);
  titles.insert(titles.end(), fresh_.begin(), fresh_.end());
  return titles;
}

std::string Captions::Joined(bool changes) const {
  Strings gists;
  for (const Title& title : InForce()) {
    if (title.names_change == changes && !title.gist.empty()) gists.push_back(title.gist);
  }
  return DistinctLabel(Join(gists, changes ? " " : kTermSeparator));
}

Captions::Title Captions::Last() const {
  Title last;
  for (const Title& title : InForce()) {
    if (!title.gist.empty()) last = title;
  }
  return last;
}

}  // namespace paste
