#include "run/sweep/workloads/command_flags.h"

#include <limits>

#include "run/record/names.h"

namespace sweep {

void AddCommandFlags(base::Flags& flags, CommandOptions& options) {
  flags.Section(kCommandSection);
  flags.Switch("--mpi", options.mpi, "Launch the command under mpirun, and measure each rank")
      .Common();
  flags.Text("--prepare", "COMMAND", options.prepare, "Run by sh, untimed, before each run");
  flags
      .Add("--metric", "NAME=REGEX",
           "A figure in the output: the first group of the last match. Repeat it for more",
           [&](const std::string& text) { options.metrics.push_back(text); })
      .Repeats()
      .Needs("--better");
  flags
      .Add("--better", "LIST", "higher or lower: for each metric in turn, or one for all",
           [&](const std::string& text) {
             const auto read = base::Choice<record::Better>(record::kNames<record::Better>);
             for (const std::string& item : base::ListItems("--better", text)) {
               options.better.push_back(read("--better", item));
             }
           })
      .Repeats()
      .Needs("--metric");
  flags.Text("--chdir", "DIR", options.folder, "Where the command runs [here]");
  flags.Value("--server", "PID", options.server_pid,
              base::Whole(2, std::numeric_limits<int>::max()),
              "Put this process under each variant too, and count its CPU time");
  flags.Text("--name", "NAME", options.name, "The workload's name [the program's]");
  flags.Text("--work-id", "TEXT", options.work_id,
             "What makes two sweeps the same work [the command and its folder]");
  flags.Text("--repeat-as", "COMMAND", options.repeat_as,
             "The script that the report names for repeating the work");
}

}  // namespace sweep
