//===- Causes.cpp - Dividing a traced loop's lost time --------------------===//

#include "tools/diagnose/Causes.h"

#include "tools/support/Strings.h"

using namespace llvm;
using namespace loopreport::report;
using loopreport::format::Experiment;

namespace loopreport::diagnose {
namespace {

/// What an event costs on current cores, in cycles. The usual costs divide the
/// lost time among events, and none is given more than its worst.
struct Cost {
  double Usual = 0;
  double Worst = 0;

  Cost operator*(double Count) const { return {Usual * Count, Worst * Count}; }
  Cost operator+(Cost Other) const {
    return {Usual + Other.Usual, Worst + Other.Worst};
  }
};
using CostByLevel = std::array<Cost, format::MemoryLevels>;

constexpr Cost Misprediction = {16, 45};
constexpr Cost BlockedLoad = {10, 25};
constexpr Cost ContendedAccess = {30, 100};
constexpr Cost ChasedPageWalk = {30, 400};
constexpr Cost OverlappedPageWalk = {6, 100};
/// Other work may have taken L3, and a virtual machine's page walks are long.
constexpr CostByLevel ChasedMiss = {{{}, {10, 25}, {45, 1500}, {350, 1500}}};
/// A core overlaps misses of which none needs another's result.
constexpr CostByLevel OverlappedMiss = {{{}, {2, 6}, {9, 300}, {70, 600}}};
/// Misses in one set wait for each other, and may conflict in L2 as well.
constexpr CostByLevel ConflictMiss = {{{}, {5, 70}, {22, 300}, {175, 600}}};

/// A stream runs at a level's rate if it gets this much of it. One stream gets
/// less than the three of the measurement do.
constexpr double LeastBandwidthShare = 0.6;
/// The model may be this far out, so a loop within it loses no time.
constexpr double ModelSlack = 1.25;

Cost costOf(const ByLevel &Fills, const CostByLevel &OfOne) {
  return std::inner_product(OfOne.begin(), OfOne.end(), Fills.begin(), Cost());
}

/// A cause whose Share is still its usual cost, and its worst as a share.
struct Suspect {
  Cause &Blamed;
  double Worst;
};

class Divider {
public:
  Divider(const RuleContext &C, Causes &Result)
      : C(C), Trace(*C.Loop.Traced), Result(Result),
        Cycles(*Trace.Seconds * *C.Ran.ClockGHz * 1e9),
        CoreShare(std::min(Trace.CoreSeconds / *Trace.Seconds, 1.0)) {}

  void run() {
    findSharing();
    if (unsigned Level = Trace.bindingLevel())
      findStreams(Level);
    Cause Subnormals;
    measure(Subnormals, Experiment::NoSubnormals);
    double Floor = std::max(CoreShare, StreamingShare);
    if (Floor * ModelSlack < 1)
      divideAmongEvents(
          std::max(1 - Floor - Result.Sharing.Share - Subnormals.Share, 0.0));
    if (Trace.gain(Experiment::HugePages))
      measureTlbMisses();
    if (Result.Bandwidth.Share < LeastBandwidthShare)
      judgeSlowStreams();
    Result.MemoryFloor = std::max(Trace.memoryShare(), shareIfInDram());
    if (Result.Bandwidth)
      Result.MemoryFloor =
          std::clamp(std::max(Result.Bandwidth.Share, 1 - CoreShare),
                     Result.MemoryFloor, 1.0);
  }

private:
  /// Gives \p Blamed the sum of each array's cost, and the array with most.
  Suspect sumOver(Cause &Blamed,
                  function_ref<Cost(const TracedArray &)> CostOf) const {
    Cost Sum;
    double Most = 0;
    for (auto [Index, Array] : enumerate(Result.Arrays)) {
      Cost Own = CostOf(Array);
      Sum = Sum + Own;
      if (Own.Usual > Most)
        std::tie(Most, Blamed.Array) = std::pair(Own.Usual, Index);
    }
    Blamed.Share = Sum.Usual / Cycles;
    return {Blamed, Sum.Worst / Cycles};
  }

  /// The time that the lines of unknown level would need from DRAM, so that no
  /// gain counts on a cache; 0 if the loop is too fast for that.
  double shareIfInDram() const {
    double Rate = Trace.BytesPerSecond[format::Dram];
    double Lines =
        Trace.Totals.UnplacedFills + Trace.Totals.Fills[format::Dram];
    double Share =
        Rate > 0 ? Lines * format::CacheLineBytes / Rate / *Trace.Seconds : 0;
    return Share <= 1 ? Share : 0;
  }

  /// Replaces an estimate by what an experiment gained, if it was made.
  void measure(Cause &Estimated, Experiment Kind) const {
    if (Figure Gain = Trace.gain(Kind)) {
      Estimated.Share = *Gain >= LeastMeasuredGain ? 1 - (1 / *Gain) : 0;
      Estimated.Measured = true;
    }
  }

  void findSharing() {
    auto [Found, Worst] = sumOver(Result.Sharing, [](const TracedArray &Array) {
      return ContendedAccess *
             (Array.Totals.FalselyShared + Array.Totals.TrulyShared);
    });
    // Threads that take turns in a trace may never meet in the program.
    Found.Share = CoreShare < 0.5 ? std::min(Found.Share, 1 - CoreShare) : 0;
    // One CPU also has all of the bandwidth, which must not pass for this.
    if (Worst >= LeastCauseShare)
      measure(Found, Experiment::OneCpu);
  }

  void findStreams(unsigned Level) {
    const Traffic &Totals = Trace.Totals;
    double Fills = sumFrom(Level, Totals.Fills);
    double Streamed = 1 - (std::max(sumFrom(Level, Totals.Unforeseen),
                                    sumFrom(Level, Totals.Conflicts)) /
                           Fills);
    StreamingShare = Trace.memoryShare() * Streamed;
    double Used = Totals.bytesThrough(Level) / Trace.BytesPerSecond[Level] /
                  *Trace.Seconds;
    // L2 keeps up with a core that is busy anyway.
    bool CoreLimits = CoreShare * ModelSlack >= 1 &&
                      (Level == 1 || Used * ModelSlack < CoreShare);
    if (Streamed < 0.5 || CoreLimits || Result.Arrays.empty())
      return;
    sumOver(Result.Bandwidth, [&](const TracedArray &Array) {
      return Cost{Array.Totals.bytesThrough(Level)};
    });
    Result.Bandwidth.Share = Used;
    StreamingShare = std::max(StreamingShare, std::min(Used, 1.0) * Streamed);
  }

  /// The measurement is of the best burst, and others may take bandwidth while
  /// the program runs. So streams well under it are still the cause if they
  /// outweigh the instructions, and nothing else explains the time.
  void judgeSlowStreams() {
    double Used = Result.Bandwidth.Share;
    if (Used >= LeastBandwidthShare / 2 && Used >= CoreShare &&
        2 * Result.Unexplained > 1 - Used)
      Result.Unexplained = 0;
    else
      Result.Bandwidth.Share = 0;
  }

  /// The fills that padding would save, where addresses do share sets.
  ByLevel conflictsOf(const TracedArray &Array) const {
    constexpr int64_t LeastAlignedStep = 256;
    constexpr double LeastShareOfFills = 0.4;
    const Traffic &Totals = Array.Totals;
    std::optional<int64_t> Step = mainSite(Array).step();
    // A short step conflicts only with other streams. Prefetchers hide that,
    // unless each line is taken away and fetched again several times.
    bool Aligned = Step && (std::abs(*Step) > LeastAlignedStep
                                ? *Step % LeastAlignedStep == 0
                                : Totals.lineUsePct() < 40.0 &&
                                      5 * Totals.allFills() > Totals.Accesses);
    return Aligned && sumFrom(0, Totals.Conflicts) >=
                          LeastShareOfFills * Totals.allFills()
               ? Totals.Conflicts
               : ByLevel();
  }

  /// Of its unforeseen misses that are no conflicts, if it is \p Regular or
  /// not.
  Cost missCost(const TracedArray &Array, bool Regular) const {
    if (Regular != (mainSite(Array).step() && !chasesPointers(C)))
      return {};
    ByLevel Misses = Array.Totals.Unforeseen;
    for (auto [Count, Conflicts] : zip(Misses, conflictsOf(Array)))
      Count = std::max(Count - Conflicts, 0.0);
    return costOf(Misses, chasesPointers(C) ? ChasedMiss : OverlappedMiss);
  }

  /// Where the hardware counted far fewer of an event than the \p Simulated
  /// number, \p Suspects shrink with it.
  void checkAgainstCounter(StringRef Event, double Simulated,
                           MutableArrayRef<Suspect> Suspects) const {
    constexpr double LeastAgreement = 0.5;
    size_t Index = find(C.Ran.Events, Event) - C.Ran.Events.begin();
    const std::vector<Count> &Counts = C.Loop.Events.Values;
    if (Index >= Counts.size() || !Counts[Index] ||
        C.Loop.EventsMixed == true || Simulated == 0)
      return;
    double Agreement =
        *Counts[Index] / C.Loop.Timing->Self / (Simulated / *Trace.Seconds);
    for (auto &[Blamed, Worst] : Suspects)
      if (Agreement >= LeastAgreement) {
        Blamed.ConfirmedBy = Event;
      } else {
        Blamed.Share *= Agreement;
        Worst *= Agreement;
      }
  }

  void divideAmongEvents(double Lost) {
    double Mispredictions = 0;
    for (const TracedBranch &Branch : Trace.Branches)
      Mispredictions += Branch.Mispredictions;
    Cost OfBranches = Misprediction * (Mispredictions / Cycles);
    Result.Mispredictions.Share = OfBranches.Usual;
    Suspect Suspects[] = {
        {Result.Mispredictions, OfBranches.Worst},
        sumOver(Result.BlockedLoads,
                [](const TracedArray &Array) {
                  return BlockedLoad * Array.Totals.BlockedLoads;
                }),
        sumOver(Result.Conflicts,
                [&](const TracedArray &Array) {
                  return costOf(conflictsOf(Array), ConflictMiss);
                }),
        sumOver(
            Result.LongSteps,
            [&](const TracedArray &Array) { return missCost(Array, true); }),
        sumOver(
            Result.Latency,
            [&](const TracedArray &Array) { return missCost(Array, false); }),
        Trace.gain(Experiment::HugePages) ? Suspect{Result.Tlb, 0}
                                          : pageWalks()};
    checkAgainstCounter("PAPI_BR_MSP", Mispredictions, Suspects[0]);
    checkAgainstCounter("PAPI_L1_DCM", Trace.Totals.allFills(),
                        MutableArrayRef(Suspects).drop_front(2));

    // Those that reach their worst first leave the rest to the others.
    std::vector<Suspect *> Order;
    double Usual = 0;
    for (Suspect &Event : Suspects)
      if (Event.Blamed.Share > 0) {
        Order.push_back(&Event);
        Usual += Event.Blamed.Share;
      }
    std::ranges::sort(Order, {}, [](const Suspect *Event) {
      return Event->Worst / Event->Blamed.Share;
    });
    for (Suspect *Event : Order) {
      double &Share = Event->Blamed.Share;
      double Given =
          std::min(Lost * std::min(Share / Usual, 1.0), Event->Worst);
      Usual -= std::exchange(Share, Given);
      Lost -= Given;
    }
    Result.Unexplained = Lost;
  }

  /// Those that huge pages would save.
  Suspect pageWalks() const {
    return sumOver(Result.Tlb, [&](const TracedArray &Array) {
      if (Array.Totals.Flags & format::TracedAccess::HugePages)
        return Cost();
      return (chasesPointers(C) ? ChasedPageWalk : OverlappedPageWalk) *
             Array.Totals.TlbMisses;
    });
  }

  /// A page walk lengthens a miss, so what huge pages gained comes out of the
  /// misses' time.
  void measureTlbMisses() {
    auto [Found, Worst] = pageWalks();
    Found.Share = 0;
    if (Worst >= LeastCauseShare)
      measure(Found, Experiment::HugePages);
    double Left = Found.Share;
    for (double *Share : {&Result.Unexplained, &Result.Latency.Share})
      Left -=
          std::min(Left, std::exchange(*Share, std::max(*Share - Left, 0.0)));
  }

  const RuleContext &C;
  const LoopTrace &Trace;
  Causes &Result;
  /// Of the traced work, as it ran.
  double Cycles;
  /// The parts of that which the instructions need, and which streams do.
  double CoreShare;
  double StreamingShare = 0;
};

} // namespace

bool chasesPointers(const RuleContext &C) {
  return any_of(C.Machine.Recurrences,
                std::mem_fn(&machine::Recurrence::ChasesPointers));
}

Causes findCauses(const RuleContext &C) {
  Causes Result;
  Result.Arrays = nameArrays(C);
  if (C.Loop.Traced->Seconds && C.Loop.Timing && C.Loop.Timing->Self > 0)
    Divider(C, Result).run();
  else
    Result.MemoryFloor = C.Loop.Traced->memoryShare();
  return Result;
}

const Causes *RuleContext::causes() const {
  if (!Divided && Loop.Traced)
    Divided = std::make_shared<const Causes>(findCauses(*this));
  return Divided.get();
}

std::string describe(const RuleContext &C, const TracedArray &Array) {
  const TracedSite &Site = mainSite(Array);
  std::string What = "`" + Array.Name + "`";
  if (Array.Name.empty())
    What =
        Array.Totals.Flags & format::TracedAccess::Loads ? "a load" : "a store";
  return What + C.at(Array.Where) +
         (Site.Callee.empty() ? ""
                              : " in `" + shortFunctionName(Site.Callee) + "`");
}

std::string costPhrase(const Cause &Found) {
  constexpr double Rounding = 5;
  return formatv("about {0:F0}% of the loop's time{1}",
                 Rounding * std::floor(100 * Found.Share / Rounding),
                 Found.ConfirmedBy.empty()
                     ? ""
                     : ", and " + Found.ConfirmedBy.str() + " agrees");
}

} // namespace loopreport::diagnose
