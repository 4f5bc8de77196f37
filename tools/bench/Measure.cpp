//===- Measure.cpp - Launching the benchmarks -----------------------------===//

#include "tools/bench/Measure.h"

#include "tools/bench/Metrics.h"
#include "tools/bench/Profiles.h"
#include "tools/bench/Sampling.h"
#include "tools/launch/Rounds.h"
#include "tools/stats/Spread.h"
#include "tools/support/Files.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

#include <deque>
#include <map>
#include <set>
#include <sys/resource.h>

using namespace llvm;

namespace loopreport::bench {
namespace {

constexpr size_t KeptOutputBytes = 2000;

/// Each line is made printable. A first line that is cut is dropped; if it is
/// the only one, its first word is, which may be the end of a secret.
std::string endOf(StringRef Output) {
  StringRef Kept = Output.rtrim().take_back(KeptOutputBytes);
  bool IsCut = Kept.size() < Output.rtrim().size();
  if (IsCut)
    Kept = Kept.split(Kept.contains('\n') ? '\n' : ' ').second;
  Words Lines(IsCut ? 1 : 0, "...");
  for (StringRef Line : split(Kept, '\n'))
    Lines.push_back(
        join(map_range(split(Line.rtrim('\r'), '\t'), printable), "\t"));
  return join(Lines, "\n");
}

/// What the commands that have ended so far have used.
struct ChildUsage {
  ChildUsage() {
    rusage Usage = {};
    getrusage(RUSAGE_CHILDREN, &Usage);
    for (timeval Time : {Usage.ru_utime, Usage.ru_stime})
      CpuSeconds += Time.tv_sec + Time.tv_usec / 1e6;
    Preemptions = Usage.ru_nivcsw;
  }

  double CpuSeconds = 0;
  double Preemptions = 0;
};

/// Each sampled launch's use of the CPUs.
class UsageLog {
public:
  void add(const ChildUsage &Before, double WallSeconds) {
    ChildUsage After;
    CpuSeconds.push_back(After.CpuSeconds - Before.CpuSeconds);
    Cpus.push_back(CpuSeconds.back() / WallSeconds);
    PreemptionRates.push_back((After.Preemptions - Before.Preemptions) /
                              WallSeconds);
  }

  std::optional<CpuUse> typical() const {
    // A shorter launch spans too few of the scheduler's time slices.
    constexpr double LeastCpuSeconds = 0.02;
    if (Cpus.empty() || stats::median(CpuSeconds) < LeastCpuSeconds)
      return std::nullopt;
    return CpuUse{stats::median(Cpus), stats::median(PreemptionRates)};
  }

private:
  std::vector<double> CpuSeconds;
  std::vector<double> Cpus;
  std::vector<double> PreemptionRates;
};

/// One benchmark of one side.
class Subject {
public:
  Subject(const Benchmark &Asked, const Side &Side, size_t Number,
          const Context &Ctx)
      : Asked(Asked), Folder(Side.Asked.Folder),
        Profiles(Side.Keep + "/profile-" + utostr(Number), Ctx.Modules) {}

  void launchOnce(Context &Ctx) {
    launch::Job Next = {{"sh", "-c", Asked.Command},
                        Asked.How.Variables,
                        Ctx.Scratch + "/errors",
                        Ctx.Scratch + "/output",
                        Asked.How.TimeoutSeconds,
                        Folder,
                        Asked.How.Cpus};
    Next.Set.try_emplace("LOOPREPORT_OUTPUT", Profiles.prepare());
    std::ignore = sys::fs::remove(Next.Output);
    ChildUsage Before;
    Expected<double> Took = Ctx.Jobs.run(Next);
    bool IsSample = ++Launches > Asked.How.Warmups;
    if (IsSample && Took)
      Usage.add(Before, *Took);
    Profiles.collect(IsSample && Took);
    auto Printed = MemoryBuffer::getFile(Next.Output);
    auto Errors = MemoryBuffer::getFile(Next.Log);
    Launch Launch = {Took ? *Took : 0, Printed ? (*Printed)->getBuffer() : "",
                     Errors ? (*Errors)->getBuffer() : ""};
    Output = StringRef(endOf(Launch.Output) + "\n" + endOf(Launch.Errors))
                 .trim('\n');

    Seconds += Launch.Seconds;

    if (Took) {
      for (const Metric &Metric : Asked.Metrics)
        take(Metric, extract(Metric, Launch), IsSample);
      return;
    }
    std::string Why =
        toString(Took.errorIsA<launch::TimeoutError>()
                     ? Took.takeError()
                     : launch::withCause(Took.takeError(), Next.Log));
    for (const Metric &Metric : Asked.Metrics)
      take(Metric, createStringError("it " + Why), IsSample);
  }

  size_t samples() const {
    return Launches - std::min(Launches, Asked.How.Warmups);
  }
  size_t numResults() const {
    return std::max(Results.size(), Asked.Metrics.size());
  }
  bool failed() const {
    return Launches &&
           all_of(make_second_range(Results),
                  [](const Result &Result) { return !Result.Problem.empty(); });
  }

  bool canLaunch() const {
    return !failed() && samples() < Asked.How.MostSamples;
  }

  bool wantsMore(uint64_t Least) const {
    if (!canLaunch())
      return false;
    return samples() < Least ||
           (Seconds < Asked.How.BudgetSeconds &&
            any_of(
                make_second_range(Results),
                [&](const Result &Result) {
                  return Result.Problem.empty() && !Result.SkipMessage &&
                         medianErrorPct(Result.Samples).value_or(INFINITY) >
                             Asked.How.PrecisionPct;
                }));
  }

  /// The time that it needs to reach Least samples.
  double secondsLeft(uint64_t Least) const {
    return Launches && !failed()
               ? Seconds / Launches *
                     (std::max<size_t>(Least, samples()) - samples())
               : 0;
  }

  void addTo(Run &Run) const {
    for (Result Result : make_second_range(Results)) {
      // Its benchmark failed on our side before this side was sampled.
      if (Result.Problem.empty() && Result.failed())
        Result.Problem = "it was not sampled";
      if (Result.Problem.empty()) {
        Result.Output = Output;
        Result.Profile = Profiles.series();
        Result.Usage = Usage.typical();
      }
      // Benchmark "a" with a metric "b" has the same name as benchmark "a/b".
      while (Run.find(Result.Name))
        Result.Name += " (" + Asked.Name + ")";
      Run.Results.push_back(std::move(Result));
    }
  }

  const Benchmark &Asked;

private:
  Result &resultOf(const Metric &Metric, const std::string &Case) {
    auto [Entry, New] = Results.try_emplace({&Metric, Case});
    Result &Own = Entry->second;
    if (!New)
      return Own;
    Words Parts = {Asked.Name, Case, Metric.Name};
    erase(Parts, "");
    std::string Name = join(Parts, "/");
    Own.Name = json::isUTF8(Name) ? Name : printable(Name);
    Own.Benchmark = Asked.Name;
    Own.Group = Asked.Group;
    Own.Unit = Metric.Unit;
    Own.Better = Metric.Better;
    Own.ThresholdPct = Asked.How.ThresholdPct;
    Own.DriftPct = Asked.How.DriftPct;
    Own.Command = Asked.Command;
    Own.Variables = Asked.How.Variables;
    return Own;
  }

  /// One failure discards all of a result's samples, since the successful
  /// launches alone would be a biased selection.
  void fail(Result &Result, const std::string &Why) {
    if (!Result.Problem.empty())
      return;
    Result.Samples.clear();
    Result.SkipMessage.reset();
    Result.Problem = Why;
    Result.Output = Output;
  }

  void take(const Metric &Metric, Expected<std::vector<Figure>> Found,
            bool IsSample) {
    std::string Why =
        Found ? "some launches do not report it" : toString(Found.takeError());
    std::set<std::string> Reported;
    for (const Figure &Reading :
         Found ? ArrayRef(*Found) : ArrayRef<Figure>()) {
      Result &Own = resultOf(Metric, Reading.Case);
      Reported.insert(Reading.Case);
      if (!Reading.Problem.empty())
        fail(Own, Reading.Problem);
      else if (Launches == 1 && Reading.SkipMessage)
        Own.SkipMessage = Reading.SkipMessage;
      else if (Reading.SkipMessage.has_value() != Own.SkipMessage.has_value())
        fail(Own, "only some launches skip it");
      else if (IsSample && Own.Problem.empty() && !Own.SkipMessage)
        Own.Samples.push_back(Reading.Value);
    }
    if (Launches == 1 && Reported.empty())
      resultOf(Metric, "");
    for (auto &[Key, Own] : Results)
      if (Key.first == &Metric &&
          (!Reported.contains(Key.second) ||
           (!Own.SkipMessage && Own.Samples.size() != samples())))
        fail(Own, Why);
  }

  std::string Folder;
  ProfileKeeper Profiles;
  UsageLog Usage;
  using Key = std::pair<const Metric *, std::string>;
  MapVector<Key, Result, std::map<Key, unsigned>> Results;
  uint64_t Launches = 0;
  double Seconds = 0;
  std::string Output;
};

std::string commitOf(const std::string &Folder, Context &Ctx) {
  constexpr double MostSeconds = 60;
  std::string Path = Ctx.Scratch + "/commit";
  std::ignore = sys::fs::remove(Path);
  Expected<double> Took = Ctx.Jobs.run(
      {{"git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"},
       {},
       Ctx.Scratch + "/errors",
       Path,
       MostSeconds,
       Folder});
  return errorToBool(Took.takeError())
             ? ""
             : StringRef(contentsOf(Path)).trim().str();
}

class SuiteRunner {
public:
  SuiteRunner(ArrayRef<Side> Sides, ArrayRef<Baseline> Saved, bool OnlyCounts,
              Context &Ctx)
      : Saved(Saved), OnlyCounts(OnlyCounts), Ctx(Ctx), Subjects(Sides.size()) {
    for (auto [Side, Own] : zip(Sides, Subjects))
      for (const Benchmark &Benchmark : Side.Asked.Benchmarks)
        ByName[Benchmark.Name].Builds.push_back(
            &Own.emplace_back(Benchmark, Side, Own.size(), Ctx));
    // A benchmark that only another side has runs once, to name its results.
    for (Subject &Subject : Subjects.front())
      ByName[Subject.Asked.Name].IsOurs = true;
  }

  void run() {
    size_t NumOpen = 0;
    cantFail(launch::runRounds<Subject *>(
        launch::RunOrder::Shuffled,
        [&](size_t) {
          launch::Round<Subject *> Open = planRound();
          NumOpen = Open.size();
          return Open;
        },
        [&](Subject *Next, size_t Round) {
          if (Next->canLaunch()) {
            showProgress(Round, NumOpen);
            Next->launchOnce(Ctx);
            ++Launches;
          }
          return Error::success();
        }));
    Ctx.Screen.clear();
  }

  void addTo(Run &Run, size_t Side) const {
    for (const Subject &Subject : Subjects[Side])
      Subject.addTo(Run);
  }

private:
  /// The builds of one benchmark, ours first. They get as many launches each.
  struct Group {
    std::vector<Subject *> Builds;
    bool IsOurs = false;
    uint64_t Least = 1;
  };

  /// A block for each benchmark that needs more samples. The need is worked out
  /// again each round, because a first launch may reveal more results to test.
  launch::Round<Subject *> planRound() {
    size_t Results = 0;
    for (const Subject &Subject : Subjects.front())
      Results += Subject.numResults();
    if (size_t Now =
            Results * std::max<size_t>(Saved.size() + Subjects.size() - 1, 1);
        std::exchange(Tests, Now) != Now)
      for (auto &[Name, Group] : ByName)
        Group.Least = !Group.IsOurs ? 1
                      : OnlyCounts
                          ? KeptProfiles
                          : leastSamples(Group.Builds.front()->Asked.How,
                                         neededFor(Name));
    launch::Round<Subject *> Open;
    for (Group &Group : make_second_range(ByName))
      if (!Group.Builds.front()->failed() &&
          any_of(Group.Builds, [&](const Subject *Build) {
            return Build->wantsMore(Group.Least) &&
                   ((Group.IsOurs && !OnlyCounts) ||
                    Build->samples() < Group.Least);
          }))
        Open.push_back(Group.Builds);
    return Open;
  }

  uint64_t neededFor(StringRef Benchmark) const {
    uint64_t Needed = samplesNeeded(Tests);
    for (const Baseline &Baseline : Saved)
      for (const Result &Old : Baseline.Latest.Results)
        if (Old.Benchmark == Benchmark)
          Needed = std::max(Needed, samplesNeeded(Tests, Old.Samples.size()));
    return Needed;
  }

  void showProgress(size_t Round, size_t Open) {
    double Left = 0;
    for (const Group &Group : make_second_range(ByName))
      for (const Subject *Build : Group.Builds)
        Left += Build->secondsLeft(Group.Least);
    Ctx.Screen.show(formatv("round {0}: {1} to go, after {2}", Round + 1,
                            counted(Open, "benchmark", "benchmarks"),
                            counted(Launches, "launch", "launches")),
                    Round && Left > 0 ? std::optional(Left) : std::nullopt,
                    /*IsLeast=*/true);
  }

  ArrayRef<Baseline> Saved;
  bool OnlyCounts;
  Context &Ctx;
  /// By side.
  std::vector<std::deque<Subject>> Subjects;
  std::map<std::string, Group> ByName;
  size_t Tests = 0;
  size_t Launches = 0;
};

} // namespace

std::vector<Run> measure(ArrayRef<Side> Sides, ArrayRef<Baseline> Saved,
                         bool OnlyCounts, Context &Ctx) {
  std::vector<Run> Runs;
  for (const Side &Side : Sides)
    Runs.push_back({commitOf(Side.Asked.Folder, Ctx),
                    currentDate(),
                    Machine::here(),
                    {},
                    Side.Asked.Skipped});
  SuiteRunner All(Sides, Saved, OnlyCounts, Ctx);
  All.run();
  for (auto [Number, Run] : enumerate(Runs))
    All.addTo(Run, Number);
  return Runs;
}

} // namespace loopreport::bench
