//===- Runner.cpp - Building and measuring points -------------------------===//

#include "tools/sweep/Runner.h"

#include "runtime/harness/KernelResult.h"
#include "tools/launch/Rounds.h"
#include "tools/support/Compilers.h"
#include "tools/support/Errors.h"
#include "tools/support/Strings.h"
#include "tools/sweep/Build.h"
#include "tools/sweep/Code.h"
#include "tools/sweep/Events.h"
#include "tools/sweep/HotLoop.h"
#include "tools/sweep/Launch.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

#include <map>
#include <random>
#include <set>
#include <unistd.h>

using namespace llvm;
using loopreport::launch::Pool;

namespace loopreport::sweep {
namespace {

constexpr size_t BatchSize = 256;
/// Further failures are only in the table.
constexpr size_t MostFailuresShown = 5;

/// How much of one kind of job is left, and how long that will take.
struct Work {
  size_t All = 0;
  size_t Done = 0;
  double Seconds = 0;

  void add(double Took) {
    ++Done;
    Seconds += Took;
  }
  double secondsLeft(double IfUnknown) const {
    return (All - Done) * (Done ? Seconds / Done : IfUnknown);
  }
};

class Runner {
public:
  Runner(const ParameterSpace &Space, Store &Into, Tools &With)
      : Space(Space), Asked(Space.Asked), Into(Into), With(With),
        Code(Asked.Build), Scratch(formatv("{0}/builds/{1}-{2}",
                                           Into.directory(), Host, getpid())),
        Width(std::min<size_t>(Asked.Build.Processes,
                               launch::allowedCpus().size())) {
    Secrets.addDefinitions(Asked.Build.CommonFlags);
    Secrets.addDefinitions(Asked.Run.Prefix);
  }

  Error run(ArrayRef<size_t> Points) {
    if (Asked.Run.Enabled)
      Groups = groupEvents(Asked.Run.Events, With);
    Builds.All = Points.size();
    Profiles.All = With.Profiles ? Points.size() : 0;
    for (size_t Point : Points)
      Launches.All += launchesLeft(Point);
    Error Failure = Error::success();
    for (; !Failure && !Points.empty() && !Pool::interruption();
         Points = Points.drop_front(std::min(BatchSize, Points.size())))
      Failure = runBatch(Points.take_front(BatchSize));
    if (!Asked.Debug) {
      std::ignore = sys::fs::remove_directories(Scratch);
      std::ignore = sys::fs::remove(sys::path::parent_path(Scratch));
    }
    With.Screen.clear();
    return Failure;
  }

private:
  bool isOpen(size_t Point) const {
    return !Pool::interruption() && Into.points()[Point].Status.empty();
  }
  BuildFolder folderOf(size_t Point) const {
    return {Scratch + "/" + utostr(Point)};
  }

  void warnOnce(const std::string &Message) {
    if (Said.size() < MostFailuresShown && Said.insert(Message).second)
      With.Screen.say("warning: " + Message);
  }

  size_t launchesOf(size_t Point, size_t Group) const {
    const auto &Samples = Into.points()[Point].Samples;
    auto Found = Samples.find(Group ? Groups[Group].front() : "time");
    return Found == Samples.end()
               ? 0
               : std::min<size_t>(Found->second.size(), Asked.Run.Launches);
  }

  size_t launchesLeft(size_t Point) const {
    size_t Left = 0;
    for (size_t Group : seq(Groups.size()))
      Left += Asked.Run.Launches - launchesOf(Point, Group);
    return Left;
  }

  void showProgress() {
    constexpr double ProfileSeconds = 1;
    std::optional<double> Left;
    if (Builds.Done)
      Left = (Builds.secondsLeft(0) / Width) + Launches.secondsLeft(0) +
             Profiles.secondsLeft(ProfileSeconds);
    std::string Text =
        formatv("{0}: built {1:N}/{2:N}", Asked.Name, Builds.Done, Builds.All);
    if (Launches.Done)
      Text += formatv(", launched {0:N}/{1:N}", Launches.Done, Launches.All);
    if (Profiles.Done)
      Text += formatv(", profiled {0:N}/{1:N}", Profiles.Done, Profiles.All);
    With.Screen.show(Text, Left, /*IsLeast=*/Launches.All && !Launches.Done);
  }

  /// Records that the point failed, and keeps its log.
  Error fail(size_t Point, StringRef Status, const Twine &What) {
    std::string Log = formatv("{0}/point-{1}.log", Into.directory(), Point);
    std::ignore = sys::fs::rename(folderOf(Point).log(), Log);
    std::string Cause = launch::causeIn(Log);
    std::string Why = (What + (Cause.empty() ? "" : ": ") + Cause).str();
    if (++Failures <= MostFailuresShown)
      With.Screen.say(describePoint(Space.Parameters, Point) + ": " + Why +
                      (Cause.empty() ? "" : " (see " + Log + ")"));
    Launches.All -= launchesLeft(Point);
    Profiles.All -= Profiles.All != 0;
    Record Failed;
    Failed.Status = Status;
    // A page is made from the stored table, without the sweep file at hand.
    Failed.Facts["error"] = Cell::text(Secrets.redact(Why));
    return Into.add(Point, Failed);
  }

  launch::Job shown(launch::Job Next) {
    if (Asked.Debug) {
      std::string Line;
      for (const auto &[Name, Value] : Next.Set)
        Line += Name + "=" + commandLine(Value) + " ";
      With.Screen.say(Next.Command.front() == "sh"
                          ? Next.Command.back()
                          : Line + commandLine(Next.Command));
    }
    return Next;
  }

  Expected<launch::Job> buildJob(size_t Point, Purpose For) {
    Expected<std::string> Command = prepareBuild(
        Asked, Space.Points[Point], For, folderOf(Point), With.Library);
    if (!Command)
      return Command.takeError();
    return launch::Job{.Command = {"sh", "-c", *Command},
                       .Log = folderOf(Point).log(),
                       .Output = folderOf(Point).rules(),
                       .MostSeconds = Asked.Run.MostSeconds};
  }

  Error recordBuild(size_t Point, Expected<double> Took) {
    Builds.add(Took ? *Took : 0);
    if (Error Failure = Into.noteSources(folderOf(Point).dependencies(Asked))) {
      consumeError(Took.takeError());
      return Failure;
    }
    if (!Took)
      return fail(Point, BuildFailed,
                  "the build " + toString(Took.takeError()));
    Record Read;
    if (Error Failure = Code.read(folderOf(Point).program(), Read))
      warnOnce("asm_analysis leaves cells empty: " +
               toString(std::move(Failure)));
    return Read.Facts.empty() ? Error::success() : Into.add(Point, Read);
  }

  Error build(ArrayRef<size_t> Batch) {
    Words Main;
    for (const std::string &Name : sourcesOf(Asked))
      Main.push_back(inFolder(Asked, Name));
    if (Error Failure = Into.noteSources(Main))
      return Failure;
    showProgress();
    std::vector<launch::Job> Jobs;
    for (size_t Point : Batch)
      if (Error Failure =
              buildJob(Point, Purpose::Measure).moveInto(Jobs.emplace_back()))
        return Failure;
    Error Failure = Error::success();
    With.Jobs.run(
        Jobs.size(), Width, [&](size_t Index) { return shown(Jobs[Index]); },
        [&](size_t Index, Expected<double> Took) {
          if (Failure)
            consumeError(Took.takeError());
          else
            Failure = recordBuild(Batch[Index], std::move(Took));
          showProgress();
        });
    return Failure;
  }

  launch::Job launchJob(size_t Point, const Words &Events) {
    BuildFolder Own = folderOf(Point);
    launch::Job Job = launchOf(Asked, Space.Points[Point], Own.program());
    Job.Log = Own.log();
    Job.Set[harness::ResultVariable] = Own.Path + "/reading";
    Job.Set[harness::EventsVariable] = join(Events, ",");
    return Job;
  }

  Record recordOf(const harness::KernelResult &KernelResult,
                  size_t Group) const {
    Record Record;
    auto Add = [&](const std::string &Name, double Sum,
                   const harness::Span &Over) {
      Record.Samples[Name] = {*Cell::measured(Sum / Over.Steps).asNumber()};
    };
    for (auto [Name, Count] : zip_first(Groups[Group], KernelResult.Events))
      Add(Name, Count, KernelResult.Measured);
    if (Group != 0)
      return Record;
    for (auto [Start, Span] : {std::pair("", KernelResult.Measured),
                               std::pair("overhead_", KernelResult.Empty)}) {
      Add(Start + std::string("time"), Span.Ns / 1e9, Span);
      Add(Start + std::string("tsc"), Span.Ticks, Span);
    }
    Record.Facts = {{"cpu", Cell::number(KernelResult.Cpu)},
                    {"host", Cell::text(Host)}};
    return Record;
  }

  Error launchOnce(size_t Point, size_t Group) {
    launch::Job Next = shown(launchJob(Point, Groups[Group]));
    const std::string &Path = Next.Set[harness::ResultVariable];
    std::ignore = sys::fs::remove(Path);
    Expected<double> Took = With.Jobs.run(Next);
    if (Pool::interruption()) {
      consumeError(Took.takeError());
      return Error::success();
    }
    if (Took.errorIsA<launch::TimeoutError>())
      return fail(Point, "timeout",
                  "the kernel " + toString(Took.takeError()) +
                      ", which is execution.timeout");
    if (!Took)
      return fail(Point, "run-failed",
                  "the kernel " + toString(Took.takeError()));
    std::string Bytes = contentsOf(Path);
    harness::KernelResult KernelResult;
    if (Bytes.size() != sizeof(KernelResult))
      return fail(Point, "run-failed",
                  "the kernel ended without measuring a PROFILE_FUNCTION");
    std::memcpy(&KernelResult, Bytes.data(), sizeof(KernelResult));
    Launches.add(*Took);
    showProgress();
    return Into.add(Point, recordOf(KernelResult, Group));
  }

  Purpose profilerFor(size_t Point) {
    auto [Known, New] = Profilers.try_emplace(Space.Points[Point].Compiler,
                                              Purpose::ProfileByRuntime);
    if (!New)
      return Known->second;
    launch::Job Query = {.Command = {"sh", "-c", Known->first + " --version"},
                         .Log = folderOf(Point).log(),
                         .MostSeconds = Asked.Run.MostSeconds};
    consumeError(With.Jobs.run(Query).takeError());
    if (namesSuitedClang(contentsOf(Query.Log)))
      Known->second = Purpose::ProfileByPlugin;
    return Known->second;
  }

  /// Adds the columns of the point's profile to Last. A point that cannot be
  /// profiled only gets a warning.
  Error profile(size_t Point, Record &Last) {
    Expected<launch::Job> Build = buildJob(Point, profilerFor(Point));
    if (!Build)
      return Build.takeError();
    std::string Directory = folderOf(Point).Path + "/profile";
    launch::Job Launch = launchJob(Point, {});
    Launch.Set["LOOPREPORT_OUTPUT"] = Directory;
    launch::Stopwatch Time;
    Error Failure = With.Jobs.runChecked(shown(*Build)).takeError();
    if (!Failure)
      Failure = With.Jobs.runChecked(shown(Launch)).takeError();
    Profiles.add(Time.seconds());
    Expected<Cells> Found = Failure ? withContext("it ", std::move(Failure))
                                    : describeHotLoop(Directory);
    if (Found)
      Last.Facts.insert(Found->begin(), Found->end());
    else if (std::string Why = toString(Found.takeError());
             !Pool::interruption())
      warnOnce("a point has no profile: " + Why);
    showProgress();
    return Error::success();
  }

  /// The rounds take the groups of events in turn. A resumed point sits out the
  /// rounds whose launches it already has.
  Error launchAll(ArrayRef<size_t> Batch) {
    using Round = launch::Round<size_t>;
    return launch::runRounds<size_t>(
        launch::RunOrder::Shuffled,
        [&](size_t Number) {
          return Number < Asked.Run.Launches * Groups.size()
                     ? Round{Batch.vec()}
                     : Round();
        },
        [&](size_t Point, size_t Number) {
          size_t Group = Number % Groups.size();
          return isOpen(Point) &&
                         launchesOf(Point, Group) <= Number / Groups.size()
                     ? launchOnce(Point, Group)
                     : Error::success();
        });
  }

  Error runBatch(ArrayRef<size_t> Batch) {
    if (Error Failure = build(Batch))
      return Failure;
    if (Error Failure = launchAll(Batch))
      return Failure;
    for (size_t Point : Batch) {
      Record Last;
      Last.Status = Succeeded;
      if (isOpen(Point) && With.Profiles && Asked.Run.Enabled)
        if (Error Failure = profile(Point, Last))
          return Failure;
      if (isOpen(Point))
        if (Error Failure = Into.add(Point, Last))
          return Failure;
      if (!Asked.Debug)
        std::ignore = sys::fs::remove_directories(folderOf(Point).Path);
    }
    return Error::success();
  }

  const ParameterSpace &Space;
  const Spec &Asked;
  Store &Into;
  Tools &With;
  CodeReader Code;
  Redactor Secrets = redactorFor(Space.Parameters);
  std::string Host = launch::hostName();
  std::string Scratch;
  size_t Width;
  /// Sets of events that can be counted together. Each set has its own
  /// launches, and those of the first set are timed.
  std::vector<Words> Groups;
  std::map<std::string, Purpose> Profilers;
  Work Builds, Launches, Profiles;
  size_t Failures = 0;
  std::set<std::string> Said;
};

/// In the foreground, since it may ask for a password.
Error runCommand(const Placed &Command, Tools &With) {
  if (Command.Text.empty())
    return Error::success();
  With.Screen.clear();
  Expected<launch::Ending> Ended =
      launch::execute({"sh", "-c", "exec >&2\n" + Command.Text}, {});
  if (!Ended)
    return Ended.takeError();
  if (Ended->Status == 0 && !Ended->Interrupted)
    return Error::success();
  StringRef Key = StringRef(Command.Where).rsplit(' ').second;
  return createStringError(Command.Where + ": the command ended with status " +
                           Twine(Ended->Status) + "; --set " + Key +
                           "= leaves it out");
}

} // namespace

Error measure(const ParameterSpace &Space, Share Part, Store &Store,
              Tools &With) {
  // The same order in every task of a job array.
  auto Order = to_vector(seq(Space.Points.size()));
  llvm::shuffle(Order.begin(), Order.end(), std::mt19937_64(Order.size()));
  std::vector<size_t> Open;
  for (auto [Place, Point] : enumerate(Order))
    if (Place % Part.Count == Part.Index &&
        Store.points()[Point].Status.empty())
      Open.push_back(Point);
  if (Open.empty())
    return Error::success();

  if (Error Failure = runCommand(Space.Asked.Preamble, With))
    return Failure;
  Error Failure = Runner(Space, Store, With).run(Open);
  if (Error Late = runCommand(Space.Asked.Finalize, With))
    With.Screen.say("warning: " + toString(std::move(Late)));
  return Failure;
}

} // namespace loopreport::sweep
