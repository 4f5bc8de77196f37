//===- Traces.cpp - Giving each loop its part of the traces ---------------===//

#include "tools/report/Traces.h"

#include "tools/report/Pace.h"
#include "tools/report/Projections.h"
#include "tools/report/TracedArrays.h"

#include <cmath>
#include <set>

using namespace llvm;
using namespace loopreport::format;

namespace loopreport::report {
namespace {

/// A loop that the traces saw for fewer instructions has shown too little.
constexpr double LeastInstructions = 20'000;
/// So has one with fewer samples in the replays, for its time there.
constexpr double LeastReplaySamples = 12;
/// Outside the model: the most instructions that current cores sustain in a
/// cycle, and what compiled calls typically reach.
constexpr double MostPerCycle = 5;
constexpr double PerCycleInCallees = 3;
/// A loop has no part in a function that it takes less of.
constexpr double LeastShareOfCallee = 0.02;
/// A trace does not tell a function's callers apart, so its data and its
/// branches describe only a loop that takes this much of it.
constexpr double LeastShareForEvents = 0.8;
/// Of a loop's trips, those whose number of iterations must be known.
constexpr double LeastClearShare = 0.95;

using InstructionKey = std::pair<uint32_t, uint64_t>;

/// One loop's part of one trace's replays.
struct ReplayTally {
  /// Its instructions in all of the trace, and in the replayed part.
  double Traced = 0;
  double Executions = 0;
  std::array<double, Experiments> Samples = {};
};

struct TraceTally {
  double OwnInstructions = 0;
  double CalleeInstructions = 0;
  std::map<uint32_t, ReplayTally> Replays;
  std::map<InstructionKey, TracedBranch> Branches;
  /// Also by its flags, since `rep movs` has two operands.
  std::map<std::pair<InstructionKey, bool>, TracedSite> Sites;
};

class TraceDivider {
public:
  TraceDivider(const Measurements &From, ArrayRef<binary::Binary> Binaries)
      : From(From), Binaries(Binaries),
        Code(From.Profile, Binaries, From.Loops, From.Counted) {
    for (const profile::Process &Process : From.Profile.Processes)
      for (const profile::Thread &Thread : Process.Threads)
        addCallers(Thread);
  }

  void add(const profile::Trace &Trace) {
    auto Number = static_cast<uint32_t>(Traces.size());
    Traces.push_back(&Trace.Header);
    RowsInTrace.clear();
    for (const TracedInstruction &Instruction : Trace.Instructions)
      if (const FrameInfo *Info = resolve(Instruction.At);
          Info && Info->Version)
        RowsInTrace.insert(From.Loops.Copies[Info->Version->first].Row);
    for (const TracedInstruction &Instruction : Trace.Instructions) {
      Executions[keyOf(Instruction.At)] += Instruction.Executions;
      forEachOwner(Instruction.At,
                   [&](TraceTally &Tally, const TracedPlace &Place) {
                     addInstruction(Tally, Place, Instruction, Number);
                   });
    }
    for (const TracedAccess &Access : Trace.Accesses)
      forEachOwner(Access.At, [&](TraceTally &Tally, const TracedPlace &Place) {
        if (Place.Share < LeastShareForEvents)
          return;
        TracedSite &Site =
            Tally
                .Sites[{keyOf(Access.At), Access.Flags & TracedAccess::Stores}];
        static_cast<TracedPlace &>(Site) = located(Place, Access.At);
        Site.Records[Number] = Access;
        auto Store = find_if(Trace.Accesses, [&](const TracedAccess &Other) {
          return Access.BlockedLoads &&
                 keyOf(Other.At) == keyOf(Access.BlockingStore);
        });
        if (Store != Trace.Accesses.end()) {
          Site.BlockingStore = located({}, Store->At).Where;
          Site.BlockingBytes = Store->Bytes;
        }
      });
  }

  void attach(MutableArrayRef<Loop> Loops) {
    for (auto &[Row, Tally] : Tallies)
      if (Tally.OwnInstructions + Tally.CalleeInstructions >=
          LeastInstructions) {
        Loop &Seen = Loops[Row];
        Seen.Traced = std::make_shared<LoopTrace>(summarize(Tally, Seen));
        if (!Seen.Described)
          Seen.Estimated = estimate(Tally, Seen);
      }
  }

private:
  static InstructionKey keyOf(const ModuleAddress &At) {
    return {At.Module, At.Address};
  }

  /// Notes which loops the samples in functions without one came from.
  void addCallers(const profile::Thread &Thread) {
    for (const profile::Stack &Stack : Thread.Stacks) {
      const FrameInfo &Leaf = Code.resolve(Thread.Frames[Stack.Leaf]);
      if (Leaf.Version)
        continue;
      Callers &Known = CallersByFunction[Leaf.Function];
      Known.TotalNs += Stack.CpuNs;
      for (auto At = Thread.Frames[Stack.Leaf].Caller; At;
           At = Thread.Frames[*At].Caller)
        if (const auto &Version = Code.resolve(Thread.Frames[*At]).Version) {
          Known.NsByRow[From.Loops.Copies[Version->first].Row] += Stack.CpuNs;
          break;
        }
    }
  }

  const FrameInfo *resolve(const ModuleAddress &At) {
    return At.Module == profile::Trace::InNoModule
               ? nullptr
               : &Code.resolve({At.Module, At.Address});
  }

  /// The loop that holds the code, or else those of the current trace that call
  /// it.
  void
  forEachOwner(const ModuleAddress &At,
               function_ref<void(TraceTally &, const TracedPlace &)> Visit) {
    if (!resolve(At))
      return;
    const FrameInfo &Info = *resolve(At);
    TracedPlace Place;
    Place.Address = At.Address;
    if (Info.Version) {
      const Copy &Holder = From.Loops.Copies[Info.Version->first];
      Place.Origin = {Holder.Module, Holder.FunctionIndex,
                      Holder.Facts->Versions[Info.Version->second].Tag};
      return Visit(Tallies[Holder.Row], Place);
    }
    Place.Callee = Code.Functions[Info.Function].Name;
    const Callers &Known = CallersByFunction[Info.Function];
    double Ns = Known.TotalNs;
    for (auto [Row, RowNs] : Known.NsByRow)
      Ns -= RowsInTrace.contains(Row) ? 0 : RowNs;
    for (auto [Row, RowNs] : Known.NsByRow)
      if (Place.Share = RowNs / Ns;
          RowsInTrace.contains(Row) && Place.Share >= LeastShareOfCallee)
        Visit(Tallies[Row], Place);
  }

  TracedPlace located(TracedPlace Place, const ModuleAddress &At) const {
    if (At.Module != profile::Trace::InNoModule && Binaries[At.Module].Locate)
      Place.Where = Binaries[At.Module].Locate(At.Address);
    return Place;
  }

  void addInstruction(TraceTally &Tally, const TracedPlace &Place,
                      const TracedInstruction &Instruction,
                      uint32_t Trace) const {
    (Place.Callee.empty() ? Tally.OwnInstructions : Tally.CalleeInstructions) +=
        Place.Share * Instruction.Executions;
    ReplayTally &Replay = Tally.Replays[Trace];
    Replay.Traced += Place.Share * Instruction.Executions;
    Replay.Executions += Place.Share * Instruction.ReplayedExecutions;
    for (auto [Sum, Samples] : zip(Replay.Samples, Instruction.ReplaySamples))
      Sum += Place.Share * Samples;
    if (Instruction.Mispredictions == 0 || Place.Share < LeastShareForEvents)
      return;
    TracedBranch &Branch = Tally.Branches[keyOf(Instruction.At)];
    static_cast<TracedPlace &>(Branch) = located(Place, Instruction.At);
    Branch.Executions += Place.Share * Instruction.Executions;
    Branch.Mispredictions += Place.Share * Instruction.Mispredictions;
  }

  /// How often the traces passed through a version's code.
  double tripsOf(const Version &Version) const {
    if (!Version.Code || !Version.Code->Machine)
      return 0;
    // A locked instruction is listed after its prefix.
    uint64_t Header = Version.Code->Machine->Address;
    for (uint64_t Address : {Header, Header + 1})
      if (auto Found = Executions.find({Version.Origin[0], Address});
          Found != Executions.end())
        return Found->second;
    return 0;
  }

  Figure secondsByCounts(const Loop &Loop) const {
    if (!Loop.Timing || !Loop.Timing->supportsRates() || !From.RatesHold ||
        From.Ran.Delayed)
      return std::nullopt;
    double Traced = 0;
    double Counted = 0;
    for (const Version &Version : Loop.Versions) {
      if (!Version.Code)
        continue;
      if (!Version.Work.Iterations ||
          (tripsOf(Version) > 0 && !Version.IterationsPerTrip))
        return std::nullopt;
      Traced += tripsOf(Version) * Version.IterationsPerTrip.value_or(0);
      Counted += *Version.Work.Iterations;
    }
    if (Traced == 0 || Counted == 0)
      return std::nullopt;
    return (Loop.Timing->Self - Loop.System.value_or(0)) * Traced / Counted;
  }

  /// One for each trace whose replay tells the loop's pace.
  std::vector<Pace> pacesOf(const TraceTally &Tally) const {
    std::vector<Pace> Paces;
    for (const auto &[Trace, Replay] : Tally.Replays)
      if (wasReplayed(Trace, 0) && Replay.Samples[0] >= LeastReplaySamples) {
        double Seconds = replaySeconds(Trace, 0, Replay.Samples[0]);
        Paces.push_back({Traces[Trace]->SampledMs / 1e3,
                         Replay.Samples[0] / Traces[Trace]->ReplaySamples[0],
                         Seconds, Replay.Executions / Seconds});
      }
    return Paces;
  }

  /// The traced work, scaled to the loop's time at its mean pace.
  std::optional<Estimates> estimate(const TraceTally &Tally,
                                    const Loop &Loop) const {
    // A loop whose pace depends on its pages may go quite differently in the
    // copy, which has pages of its own.
    constexpr double MostGainFromPages = 1.25;
    if (!From.RatesHold || !Loop.Timing || !Loop.Timing->supportsRates() ||
        Loop.Traced->gain(Experiment::HugePages) > MostGainFromPages)
      return std::nullopt;
    std::vector<double> Moments;
    Moments.reserve(Traces.size());
    for (const TraceRecord *Trace : Traces)
      Moments.push_back(Trace->SampledMs / 1e3);
    Figure Mean = meanPace(pacesOf(Tally), Moments, From.Ran.Cpu);
    if (!Mean)
      return std::nullopt;
    struct Work {
      double Trips = 0;
      double Flops = 0;
    } All, Clear;
    double Iterations = 0;
    for (const Version &Version : Loop.Versions) {
      Work Own{tripsOf(Version), flopsOf(Version)};
      All = {All.Trips + Own.Trips, All.Flops + Own.Flops};
      if (uint64_t PerTrip = Version.likelyIterationsPerTrip()) {
        Clear = {Clear.Trips + Own.Trips, Clear.Flops + Own.Flops};
        Iterations += Own.Trips * PerTrip;
      }
    }
    double Scale = (Loop.Timing->Self - Loop.System.value_or(0)) * *Mean /
                   (Tally.OwnInstructions + Tally.CalleeInstructions);
    Estimates Found{std::nullopt, Scale * All.Flops,
                    Scale * All.Flops / Loop.Timing->MaxThread / 1e9};
    // The other versions are taken to do as many FLOPs in an iteration.
    if (Clear.Flops > All.Flops / 2)
      Found.Iterations = Scale * Iterations * All.Flops / Clear.Flops;
    else if (Clear.Trips > LeastClearShare * All.Trips)
      Found.Iterations = Scale * Iterations;
    return Found;
  }

  double flopsOf(const Version &Version) const {
    double Flops = 0;
    if (Version.Code && Version.Code->Machine)
      for (auto [Address, Each] : Version.Code->Machine->Flops)
        if (auto Found = Executions.find({Version.Origin[0], Address});
            Found != Executions.end())
          Flops += Each * Found->second;
    return Flops;
  }

  /// The loop's time in one trace's replay, were it to have Samples there.
  double replaySeconds(uint32_t Trace, size_t Kind, double Samples) const {
    const TraceRecord &Header = *Traces[Trace];
    return seconds(Header.ReplayNs[Kind]) * Samples /
           Header.ReplaySamples[Kind];
  }

  bool wasReplayed(uint32_t Trace, size_t Kind) const {
    return Traces[Trace]->ReplayNs[Kind] && Traces[Trace]->ReplaySamples[Kind];
  }

  Figure secondsByReplays(const TraceTally &Tally) const {
    double Samples = 0;
    double Seconds = 0;
    double Instructions = 0;
    for (const auto &[Trace, Replay] : Tally.Replays)
      if (wasReplayed(Trace, 0)) {
        Samples += Replay.Samples[0];
        Seconds += replaySeconds(Trace, 0, Replay.Samples[0]);
        Instructions += Replay.Executions;
      }
    if (Samples < LeastReplaySamples || Instructions == 0)
      return std::nullopt;
    return Seconds * (Tally.OwnInstructions + Tally.CalleeInstructions) /
           Instructions;
  }

  Figure gainIn(size_t Kind, const TraceTally &Tally) const {
    double Samples = 0;
    double Before = 0;
    double After = 0;
    for (const auto &[Trace, Replay] : Tally.Replays) {
      if (!wasReplayed(Trace, 0) || !wasReplayed(Trace, Kind) ||
          !Replay.Samples[0])
        continue;
      Samples += Replay.Samples[0];
      Before += replaySeconds(Trace, 0, Replay.Samples[0]);
      // One standard error more, so that chance does not make a gain.
      double Found = Replay.Samples[Kind];
      double Elsewhere =
          std::max(1 - (Found / Traces[Trace]->ReplaySamples[Kind]), 0.0);
      After += replaySeconds(Trace, Kind,
                             Found + std::sqrt((Found + 1) * Elsewhere));
    }
    return Samples >= LeastReplaySamples ? Figure(Before / After)
                                         : std::nullopt;
  }

  double coreSeconds(const TraceTally &Tally, const Loop &Loop) const {
    double Cycles = 0;
    for (const Version &Version : Loop.Versions)
      if (Version.Code && Version.Code->model())
        Cycles += tripsOf(Version) * Version.Code->model()->Cycles;
    Cycles = std::max(Cycles / entryOverlap(Loop),
                      Tally.OwnInstructions / MostPerCycle) +
             (Tally.CalleeInstructions / PerCycleInCallees);
    return Cycles / (*From.Ran.ClockGHz * 1e9);
  }

  /// The machine as the loop's threads had it.
  void describeMachine(LoopTrace &Result, const TraceTally &Tally) const {
    ByLevel Weights = {};
    for (const auto &[Trace, Replay] : Tally.Replays) {
      const TraceRecord &Header = *Traces[Trace];
      Result.Threads = std::max(Result.Threads, Header.Threads);
      copy(Header.CacheBytes, Result.CacheBytes.begin());
      // The mean of the traces' rates, by how much of the loop each saw.
      for (auto [Mean, Weight, Rate] :
           zip(Result.BytesPerSecond, Weights, Header.BytesPerSecond))
        if (Rate && (Weight += Replay.Traced) > 0)
          Mean += (Rate - Mean) * Replay.Traced / Weight;
    }
  }

  LoopTrace summarize(TraceTally &Tally, const Loop &Loop) const {
    LoopTrace Result;
    describeMachine(Result, Tally);
    std::vector<TracedSite> Sites;
    append_range(Sites, make_second_range(Tally.Sites));
    Result.Arrays = groupIntoArrays(std::move(Sites), Loop, Result.CacheBytes);
    for (const TracedArray &Array : Result.Arrays)
      Result.Totals += Array.Totals;
    append_range(Result.Branches, make_second_range(Tally.Branches));
    std::ranges::sort(Result.Branches, std::greater(),
                      &TracedBranch::Mispredictions);
    if (!From.Ran.ClockGHz)
      return Result;
    Result.Seconds = secondsByCounts(Loop);
    if (!(Result.Seconds > 0.0))
      Result.Seconds = secondsByReplays(Tally);
    Result.CoreSeconds = coreSeconds(Tally, Loop);
    for (size_t Kind = 1; Kind < Experiments; ++Kind)
      Result.Gains[Kind] = gainIn(Kind, Tally);
    return Result;
  }

  struct Callers {
    double TotalNs = 0;
    std::map<uint32_t, double> NsByRow;
  };

  const Measurements &From;
  ArrayRef<binary::Binary> Binaries;
  Frames Code;
  std::map<uint32_t, Callers> CallersByFunction;
  std::vector<const TraceRecord *> Traces;
  std::map<InstructionKey, double> Executions;
  /// The loops whose own code ran in the trace that is being added.
  std::set<uint32_t> RowsInTrace;
  /// By row.
  std::map<uint32_t, TraceTally> Tallies;
};

} // namespace

void attachTraces(MutableArrayRef<Loop> Loops, const Measurements &From,
                  ArrayRef<binary::Binary> Binaries) {
  if (!From.Ran.Explained)
    return;
  TraceDivider Divider(From, Binaries);
  for (const profile::Process &Process : From.Profile.Processes)
    for (const profile::Trace &Trace : Process.Traces)
      Divider.add(Trace);
  Divider.attach(Loops);
}

} // namespace loopreport::report
