//===- Series.cpp - Profiling a command several times ---------------------===//
//
// The series' file is written again after each run, so that one that is killed
// keeps those that finished.
//
//===----------------------------------------------------------------------===//

#include "tools/launch/Series.h"

#include "runtime/Format.h"
#include "tools/launch/Rounds.h"
#include "tools/support/Files.h"
#include "tools/support/Replace.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace loopreport::launch {
namespace {

using profile::Series;

/// Standard input can be a pipe that nothing is ever written to, as in CI.
enum class Pipe : uint8_t { None, Idle, Written };

Pipe inputPipe(int WaitMs) {
  if (isatty(STDIN_FILENO) || lseek(STDIN_FILENO, 0, SEEK_CUR) >= 0)
    return Pipe::None;
  pollfd Input = {STDIN_FILENO, POLLIN, 0};
  int Waiting = 0;
  if (poll(&Input, 1, WaitMs) <= 0)
    return Pipe::Idle;
  return ioctl(STDIN_FILENO, FIONREAD, &Waiting) == 0 && Waiting > 0
             ? Pipe::Written
             : Pipe::None;
}

Error pipeError() {
  return createStringError(
      "only the first run could read the pipe on standard input; save it to "
      "a file and use < FILE, or use < /dev/null");
}

/// Makes the modules that two profiles both hold one file on disk.
void shareModules(const std::string &First, const std::string &Later) {
  std::string Modules = std::string("/") + format::ModulesDirectory + "/";
  for (const std::string &Name : namesIn(Later + Modules))
    shareFile(First + Modules + Name, Later + Modules + Name);
}

std::vector<Request> variantsOf(const Request &Asked, uint64_t Repeats) {
  Request Base = Asked;
  std::vector<config::Config> Others;
  if (Base.Config)
    Others = std::exchange(Base.Config->Variants, {});
  Base.Repeated = Repeats > 1;
  Base.Varied = !Others.empty();
  if (Base.Varied && Base.Config->Name.empty())
    Base.Config->Name = "run_0";
  std::vector<Request> All = {Base};
  Base.Name.clear();
  for (config::Config &Config : Others) {
    Base.Config = std::move(Config);
    All.push_back(Base);
  }
  return All;
}

Error checkSeries(ArrayRef<Request> Variants, uint64_t Repeats) {
  for (const Request &Request : Variants) {
    if (rankFor(Request))
      return createStringError(
          "a rank cannot run the job several times; put `loopreport run` "
          "before the launcher");
    if (Error Failure = check(Request))
      return Failure;
  }
  const std::optional<config::Config> &Given = Variants.front().Config;
  if (Given && Repeats > 1 && Given->Series.Outliers + 2 > Repeats)
    return Given->fault(
        "outliers_count",
        formatv("that leaves fewer than 2 of {0} runs", Repeats));
  return Error::success();
}

class Runner {
public:
  Runner(const Request &Asked, std::vector<Request> Variants, uint64_t Repeats,
         ProfileDirectory Top)
      : Asked(Asked), Variants(std::move(Variants)), Top(std::move(Top)) {
    Inner = Outer = Asked.Config ? Asked.Config->Series : Series();
    Inner.Planned = Repeats;
    Outer.OfVariants = true;
    Outer.Planned = this->Variants.size();
  }

  Expected<Profiled> run() {
    if (Input == Pipe::Written) {
      Top.discard();
      return pipeError();
    }
    auto Numbers = seq(Variants.size());
    Round<size_t> AllVariants(1, {Numbers.begin(), Numbers.end()});
    if (Error Failure = runRounds<size_t>(
            RunOrder::AsPlanned,
            [&](size_t Repeat) {
              return Stopped || Repeat == Inner.Planned ? Round<size_t>()
                                                        : AllVariants;
            },
            [&](size_t Variant, size_t Repeat) {
              return Stopped ? Error::success()
                             : runAndRecord((Repeat * Outer.Planned) + Variant);
            }))
      return Failure;
    return Result;
  }

private:
  /// Runs are numbered from 0, in the order that they are made.
  Error runAndRecord(size_t Run) {
    if (Run && Inner.Planned > 1 && Asked.Config)
      std::this_thread::sleep_for(
          std::chrono::duration<double>(Asked.Config->DelaySeconds));
    lseek(STDIN_FILENO, InputStart, SEEK_SET);
    // A writer that was slow to start has since written, or gone.
    Expected<Profiled> Last =
        Run && inputPipe(0) != Input ? pipeError() : runOne(Run);
    if (!Run && (!Last || Last->Directory.empty())) {
      Top.discard();
      Stopped = true;
      return std::move(Last).moveInto(Result);
    }
    if (!Last)
      Last = failure(Last.takeError());
    Stopped = Last->Directory.empty() || Last->Ended.Status ||
              Last->Ended.Interrupted;
    if (Stopped)
      Asked.Warn(createStringError(whyStopped(Run, *Last)));
    Result.Directory = Top.path();
    Result.Ended = Last->Ended;
    Result.Pending |= Last->Pending;
    return record(Run, /*Good=*/!Stopped);
  }

  size_t numRuns() const { return Inner.Planned * Outer.Planned; }

  /// Where the repeats of a run's variant go.
  std::string homeOf(size_t Run) const {
    return Outer.Planned > 1 ? Outer.member(Top.path(), Run % Outer.Planned)
                             : Top.path();
  }

  std::string profileOf(size_t Run) const {
    return Inner.Planned > 1 ? Inner.member(homeOf(Run), Run / Outer.Planned)
                             : homeOf(Run);
  }

  Expected<Profiled> runOne(size_t Run) {
    Request Request = Variants[Run % Outer.Planned];
    Request.Directory = profileOf(Run);
    Request.Tell = [&](StringRef Line) {
      if (Said.insert(Line).second)
        Asked.Tell(Line);
    };
    std::string Name;
    if (Request.Varied)
      Name =
          ": " + (Request.Name.empty() ? Request.Config->Name : Request.Name);
    Asked.Tell(formatv("run {0} of {1}{2}", Run + 1, numRuns(), Name).str());
    Expected<Profiled> Result = profileCommand(Request);
    if (Result && Run && !Result->Pending)
      shareModules(profileOf(Run >= Outer.Planned ? Run % Outer.Planned : 0),
                   Request.Directory);
    return Result;
  }

  /// For a run that could not start, once others have finished.
  Profiled failure(Error Why) const {
    Profiled Failed = {.Ended = {.Status = 2}, .Directory = ""};
    Asked.Warn(
        handleErrors(std::move(Why), [&](std::unique_ptr<StartError> Info) {
          Failed.Ended.Status = Info->status();
          return Error(std::move(Info));
        }));
    return Failed;
  }

  Error record(size_t Run, bool Good) {
    Inner.Finished = Run / Outer.Planned + Good;
    Outer.Finished = std::min(Outer.Planned, Run + Good);
    if (Inner.Planned > 1 && sys::fs::exists(homeOf(Run)))
      if (Error Failure = ProfileDirectory::existing(homeOf(Run))
                              .write(profile::SeriesFile, encode(Inner)))
        return Failure;
    return Outer.Planned > 1 ? Top.write(profile::SeriesFile, encode(Outer))
                             : Error::success();
  }

  std::string whyStopped(size_t Run, const Profiled &Last) const {
    std::string Text =
        formatv("stopped at run {0} of {1}, which {2}", Run + 1, numRuns(),
                Last.Ended.Interrupted ? "was interrupted"
                : Last.Ended.Status    ? "failed"
                                       : "left no profile");
    if (Run && !Last.Directory.empty())
      Text += "; the report leaves it out, and it is in " + Last.Directory;
    return Text;
  }

  const Request &Asked;
  std::vector<Request> Variants;
  ProfileDirectory Top;
  /// The series of the variants, and the series of each variant's repeats.
  Series Outer;
  Series Inner;
  /// The messages that were shown, so that several runs do not repeat one.
  StringSet<> Said;
  Pipe Input = inputPipe(/*WaitMs=*/50);
  off_t InputStart = lseek(STDIN_FILENO, 0, SEEK_CUR);
  Profiled Result;
  bool Stopped = false;
};

} // namespace

Expected<Profiled> profileSeries(const Request &Asked, uint64_t Repeats) {
  std::vector<Request> Variants = variantsOf(Asked, Repeats);
  if (Variants.size() == 1 && Repeats == 1)
    return profileCommand(Asked);
  if (Error Failure = checkSeries(Variants, Repeats))
    return Failure;
  Expected<ProfileDirectory> Top = makeDirectory(Asked);
  if (!Top)
    return Top.takeError();
  return Runner(Asked, std::move(Variants), Repeats, std::move(*Top)).run();
}

} // namespace loopreport::launch
