//===- Bench.cpp - loopreport bench ---------------------------------------===//

#include "runtime/Format.h"
#include "tools/bench/Measure.h"
#include "tools/bench/Profiles.h"
#include "tools/bench/Redacted.h"
#include "tools/bench/Sampling.h"
#include "tools/cli/Choices.h"
#include "tools/support/Errors.h"
#include "tools/support/Files.h"
#include "tools/support/Strings.h"
#include "tools/views/Views.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <map>

using namespace llvm;
using namespace loopreport::bench;
using loopreport::launch::Pool;

namespace loopreport::cli {
namespace {

constexpr Syntax BenchSyntax = {
    .Command = "bench",
    .Usage = R"(Usage: loopreport bench SUITE.yml [OPTIONS]

Runs a suite's commands in turn until their medians are sure, and compares them with saved baselines
or with another build. For a program that was built with `loopreport flags`, a regression names the
loop and the cause.
)",
    .Examples = R"(Examples:
  loopreport bench suite.yml --save main
  loopreport bench suite.yml --compare main --compare v1.0 -o bench.html
  loopreport bench suite.yml --against main=../main --fail-on-regression -o comment.md
  loopreport bench suite.yml --compare main --exact --fail-on-regression
)",
    .MostOperands = 1};

constexpr StringLiteral TemporaryPrefix = "loopreport-bench-";

/// The options that override the suite's keys of the same names.
constexpr std::array<const char *, 3> SettingOptions[] = {
    {"warmup", "N",
     "launches of each benchmark that are not measured; by default 1"},
    {"samples", "N", "take exactly N of each"},
    {"budget", "SECONDS",
     "stop sampling a benchmark after this long, once it has enough; by "
     "default 10"},
    {"timeout", "SECONDS", "fail a launch that takes longer; by default 600"},
    {"threshold", "PCT", "the least change that gets a verdict; by default 5"},
    {"drift", "PCT",
     "the drift to allow for if a baseline has too few runs to show it; by "
     "default 50"},
    {"cpus", "LIST", "pin the benchmarks, as in 2 or 0-3"}};

class BenchCommand {
public:
  explicit BenchCommand(const po::variables_map &Values)
      : Values(Values),
        Saved(Values.count("baseline-dir")
                  ? word(Values, "baseline-dir")
                  : std::string(format::DefaultParentDirectory) +
                        "/baselines") {}

  Error run() {
    if (operands(Values).empty())
      return createStringError("name the suite: loopreport bench SUITE.yml");
    for (auto Step : {&BenchCommand::chooseOutputs, &BenchCommand::readSides,
                      &BenchCommand::loadBaselines, &BenchCommand::checkGate})
      if (Error Failure = (this->*Step)())
        return Failure;
    Error Failure = measureAndSave();
    if (Pool::interruption()) {
      consumeError(std::move(Failure));
      complain(SavedAs.empty() ? "interrupted; nothing is saved"
                               : "interrupted after saving " + SavedAs);
      return make_error<ExitStatus>(128 + Pool::interruption());
    }
    // The results are shown even if they could not be saved.
    if (Assessed)
      Failure = showResults(*Assessed, std::move(Failure));
    return Failure ? std::move(Failure) : applyGate(*Assessed);
  }

private:
  bool has(const char *Option) const { return Values.count(Option); }

  Error chooseOutputs() {
    return outputsFor(Values, operands(Values).front()).moveInto(Outputs);
  }

  Error addSide(StringRef Path, Purpose Use) {
    std::map<std::string, std::string> Overrides;
    for (auto [Key, Value, Help] : SettingOptions)
      if (has(Key))
        Overrides[Key] = word(Values, Key);
    Suite &Added = Sides.emplace_back().Asked;
    if (Error Failure = readSuite(Path, Use, Overrides).moveInto(Added))
      return Failure;
    if (Error Failure = has("filter") ? filter(Added, word(Values, "filter"))
                                      : Error::success())
      return Failure;
    // Fewer would not show the counts that vary.
    for (Benchmark &Benchmark : Added.Benchmarks)
      for (uint64_t *Bound :
           {&Benchmark.How.LeastSamples, &Benchmark.How.MostSamples})
        *Bound = std::max<uint64_t>(*Bound, has("exact") ? KeptProfiles : 1);
    std::vector<unsigned> Allowed = launch::allowedCpus();
    for (const Benchmark &Benchmark : Added.Benchmarks)
      for (unsigned Cpu : Benchmark.How.Cpus)
        if (!is_contained(Allowed, Cpu))
          return createStringError(
              formatv("{0} is pinned to CPU {1}, which this process may not "
                      "use; try --cpus {2}",
                      Benchmark.Name, Cpu, Allowed.back())
                  .str());
    return Error::success();
  }

  Error readSides() {
    const std::string &Path = operands(Values).front();
    if (Error Failure = addSide(Path, has("compare") || has("against")
                                          ? Purpose::Judging
                                          : Purpose::Measuring))
      return Failure;
    if (Sides.front().Asked.Benchmarks.empty())
      return createStringError("--filter matches no benchmark's name or group");
    for (const std::string &Word : words(Values, "against")) {
      StringRef Typed = Word;
      auto [Name, Folder] = Typed.contains('=') && !sys::fs::is_directory(Typed)
                                ? Typed.split('=')
                                : std::pair(Typed, Typed);
      if (!Folder.empty() && !sys::fs::is_directory(Folder))
        return createStringError("--against: there is no folder " + Folder);
      if (Folder.empty() || Name.empty())
        return createStringError(
            "--against takes the other build's folder, or NAME=FOLDER, not '" +
            Typed + "'");
      // A checkout from before the suite runs this one's commands.
      std::string Own = (Folder + "/" + sys::path::filename(Path)).str();
      if (Error Failure =
              addSide(sys::fs::exists(Own) ? Own : Path, Purpose::Reference))
        return Failure;
      Sides.back().Asked.Folder = Folder;
      SideNames.push_back(Name.str());
    }
    return Error::success();
  }

  Error loadBaselines() {
    Words Names = SideNames;
    for (const std::string &Name : words(Values, "compare")) {
      if (Error Failure =
              Saved.load(Name, Warnings).moveInto(Others.emplace_back()))
        return Failure;
      Names.push_back(Name);
    }
    sort(Names);
    auto Twice = std::ranges::adjacent_find(Names);
    return Twice == Names.end()
               ? Error::success()
               : createStringError("two baselines are named '" + *Twice + "'");
  }

  /// Refuses a gate that is known, before anything runs, to be unable to fail.
  Error checkGate() {
    size_t Baselines = Others.size() + SideNames.size();
    if (!has("fail-on-regression"))
      return Error::success();
    if (Baselines == 0)
      return createStringError(
          "the gate could not fail, as it has no baseline; add --compare NAME "
          "or --against FOLDER");
    size_t Tests = 0;
    for (const Benchmark &Benchmark : Sides.front().Asked.Benchmarks)
      Tests += Baselines * Benchmark.Metrics.size();
    for (const Benchmark &Benchmark : Sides.front().Asked.Benchmarks)
      if (!has("exact") && Others.empty() &&
          Benchmark.How.MostSamples < samplesNeeded(Tests))
        return createStringError(
            formatv("the gate could not fail: {0} may take {1}, and among {2} "
                    "a verdict needs {3} a side",
                    Benchmark.Name,
                    counted(Benchmark.How.MostSamples, "sample", "samples"),
                    counted(Tests, "comparison", "comparisons"),
                    samplesNeeded(Tests))
                .str());
    return Error::success();
  }

  /// While the Pool exists a signal does not end this process, so the folders
  /// are made and removed within its life.
  Error measureAndSave() {
    Pool Jobs;
    Saved.tidy();
    std::string Parent = temporaryFolder();
    LockedFolder::removeAbandoned(Parent, TemporaryPrefix);
    ErrorOr<LockedFolder> Temporary =
        LockedFolder::create(Parent, TemporaryPrefix, sys::fs::owner_all);
    if (!Temporary)
      return cannot("create a temporary directory in " + Parent,
                    Temporary.getError());
    for (auto [Number, Side] : enumerate(Sides))
      Side.Keep = Temporary->path() + "/side-" + utostr(Number);
    if (!has("save")) {
      measureAndAssess(Jobs, Temporary->path(), Temporary->path() + "/modules");
      return Error::success();
    }

    std::string Name = word(Values, "save");
    Expected<LockedFolder> Unsaved = Saved.begin(Name);
    if (!Unsaved)
      return Unsaved.takeError();
    Sides.front().Keep = Unsaved->path();
    Run Measured = measureAndAssess(Jobs, Temporary->path(),
                                    absolutePath(Saved.modules()));
    Error Failure =
        Pool::interruption()
            ? Error::success()
            : Saved.save(Name, Measured, *Unsaved).moveInto(SavedAs);
    if (SavedAs.empty())
      Saved.discard(Name, std::move(*Unsaved));
    return Failure;
  }

  /// Sets Assessed unless it is interrupted, and returns this build's run.
  Run measureAndAssess(Pool &Jobs, StringRef Temporary, StringRef Modules) {
    // Counts need few samples, unless later runs will compare with them.
    bool OnlyCounts = has("exact") && !has("save");
    launch::Progress Screen;
    Context Ctx = {Jobs, Screen, Temporary.str(), Modules.str()};
    std::vector<Run> Runs = measure(Sides, Others, OnlyCounts, Ctx);
    for (auto [Name, Ran] : zip(SideNames, drop_begin(Runs)))
      Others.push_back({Name, Ran, {}});
    if (!Pool::interruption())
      Assessed = assess(Runs.front(), std::move(Others), has("exact"));
    return Runs.front();
  }

  /// Returns Failure, and those of writing the outputs.
  Error showResults(Assessment &Result, Error Failure) {
    append_range(Result.Warnings, Warnings);
    if (!Result.WhyBlind.empty())
      Result.Warnings.push_back("a regression could go unseen: " +
                                Result.WhyBlind);
    for (const std::string &Warning : Result.Warnings)
      complain("warning: " + Warning);

    if (!SavedAs.empty())
      complain("saved " + SavedAs);
    for (const Choices &Choices : Outputs)
      Failure =
          joinErrors(std::move(Failure), Choices.write([&](raw_ostream &Out) {
            Choices.As->Bench(Out,
                              Choices.As->Shared ? redacted(Result) : Result);
          }));
    return Failure;
  }

  Error applyGate(const Assessment &Result) const {
    if (!has("fail-on-regression")) {
      if (size_t Failed = count_if(Result.Rows, std::mem_fn(&Row::failed)))
        complain("warning: " + counted(Failed, "benchmark", "benchmarks") +
                 " failed");
      return Error::success();
    }
    if (Result.failsGate())
      return make_error<ExitStatus>(1);
    return Result.WhyBlind.empty()
               ? Error::success()
               : createStringError("the gate could not fail: " +
                                   Result.WhyBlind);
  }

  const po::variables_map &Values;
  Baselines Saved;
  std::vector<Choices> Outputs;
  /// This build's, and then one for each of SideNames.
  std::vector<Side> Sides;
  Words SideNames;
  std::vector<Baseline> Others;
  Words Warnings;
  std::optional<Assessment> Assessed;
  /// The folder of the saved run; empty if it was not saved.
  std::string SavedAs;
};

} // namespace

Error runBench(Arguments Typed) {
  po::options_description Options("Options", HelpColumns);
  auto Add = Options.add_options();
  Add("save", takes("NAME"), "add this run to that baseline's history");
  Add("compare", takesEach("NAME"),
      "compare with that baseline's last run; may be repeated");
  Add("against", takesEach("[NAME=]FOLDER"),
      "compare with the suite's folder in another build, run interleaved with "
      "this one; may be repeated");
  Add("fail-on-regression",
      "exit with 1 if a benchmark regressed, failed or is missing");
  Add("exact",
      "judge by iterations, FLOPs and vectorization, and not by samples");
  Add("baseline-dir", takes("DIR"), "by default loopreport-data/baselines");
  Add("filter", takes("REGEX"),
      "only the benchmarks whose name or group matches");
  for (auto [Key, Value, Help] : SettingOptions)
    Add(Key, takes(Value), Help);
  Add("format", takes("FORMAT"),
      "text (the default), json, csv, markdown or html");
  Add("output,o", takesEach("FILE"),
      "write to FILE, whose extension sets the default format; may be "
      "repeated");
  return withOptions(BenchSyntax, Options, Typed,
                     [](const po::variables_map &Values) {
                       return BenchCommand(Values).run();
                     });
}

} // namespace loopreport::cli
