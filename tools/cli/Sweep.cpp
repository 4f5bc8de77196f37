//===- Sweep.cpp - loopreport sweep ---------------------------------------===//

#include "tools/sweep/Sweep.h"
#include "tools/cli/Choices.h"
#include "tools/cli/SweepOutput.h"
#include "tools/config/Document.h"
#include "tools/support/Errors.h"
#include "tools/support/Strings.h"
#include "tools/sweep/Results.h"
#include "tools/sweep/Slurm.h"
#include "tools/sweep/Stored.h"
#include "tools/views/Views.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using loopreport::launch::Pool;
using loopreport::sweep::Cell;

namespace loopreport::cli {
namespace {

constexpr Syntax SweepSyntax = {
    .Command = "sweep",
    .Usage = R"(Usage: loopreport sweep FILE.yml [OPTIONS]
       loopreport sweep RESULTS.json [-o FILE]...

Builds and measures a kernel for each compiler, set of flags and -D value in FILE, which is in the
format of MARTA's profiler. Like a Makefile, FILE is code: its expressions and commands run.
If it is interrupted, the same command resumes. It exits with 1 if a point fails.
)",
    .Examples = R"(Examples:
  loopreport sweep gather.yml --dry-run              the points, as CSV
  loopreport sweep gather.yml -o g.csv -o g.html     the table, and a page of plots
  loopreport sweep gather.yml --set execution.nexec=3 --set preamble.command=
  loopreport sweep gather.yml --slurm 16 --sbatch '--partition=cpu --time=30'
)",
    .MostOperands = 1};

/// Slurm's default MaxArraySize.
constexpr size_t MostTasks = 1000;

Error show(const po::variables_map &Values, const sweep::Table &Results,
           StringRef Format) {
  sweep::Output Plain;
  Plain.Name = "-";
  Plain.Format = Values.count("output") ? "csv" : Format;
  Expected<std::vector<Destination>> All = destinationsOf(Values, Plain);
  if (!All)
    return All.takeError();
  for (Destination &Destination : *All) {
    Destination.Results = Results;
    if (Error Failure = deliver(Destination))
      return Failure;
  }
  return Error::success();
}

Expected<sweep::Choices> choicesOf(const po::variables_map &Values) {
  sweep::Choices Choices = {!Values.count("fresh"), 0, word(Values, "sbatch")};
  if (Values.count("slurm") &&
      (!to_integer(word(Values, "slurm"), Choices.Tasks, 10) ||
       Choices.Tasks == 0 || Choices.Tasks > MostTasks))
    return createStringError("--slurm takes a number of tasks from 1 to " +
                             Twine(MostTasks) + ", not '" +
                             word(Values, "slurm") + "'");
  if (Values.count("sbatch") && Choices.Tasks == 0)
    return createStringError("--sbatch needs --slurm TASKS");
  if (Choices.Tasks && !Values.count("dry-run") &&
      launch::findProgram("sbatch").empty())
    return createStringError("--slurm needs sbatch, which is not in PATH");
  return Choices;
}

Error leaveUnfinished(const sweep::SweepResult &SweepResult) {
  std::string Path = SweepResult.Kept->unfinishedPath();
  if (Error Failure = storeResults(Path, SweepResult.Results))
    return Failure;
  if (!Pool::interruption()) {
    complain("the job ended before its tasks had finished; their logs are in " +
             SweepResult.Kept->directory());
    for (const std::string &Line : sweep::complaintsOfTasks(*SweepResult.Kept))
      complain("a task said: " + Line);
  }
  complain(
      formatv("stopped after {0}; the same command resumes, and the "
              "results so far are in {1}",
              counted(SweepResult.Kept->numLaunches(), "launch", "launches"),
              Path)
          .str());
  return make_error<ExitStatus>(1);
}

Error finish(ArrayRef<sweep::SweepResult> SweepResults,
             ArrayRef<Destination> All) {
  bool Failed = false;
  auto Summarize = [&](raw_ostream &Out) {
    for (const sweep::SweepResult &SweepResult : SweepResults) {
      sweep::Summary About = sweep::summarize(SweepResult.Results);
      Failed |= any_of(make_first_range(About.Statuses), [](StringRef Status) {
        return Status != sweep::Succeeded;
      });
      views::printSweepText(
          Out << (&SweepResult == SweepResults.begin() ? "" : "\n"),
          SweepResult.Results, About);
    }
  };
  Choices Screen;
  Screen.Path = "-";
  errs().enable_colors(false);
  if (std::ranges::count(All, "-", &Destination::Path))
    Summarize(errs());
  else if (Error Failure = Screen.write(Summarize))
    handleAllErrors(
        std::move(Failure), [](const ExitStatus &) {},
        [](const ErrorInfoBase &Info) { complain(Info.message()); });
  for (const Destination &Destination : All)
    if (Error Failure = deliver(Destination))
      return withContext("", std::move(Failure),
                         " (what was measured is kept)");
  // Kernels are marked as finished last, so that an interrupted file resumes at
  // the kernel that it had reached.
  for (const auto &[Results, Finished, Kept] : SweepResults)
    if (Kept)
      if (Error Failure = storeResults(Kept->resultsPath(), Results))
        return Failure;
  return Failed ? make_error<ExitStatus>(1) : Error::success();
}

Error runAll(const po::variables_map &Values, const sweep::SweepFile &File,
             ArrayRef<sweep::ParameterSpace> Spaces,
             const sweep::Choices &Choices, sweep::Tools &With) {
  std::vector<Destination> All;
  std::vector<std::vector<size_t>> Routes;
  for (const sweep::ParameterSpace &Space : Spaces) {
    Expected<std::vector<Destination>> Own =
        destinationsOf(Values, Space.Asked.Write);
    if (!Own)
      return Own.takeError();
    std::vector<size_t> &Route = Routes.emplace_back();
    for (const Destination &To : *Own) {
      size_t Index =
          std::ranges::find(All, To.Path, &Destination::Path) - All.begin();
      if (Index == All.size())
        All.push_back(To);
      if (!is_contained(Route, Index))
        Route.push_back(Index);
    }
  }
  // A job's tasks check their own nodes.
  if (Error Failure =
          Choices.Tasks ? Error::success() : sweep::checkMachine(Spaces, With))
    return Failure;
  std::vector<sweep::SweepResult> SweepResults;
  for (auto [Kernel, Space] : enumerate(Spaces)) {
    if (Error Failure = sweep::run(File, Kernel, Space, Choices, With)
                            .moveInto(SweepResults.emplace_back())) {
      for (const auto &[Results, Finished, Kept] : drop_end(SweepResults))
        if (Kept && !errorToBool(storeResults(Kept->unfinishedPath(), Results)))
          complain("the results of " + Results.Name + " are in " +
                   Kept->unfinishedPath());
      return Failure;
    }
    if (!SweepResults.back().Finished)
      return leaveUnfinished(SweepResults.back());
    for (size_t Index : Routes[Kernel])
      All[Index].Results.append(SweepResults.back().Results);
  }
  return finish(SweepResults, All);
}

Error sweepWith(const po::variables_map &Values, sweep::Tools &With) {
  With.Profiles = Values.count("profile");
  if (Values.count("task"))
    return sweep::runTask(word(Values, "task"), With);
  if (operands(Values).empty())
    return createStringError("name the sweep file: loopreport sweep FILE.yml");
  sweep::SweepFile File = {operands(Values).front(), "", {}};
  Expected<std::optional<sweep::Table>> Stored = sweep::readTable(File.Path);
  if (!Stored || *Stored)
    return Stored ? show(Values, **Stored, "text") : Stored.takeError();

  Expected<sweep::Choices> Choices = choicesOf(Values);
  if (!Choices)
    return Choices.takeError();
  File.Settings = words(Values, "set");
  if (Error Failure = config::readFile(File.Path).moveInto(File.Bytes))
    return Failure;
  Expected<std::vector<sweep::ParameterSpace>> Spaces = sweep::plan(File, With);
  if (!Spaces)
    return Spaces.takeError();
  if (!Values.count("dry-run"))
    return runAll(Values, File, *Spaces, *Choices, With);
  sweep::Table Points;
  for (const sweep::ParameterSpace &Space : *Spaces)
    Points.append(Space.Parameters);
  return show(Values, Points, "csv");
}

Error startSweep(const po::variables_map &Values) {
  Expected<std::string> Header = findInstalled("sweep/marta_wrapper.h");
  if (!Header)
    return Header.takeError();
  // Other threads would take the signals that launch::execute() waits for.
  parallel::strategy = hardware_concurrency(1);
  Pool Jobs;
  launch::Progress Screen;
  sweep::Tools With = {
      sys::path::parent_path(sys::path::parent_path(*Header)).str(), Jobs,
      Screen};
  Error Failure = sweepWith(Values, With);
  if (!Pool::interruption())
    return Failure;
  consumeError(std::move(Failure));
  return make_error<ExitStatus>(128 + Pool::interruption());
}

} // namespace

Error runSweep(Arguments Words) {
  po::options_description Options("Options", HelpColumns);
  auto Add = Options.add_options();
  Add("dry-run", "build and run nothing; print the points, with the columns "
                 "that need no measurement");
  Add("set", takesEach("KEY=VALUE"),
      "replace a key of the file, as in execution.cpu_affinity=1; may be "
      "repeated");
  Add("output,o", takesEach("FILE"),
      "write to FILE, whose extension sets the format, or - for standard "
      "output; may be repeated. By default, output.name with its format");
  Add("format", takes("FORMAT"), "csv, json, html, or text for the summary");
  Add("profile", "also profile each point, for its hottest loop's vector "
                 "ratio, GFLOP/s and findings");
  Add("fresh", "start again, even if an unfinished sweep could resume");
  Add("slurm", takes("TASKS"),
      "measure in a Slurm job array of so many tasks, and wait for it");
  Add("sbatch", takes("OPTIONS"), "more options for that job");
  Add("task", takes("DIR"), "what each of those tasks runs");
  return withOptions(SweepSyntax, Options, Words, startSweep);
}

} // namespace loopreport::cli
