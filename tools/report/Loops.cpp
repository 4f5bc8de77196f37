//===- Loops.cpp - The figures of each source loop ------------------------===//
//
// The main copy, which holds the main version, gives a row its name, its parent
// and its first remarks.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Loops.h"

#include "tools/report/Differential.h"
#include "tools/report/Instances.h"
#include "tools/report/Projections.h"
#include "tools/report/Versions.h"

#include <map>
#include <set>

using namespace llvm;

namespace loopreport::report {
namespace {

/// A delay ends in the middle of some entry of each thread, which is timed in
/// part and counted whole or not at all.
constexpr uint64_t EntriesToOutweighEdge = 20;

Status statusOf(facts::VersionKind Kind) {
  switch (Kind) {
  case facts::VersionKind::Unrolled:
    return Status::Unrolled;
  case facts::VersionKind::LibraryCall:
    return Status::LibraryCall;
  case facts::VersionKind::Deleted:
    return Status::Deleted;
  default:
    return Status::Loop;
  }
}

Figure ratio(Count Part, Figure Whole) {
  return Part && Whole > 0.0 ? Figure(*Part / *Whole) : std::nullopt;
}

void identify(Loop &Result, const Copy &Main, const Measurements &From) {
  const facts::Loop &Facts = *Main.Facts;
  const facts::Function &Function = Main.Function->Facts;
  Result.Where = From.Loops.locate(Main, Facts.Where);
  if (Facts.UserSite && Facts.UserSite->Line)
    Result.UserSite = From.Loops.locate(Main, *Facts.UserSite);
  Result.Function = Facts.SourceFunction;
  Result.Ordinal = Facts.Ordinal;
  Result.Described = !Main.Function->Recovered;
  Result.Nameless = Main.Function->Nameless;
  Result.Module = moduleName(From.Profile.Modules[Main.Module]);
  Result.Compiler = Function.Compiler;
  Result.OptLevel = Function.OptLevel;
  Result.TargetCPU = Function.TargetCPU;
  Result.Flags = Function.Flags;
  Result.TargetVectorBits = Function.TargetVectorBits;
  // Inlined recursion puts a loop inside a copy of itself.
  for (std::optional<uint32_t> Outer = Main.Parent; Outer && !Result.Parent;
       Outer = From.Loops.Copies[*Outer].Parent)
    if (From.Loops.Copies[*Outer].Row != Main.Row)
      Result.Parent = From.Loops.Copies[*Outer].Row;
}

void addRegionsAndRemarks(Loop &Result, ArrayRef<const Copy *> Copies,
                          const Inventory &Loops) {
  std::set<std::tuple<StringRef, StringRef, StringRef, uint32_t>> Seen;
  for (const Copy *Copy : Copies) {
    for (facts::Region Lines : Copy->Facts->Regions) {
      Region Added{Loops.path(*Copy, Lines.File).str(), Lines.First,
                   Lines.Last};
      if (Lines.First && !is_contained(Result.Regions, Added))
        Result.Regions.push_back(std::move(Added));
    }
    for (const facts::Remark &Remark : Copy->Facts->Remarks)
      if (Seen.emplace(Remark.Name, Remark.Message,
                       Loops.path(*Copy, Remark.Where.File), Remark.Where.Line)
              .second)
        Result.Remarks.push_back(
            {Remark.Name, Remark.Message, Loops.locate(*Copy, Remark.Where)});
  }
}

StringRef whyWorkIsUncounted(const Loop &Result) {
  if (Result.Fate == Status::Unrolled)
    return "it was fully unrolled, so its work counts as that of the code "
           "around it";
  if (Result.Work.Flops && Result.Work.IntOps &&
      any_of(Result.Versions, [](const Version &Version) {
        return Version.Kind == facts::VersionKind::LibraryCall;
      }))
    return "the bytes that a library call moves are not counted";
  return "the work of one of its versions could not be counted exactly, as "
         "with "
         "assembly or an intrinsic that is not understood";
}

void addCounts(Loop &Result, ArrayRef<const Copy *> Copies,
               const Counters &Counted) {
  Counts &Work = Result.Work;
  Result.Entries = 0;
  Work = {0, 0, 0, 0};
  for (const Copy *Copy : Copies) {
    const facts::Loop &Facts = *Copy->Facts;
    addCount(Result.Entries, Counted.evaluateTrips(*Copy, Facts.Entries));
    addCount(Work.Iterations, Counted.evaluateTrips(*Copy, Facts.Iterations));
    if (!Work.Iterations && Result.WhyUncounted.empty()) {
      StringRef Obstacle = Counted.obstacle(*Copy);
      Result.WhyUncounted = Facts.Iterations && !Obstacle.empty()
                                ? Obstacle
                                : StringRef(Facts.WhyUncounted);
    }
  }
  for (Version &Version : Result.Versions) {
    addCount(Work.Flops, Version.Work.Flops);
    addCount(Work.IntOps, Version.Work.IntOps);
    addCount(Work.Bytes, Version.Work.Bytes);
    if (Version.Kind == facts::VersionKind::Unrolled)
      Version.Work = {Version.Work.Iterations, {}, {}, {}};
  }
  if (Result.Fate == Status::Unrolled ||
      (Result.Versions.empty() && !Work.Iterations))
    Work = {Work.Iterations, {}, {}, {}};
  if (Result.WhyUncounted.empty() &&
      !(Work.Iterations && Work.Flops && Work.IntOps && Work.Bytes))
    Result.WhyUncounted = whyWorkIsUncounted(Result);

  Result.IterationsPerEntry = ratio(Work.Iterations, Result.Entries);
  // The iterations of an unrolled copy bring no work with them.
  if (any_of(Result.Versions, [](const Version &Version) {
        return Version.Kind == facts::VersionKind::Unrolled &&
               Version.Work.Iterations != 0U;
      }))
    return;
  Result.FlopsPerIteration = ratio(Work.Flops, Work.Iterations);
  Result.IntOpsPerIteration = ratio(Work.IntOps, Work.Iterations);
  Result.BytesPerIteration = ratio(Work.Bytes, Work.Iterations);
}

void addTimes(Loop &Result, const LoopTally &Samples,
              const Measurements &From) {
  Result.Timing = From.Clock.summarize(Samples);
  Result.Wait = seconds(Samples.WaitNs);
  addCallees(Result, Samples);
  Samples.Hotspots.describe(Result, From.Ran);
  Result.Events = Samples.Events.summarize(From.Ran);
  if (!From.RatesHold ||
      (From.Ran.Delayed &&
       !(Result.Entries >= EntriesToOutweighEdge * Result.Timing->Threads)))
    return;
  compareWithModel(Result, From.Ran);
  double Nanoseconds = Result.Timing->MaxThread * 1e9;
  Result.GFlops = ratio(Result.Work.Flops, Nanoseconds);
  Result.GOps = ratio(Result.Work.IntOps, Nanoseconds);
  Result.GBytes = ratio(Result.Work.Bytes, Nanoseconds);
}

/// The records of probes, by their loop's id and file.
struct ProbeIndex {
  template <typename T>
  using ByLoop =
      std::map<std::pair<StringRef, StringRef>, std::vector<const T *>>;

  explicit ProbeIndex(const profile::Profile &Profile) {
    for (const profile::Process &Process : Profile.Processes) {
      for (const profile::ProbedInstances &ProbedInstances :
           Process.Probed.Instances)
        Instances[{ProbedInstances.Facts.Id, ProbedInstances.Facts.File}]
            .push_back(&ProbedInstances);
      for (const profile::ProbedReplay &Replay : Process.Probed.Replays)
        Replays[{Replay.Facts.Id, Replay.Facts.File}].push_back(&Replay);
    }
  }

  void attach(Loop &To, const Copy &Main, const Run &Ran) const {
    std::pair<StringRef, StringRef> Key = {
        Main.Facts->Id,
        Main.Function->Facts.Files[Main.Facts->Where.File].Path};
    if (auto Found = Instances.find(Key); Found != Instances.end())
      To.Watched = mergeInstances(Found->second, To);
    if (auto Found = Replays.find(Key); Found != Replays.end())
      To.Replayed = std::make_shared<const Differential>(
          judgeReplays(Found->second, To, Ran));
  }

  ByLoop<profile::ProbedInstances> Instances;
  ByLoop<profile::ProbedReplay> Replays;
};

Loop describe(uint32_t Index, const Measurements &From,
              const ProbeIndex &Probed) {
  const Row &Row = From.Loops.Rows[Index];
  Loop Result;
  Result.Id = Row.Id;
  SmallVector<const Copy *> Copies;
  for (uint32_t Copy : Row.Copies)
    Copies.push_back(&From.Loops.Copies[Copy]);

  std::vector<MeasuredVersion> Versions = measureVersions(Row, From);
  Result.Fate = Status::Deleted;
  if (!Versions.empty()) {
    auto *Main = find(Copies, Versions.front().Holder);
    std::rotate(Copies.begin(), Main, Main + 1);
    Result.Fate = statusOf(Versions.front().Figures.Kind);
    Result.Code = Versions.front().Figures.Code;
  }
  Result.Versions.reserve(Versions.size());
  for (MeasuredVersion &Version : Versions)
    Result.Versions.push_back(std::move(Version.Figures));

  identify(Result, *Copies.front(), From);
  addRegionsAndRemarks(Result, Copies, From.Loops);
  addCounts(Result, Copies, From.Counted);
  Result.Callers = From.Sampled.Loops[Index].Callers;
  if (all_of(Copies, [&](const Copy *Copy) { return isTimed(*Copy, From); }))
    addTimes(Result, From.Sampled.Loops[Index], From);
  if (Result.Described)
    Probed.attach(Result, *Copies.front(), From.Ran);
  return Result;
}

void markOuterLoops(std::vector<Loop> &Loops, ArrayRef<Copy> Copies) {
  auto Repeats = [](const facts::Version &Version) {
    return hasOwnCode(Version.Kind) &&
           Version.Kind != facts::VersionKind::Peeled;
  };
  for (const Copy &Copy : Copies)
    if (any_of(Copy.Facts->Versions, Repeats))
      for (std::optional<uint32_t> Outer = Copy.Parent; Outer;
           Outer = Copies[*Outer].Parent)
        Loops[Copies[*Outer].Row].Innermost = false;
}

/// Functions that were inlined into each other can each hold the other's loop.
void breakCycles(std::vector<Loop> &Loops) {
  std::vector<std::optional<uint32_t>> ReachedFrom(Loops.size());
  for (uint32_t Start = 0; Start < Loops.size(); ++Start)
    for (std::optional<uint32_t> At = Start; At && !ReachedFrom[*At];
         At = Loops[*At].Parent) {
      ReachedFrom[*At] = Start;
      std::optional<uint32_t> &Parent = Loops[*At].Parent;
      if (Parent && ReachedFrom[*Parent] == Start)
        Parent.reset();
    }
}

} // namespace

std::vector<Loop> describeLoops(const Measurements &From) {
  std::vector<Loop> Loops;
  Loops.reserve(From.Loops.Rows.size());
  ProbeIndex Probed(From.Profile);
  for (uint32_t Index = 0; Index < From.Loops.Rows.size(); ++Index)
    Loops.push_back(describe(Index, From, Probed));
  markOuterLoops(Loops, From.Loops.Copies);
  breakCycles(Loops);
  return Loops;
}

} // namespace loopreport::report
