#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>

#include "run/record/losses.h"
#include "run/report/sections/sections.h"

namespace report {
namespace {

using stats::Fairness;
using stats::Verdict;

bool IsDifferent(const Estimate& estimate) {
  return estimate.verdict == Verdict::kSlower || estimate.verdict == Verdict::kFaster;
}

double SizeOf(const Estimate& estimate) {
  return std::abs(estimate.is_difference ? estimate.ratio.value : std::log(estimate.ratio.value));
}

std::string_view DoubtAbout(const Estimate& estimate) {
  return estimate.verdict == Verdict::kUnclear ? ", which is unclear"
         : estimate.verdict                    ? ""
                                               : " (no verdict)";
}

/// The first sentence, and as many of the others as fit, in their order.
std::string Fitted(const Strings& sentences) {
  const auto fits = [](const std::string& text) {
    return static_cast<std::size_t>(std::ranges::count(Fill(text, kMailWidth), '\n')) <=
           kMostFindingLines;
  };
  std::string text = sentences.front();
  for (std::size_t i = 1; i < sentences.size(); ++i) {
    if (!sentences[i].empty() && fits(text + ' ' + sentences[i])) text += ' ' + sentences[i];
  }
  return text;
}

std::string Settling(const Estimate& estimate, std::optional<std::size_t> units,
                     const std::string& what = "it") {
  if (estimate.is_difference || estimate.ratio.bounds == stats::Bounds::kNoSpread) return "";
  const std::string_view unit = CrossesBoots(estimate) ? "boot" : "run";
  if (!units) return fmt::format("Even 200 more {}s a side might not settle {}.", unit, what);
  return fmt::format("About {} a side should settle {}.",
                     Counted(*units - estimate.units, fmt::format("more {}", unit)), what);
}

class Finder {
 public:
  Finder(const Section& section, const GroupNames& names)
      : section_(section), study_(section.study), names_(names) {}

  std::string OfOverload(const Comparison& worst) const {
    const Comparison* rows = Largest([&](const Comparison& c) {
      return ComparesRows(c.pair) && AxesOf(c.pair.of) == AxesOf(worst.pair.of);
    });
    const std::string first = OverloadSentence(section_, names_, worst);
    const std::string between = rows ? BetweenOverloads(*rows) : "";
    const bool is_alone = between.empty() && !Contains(first, "; ");
    const auto cases = std::ranges::count_if(section_.comparisons, [&](const Comparison& c) {
      return c.overload && AxesOf(c.pair.of) != AxesOf(worst.pair.of);
    });
    return Fitted({first, Doubts(worst), between,
                   Cause(worst, is_alone ? "" : "Under " + names_.RowOf(worst.pair.of) + ", "),
                   Watched(worst.pair.of), Latency(rows), OverloadSettling(worst),
                   CpuChange(nullptr), cases > 0 ? "The tables have the other cases." : ""});
  }

  /// Empty if nothing is compared.
  std::string OfDifferences() const {
    const auto is_of = [](auto... kinds) {
      return [=](const Comparison& c) { return ((c.pair.across == kinds) || ...); };
    };
    const Comparison* lead = Largest(is_of(Across::kRows, Across::kStock));
    if (!lead) lead = Largest(is_of(Across::kOtherAxis));
    if (!lead) lead = Largest(is_of(Across::kN, Across::kOverload));
    if (!lead) return "";
    const Estimate& ranked = lead->Ranked();
    const bool is_of_worse =
        ranked.is_difference || (ranked.ratio.value > 1) != HigherIsBetter(study_, ranked.figure);
    const std::size_t worse = is_of_worse ? lead->pair.of : lead->pair.over;
    const std::size_t better = is_of_worse ? lead->pair.over : lead->pair.of;
    Strings sentences = {
        fmt::format("{}{}: {}{}", names_.title(), ByMetric(study_),
                    ComparesRows(lead->pair) ? LastRank() : "", Statement(*lead)),
        Context(*lead),
        Doubts(*lead),
        lead->overload ? "The work differs with n, so the ideal does not apply." : "",
        ranked.verdict == Verdict::kUnclear ? Settling(ranked, UnitsToSettle(ranked)) : "",
        Latency(lead)};
    for (const Estimate& estimate : lead->estimates) {
      if (estimate.figure > Figure::kMetric && IsDifferent(estimate)) {
        sentences.push_back(fmt::format("Its {} was {}, which is {}.",
                                        MetricOf(study_, estimate.figure)->name,
                                        ChangeText(estimate, "higher", "lower"),
                                        estimate.verdict == Verdict::kSlower ? "worse" : "better"));
      }
    }
    sentences.insert(sentences.end(),
                     {CpuChange(lead),
                      IsDifferent(ranked) || !ranked.verdict
                          ? LossOf(worse, better, "Under " + names_.Of(worse) + ", ")
                          : "",
                      Watched(worse, worse == lead->pair.of)});
    return Fitted(sentences);
  }

  std::string OfLoneGroups() const {
    std::optional<std::size_t> worst = WorstLoser(study_, false);
    if (!worst) worst = WorstLoser(study_, true);
    const std::size_t group = worst.value_or(0);
    const Run& run = study_.groups[group].example;
    const std::string advice =
        IsOverloaded(run) && run.load == 0
            ? fmt::format("A verdict against the ideal takes runs at n = {} too.", *run.cpus)
            : "Nothing to compare: that takes two named schedulers or settings, or one at two n.";
    if (!worst) return Fitted({names_.title() + ": " + advice, Watched(group)});
    const auto over_ideal = Quotient(study_.groups[group], Figure::kWall, Figure::kIdeal);
    return Fitted({fmt::format("{}: {} took {} times the ideal.", names_.title(), names_.Of(group),
                               Fixed(over_ideal, 2)),
                   record::LossSentence(MeanRun(study_.groups[group])), Watched(group), advice});
  }

 private:
  record::Key AxesOf(std::size_t group) const {
    return record::AxesOf(study_.groups[group].example);
  }

  /// A change against its own stock comes first; then the largest that is clear, or the largest.
  const Comparison* Largest(const auto& is_wanted) const {
    const auto weight = [&](const Comparison& c) {
      const bool is_labelled = !study_.groups[c.pair.of].example.label.empty();
      const Estimate& estimate =
          c.of_overloads && c.of_overloads->verdict ? *c.of_overloads : c.Ranked();
      return std::tuple(c.pair.across == Across::kStock && is_labelled, IsDifferent(estimate),
                        SizeOf(estimate));
    };
    const Comparison* largest = nullptr;
    for (const Comparison& c : section_.comparisons) {
      if (is_wanted(c) && (!largest || weight(c) > weight(*largest))) largest = &c;
    }
    return largest;
  }

  std::string Statement(const Comparison& comparison) const {
    const GroupPair& pair = comparison.pair;
    const Estimate& estimate = comparison.Ranked();
    const Run& over = study_.groups[pair.over].example;
    std::string other = names_.RowOf(pair.over);
    if (!ComparesRows(pair))
      other = pair.axis ? "with" + AxisText(pair) : fmt::format("at n = {}", *over.n);
    const record::Metric* metric = MetricOf(study_, estimate.figure);
    if (estimate.verdict == Verdict::kSame) {
      return fmt::format("{} {} as {}, to within {}.", names_.Of(pair.of),
                         metric ? "scored the same" : "took as long", other,
                         Percent(stats::kSameWithin, 0));
    }
    const bool is_single =
        study_.groups[pair.of].samples.size() == 1 || study_.groups[pair.over].samples.size() == 1;
    std::string doubt(is_single ? " (a single run, so no verdict)" : DoubtAbout(estimate));
    if (metric && IsDifferent(estimate))
      doubt = estimate.verdict == Verdict::kSlower ? ", which is worse" : ", which is better";
    return fmt::format("{} {} {} than {}{}.", names_.Of(pair.of), metric ? "scored" : "took",
                       metric ? ChangeText(estimate, "higher", "lower")
                              : ChangeText(estimate, "longer", "less time"),
                       other, doubt);
  }

  std::string AxisText(const GroupPair& pair) const {
    std::string text;
    for (const Axis& axis : names_.axes()) {
      const std::string& value = axis.values[pair.over];
      if (value == axis.values[pair.of] || (!text.empty() && IsAnyOf(value, {"-", "0"}))) continue;
      text += IsAnyOf(value, {"-", "0"}) ? " no " + axis.heading
                                         : fmt::format(" {} {}", axis.heading, value);
    }
    return text;
  }

  std::string Context(const Comparison& lead) const {
    std::vector<std::optional<Verdict>> verdicts;
    for (const Comparison& c : section_.comparisons) {
      if (c.pair.across == lead.pair.across) verdicts.push_back(c.Ranked().verdict);
    }
    if (verdicts.size() == 1) return "";
    const bool is_mixed = std::ranges::count(verdicts, Verdict::kSlower) > 0 &&
                          std::ranges::count(verdicts, Verdict::kFaster) > 0;
    return fmt::format("That is the largest {}difference in {} comparisons{}.",
                       IsDifferent(lead.Ranked()) ? "clear " : "", verdicts.size(),
                       is_mixed ? ", which do not all point the same way" : "");
  }

  /// For a text that gives no CPU count: its step of one rank at the largest n, if it has one.
  std::string LastRank() const {
    if (study_.example.kind != record::Kind::kReverbmp || study_.example.cpus) return "";
    std::map<int, Strings> results_by_n;
    for (const Comparison& c : section_.comparisons) {
      const std::optional<int> n = study_.groups[c.pair.over].example.n;
      if (c.pair.across != Across::kN || study_.groups[c.pair.of].example.n != *n + 1) continue;
      results_by_n[*n].push_back(fmt::format("{} under {}{}", RatioText(c.Ranked()),
                                             names_.RowOf(c.pair.of), names_.AxesOf(c.pair.of)));
    }
    if (results_by_n.empty() || !study_.metrics.empty()) return "";
    const auto& [n, results] = *results_by_n.rbegin();
    return fmt::format("Going from {} to {} ranks multiplied the wall time by {}. ", n, n + 1,
                       Listed(results));
  }

  /// Within one boot the first sentence has said it all, unless the question is a patch.
  std::string BetweenOverloads(const Comparison& rows) const {
    const std::string& of = names_.RowOf(rows.pair.of);
    const std::string& over = names_.RowOf(rows.pair.over);
    const Estimate& direct = rows.Ranked();
    // A row that is slower at every n has the same overload as the other.
    const bool is_more_than_overload =
        rows.of_overloads && direct.figure == Figure::kWall && IsDifferent(direct) &&
        std::log(rows.of_overloads->ratio.value) / std::log(direct.ratio.value) < 0.5;
    if (is_more_than_overload) return Statement(rows);
    if (!rows.of_overloads || !rows.of_overloads->verdict) {
      return study_.groups[rows.pair.of].example.label.empty() ? "" : Statement(rows);
    }
    const Estimate& estimate = *rows.of_overloads;
    if (estimate.verdict == Verdict::kSame)
      return fmt::format("The overload cost {} the same as {}.", of, over);
    return fmt::format("The overload cost {} {} than {}{}.", of,
                       ChangeText(estimate, "more", "less"), over, DoubtAbout(estimate));
  }

  /// Where the one group lost what the other did not.
  std::string LossOf(std::size_t group, std::size_t other, const std::string& lead) const {
    const Run run = MeanRun(study_.groups[group]);
    if (!record::HasLosses(run)) return "";
    const Run before = MeanRun(study_.groups[other]);
    const std::string sentence = record::LossSentence(run, &before);
    return NamesALoss(sentence) ? lead + sentence : "";
  }

  std::string Cause(const Comparison& worst, const std::string& lead) const {
    const Overload& overload = *worst.overload;
    const bool has_no_verdict_but_a_loss =
        !overload.verdict && OverIdeal(overload).ratio.value > 1 + stats::kFairWithin;
    if (overload.verdict != Fairness::kLoses && !has_no_verdict_but_a_loss) return "";
    if (LosesToGrowth(overload)) {
      return fmt::format("{}{}he {}: the same work took {} CPU time.", lead,
                         lead.empty() ? "T" : "t", kDearerTasks,
                         ChangeText(*overload.work_growth, "more", "less"));
    }
    const std::string loss = LossOf(worst.pair.of, worst.pair.over, lead);
    return loss.empty() ? "The cause is not known." : loss;
  }

  /// Whoever quotes the finding leaves the warnings behind.
  std::string Doubts(const Comparison& comparison) const {
    Strings doubts;
    if (std::ranges::any_of(study_.groups[comparison.pair.of].samples, IsDisturbed) ||
        std::ranges::any_of(study_.groups[comparison.pair.over].samples, IsDisturbed)) {
      doubts.emplace_back("The machine was not quiet.");
    }
    if (DisagreeingBoots(comparison)) doubts.emplace_back("The boots disagree.");
    return Join(doubts, " ");
  }

  /// Of the gravest overload in the worst case that is unclear.
  std::string OverloadSettling(const Comparison& worst) const {
    const Comparison* unclear = nullptr;
    for (const Comparison& c : section_.comparisons) {
      if (!c.overload || c.overload->verdict != Fairness::kUnclear ||
          AxesOf(c.pair.of) != AxesOf(worst.pair.of))
        continue;
      if (!unclear || Gravity(study_, c) > Gravity(study_, *unclear)) unclear = &c;
    }
    if (!unclear) return "";
    return Settling(OverIdeal(*unclear->overload), UnitsToSettle(*unclear->overload),
                    unclear == &worst ? "it" : names_.RowOf(unclear->pair.of));
  }

  /// `is_subject` says that the finding has opened with this group.
  std::string Watched(std::size_t group, bool is_subject = true) const {
    const Run run = MeanRun(study_.groups[group]);
    const bool idled = run.idle_while_waiting >= record::Seconds(0.05);
    Strings clauses;
    if (idled) {
      clauses.push_back(fmt::format("a CPU stood idle for {} s while work waited",
                                    Fixed(run.idle_while_waiting->count(), 1)));
    }
    if (run.shared_cpu) {
      clauses.push_back(fmt::format("two threads shared {} for up to {} s", idled ? "one" : "a CPU",
                                    Fixed(run.shared_cpu->longest.count(), 1)));
    }
    if (clauses.empty() && !run.idle_while_waiting) return "";
    std::string text =
        (clauses.empty() ? "no CPU stood idle while work waited" : Join(clauses, "; ")) + '.';
    if (!is_subject) return "Under " + names_.Of(group) + ", " + text;
    text[0] = static_cast<char>(std::toupper(text[0]));
    return text;
  }

  /// Of the leading rows, unless that is unclear and another pair's is not.
  std::string Latency(const Comparison* rows) const {
    const auto delay_of = [](const Comparison* c) {
      return c && ComparesRows(c->pair) ? Find(*c, Figure::kWakeupP99) : nullptr;
    };
    const auto clear_size = [&](const Comparison* c) {
      return delay_of(c) && IsDifferent(*delay_of(c)) ? SizeOf(*delay_of(c)) : 0;
    };
    const Comparison* lead = rows;
    if (clear_size(lead) == 0) {
      for (const Comparison& c : section_.comparisons) {
        if (clear_size(&c) > clear_size(rows)) rows = &c;
      }
    }
    const Estimate* delay = delay_of(rows);
    if (!delay) return "";
    const double times = delay->ratio.value;
    return fmt::format("{} had {} times the wake-up delay of {} (99th percentile){}.",
                       rows == lead ? names_.RowOf(rows->pair.of) : names_.Of(rows->pair.of),
                       times < 1 ? fmt::format("{:.2g}", times) : Fixed(times, 1),
                       names_.RowOf(rows->pair.over), DoubtAbout(*delay));
  }

  /// The largest change in system or user time that is clear and more than a sliver of the CPU
  /// time.
  std::string CpuChange(const Comparison* lead) const {
    constexpr double kLargeChange = 0.2;
    constexpr double kLeastShare = 0.02;
    std::string sentence;
    double largest = std::log(1 + kLargeChange);
    for (const Comparison& c : section_.comparisons) {
      const auto mean = [&](std::size_t group, Figure figure) {
        return MeanOf(study_.groups[group].samples, figure).value_or(0);
      };
      for (const Figure figure : {Figure::kSys, Figure::kUser}) {
        const Estimate* estimate = Find(c, figure);
        if (!estimate || (!ComparesRows(c.pair) && &c != lead) || SizeOf(*estimate) <= largest)
          continue;
        const auto& interval = estimate->ratio.interval;
        const bool is_clear = interval ? interval->low > 1 || interval->high < 1
                                       : estimate->ratio.bounds != stats::Bounds::kUnbounded;
        const double all = mean(c.pair.over, Figure::kSys) + mean(c.pair.over, Figure::kUser);
        // Ranks that spin use more CPU time whenever they take longer, which is no news.
        const bool follows_wall =
            figure == Figure::kUser && study_.example.kind != record::Kind::kCommand;
        if (!is_clear || follows_wall ||
            std::abs(mean(c.pair.of, figure) - mean(c.pair.over, figure)) < kLeastShare * all)
          continue;
        largest = SizeOf(*estimate);
        sentence = fmt::format("{} used {} {} time{}.", &c == lead ? "It" : names_.Of(c.pair.of),
                               ChangeText(*estimate, "more", "less"),
                               figure == Figure::kSys ? "system" : "user",
                               &c == lead ? "" : " than " + names_.RowOf(c.pair.over));
      }
    }
    return sentence;
  }

  const Section& section_;
  const Study& study_;
  const GroupNames& names_;
};

}  // namespace

std::string Finding(const Section& section, const GroupNames& names) {
  const Finder finder(section, names);
  if (const Comparison* worst = WorstOverload(section)) return finder.OfOverload(*worst);
  const std::string differences = finder.OfDifferences();
  return differences.empty() ? finder.OfLoneGroups() : differences;
}

}  // namespace report
