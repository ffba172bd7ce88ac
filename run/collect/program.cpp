#include "run/collect/program.h"

#include <unistd.h>

#include <cstdio>
#include <iostream>
#include <set>

#include "run/collect/input.h"
#include "run/report/formats/exports.h"
#include "run/report/sections/sections.h"

namespace collect {
namespace {

using namespace report;

void Complain(const std::string& text) { std::cerr << "reverb-collect: " << text << '\n'; }

std::vector<std::string> PathsToRead(const Options& options) {
  if (!options.paths.empty()) return options.paths;
  // Under cron or CI, standard input is no terminal and yet holds nothing.
  const bool has_input = isatty(STDIN_FILENO) == 0 && std::cin.peek() != EOF;
  return {has_input ? "-" : "results"};
}

Analysis ReadAll(const Options& options) {
  Analyser analyser(options.show_host);
  NameHider names;
  const auto take = [&](const record::Run& run, const std::string& source) {
    analyser.Add(run);
    if (!options.list_runs) return;
    if (run.host && !options.show_host) names.Learn(*run.host);
    std::cout << RunsCsvLine(run, names.Hide(source));
  };
  if (options.list_runs) std::cout << RunsCsvHeader();
  record::RunReader reader(record::Detail::kWithoutRanks, take, std::cerr);
  Input input(options.paste, reader);
  for (const std::string& path : PathsToRead(options)) {
    if (path == "-") {
      input.ReadStream(std::cin, "stdin");
    } else {
      input.ReadPath(path);
    }
  }
  return std::move(analyser).Finish(options.baseline, input.counts());
}

bool CheckBaseline(const Analysis& analysis, const std::string& baseline) {
  std::set<std::string> known;
  for (const Section& section : analysis.sections) {
    for (const Row& row : section.study.rows) {
      if (AnswersTo(row, baseline)) return true;
      known.insert(row.name);
    }
  }
  Complain("--baseline " + baseline + " names no row; there are " +
           Listed({known.begin(), known.end()}));
  return false;
}

std::string Formatted(const Analysis& analysis, Format format) {
  switch (format) {
    case Format::kMarkdown:
      return ToMarkdown(Compose(analysis));
    case Format::kCsv:
      return ToCsv(analysis);
    case Format::kJson:
      return ToJson(analysis);
    case Format::kText:
      break;
  }
  return ToText(Compose(analysis));
}

}  // namespace

ExitStatus Main(const Strings& arguments) try {
  const auto parsed = ParseOptions(arguments);
  if (!parsed) return ExitStatus::kSuccess;
  const Options& options = *parsed;
  const Analysis analysis = ReadAll(options);
  const bool has_timings = !analysis.sections.empty();
  if (!has_timings && analysis.failures.empty()) return ExitStatus::kFailure;
  if (has_timings && options.baseline && !CheckBaseline(analysis, *options.baseline)) {
    return ExitStatus::kWrongCall;
  }
  if (!options.list_runs) std::cout << Formatted(analysis, options.format);
  if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
  if (!has_timings) throw std::runtime_error("no run succeeded");
  if (options.ministat_folder) WriteMinistatFiles(analysis, *options.ministat_folder);
  if (options.plot_file) WritePlot(analysis, *options.plot_file);
  return analysis.input.errors == 0 ? ExitStatus::kSuccess : ExitStatus::kFailure;
} catch (const UsageError& error) {
  Complain(error.what());
  return ExitStatus::kWrongCall;
} catch (const std::exception& error) {
  Complain(error.what());
  return ExitStatus::kFailure;
}

}  // namespace collect
