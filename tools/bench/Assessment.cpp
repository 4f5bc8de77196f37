//===- Assessment.cpp - A run against its baselines -----------------------===//

#include "tools/bench/Assessment.h"

#include "tools/bench/Drift.h"
#include "tools/bench/Sampling.h"
#include "tools/stats/Ranks.h"
#include "tools/stats/Spread.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <map>
#include <set>

using namespace llvm;

namespace loopreport::bench {
namespace {

constexpr size_t MostCauses = 3;

/// A result that this run and a baseline both measured.
struct Pair {
  const Result &New;
  const Result &Old;
  Judgement &Into;
  size_t Baseline;
  Allowance Allowed = {};
};

/// The change that a ratio or its inverse is, whichever is larger.
double changePct(double Ratio) {
  return 100 * std::expm1(std::abs(std::log(Ratio)));
}

/// As Judgement::Ratio, but of the best sample of each run. A disturbance
/// that comes and goes leaves those alone.
double relativeAtBest(const Pair &Results) {
  std::array<double, 3> New = Results.New.extent();
  std::array<double, 3> Old = Results.Old.extent();
  return Results.New.Better == Direction::Higher ? New.back() / Old.back()
                                                 : Old.front() / New.front();
}

std::string describe(const Machine &Of) {
  return formatv("{0} ({1}, {2})", Of.Host, Of.Cpu,
                 counted(Of.Cpus, "CPU", "CPUs"));
}

class Assessor {
public:
  Assessor(Assessment &Made) : Made(Made) {}

  void run() {
    addRows();
    for (Row &Each : Made.Rows) {
      Each.By.resize(Made.Baselines.size());
      for (size_t Number : seq(Each.By.size()))
        match(Each, Number);
    }
    if (Made.IsExact)
      judgeByCounts();
    else
      judgeBySamples();
    warnOfDrift();
    addMeans();
    for (auto [Each, Mean] : zip(Made.Baselines, Made.Overall)) {
      if (const Machine *Other = otherMachineIn(Each))
        Made.Warnings.push_back(
            "baseline " + Each.Name + " is from a different machine: " +
            describe(*Other) + ", and this is " + describe(Made.Now.On));
      if (Mean.Matched == 0)
        Made.WhyBlind =
            "no benchmark has results both here and in " + Each.Name;
    }
  }

private:
  /// Of the last run, or of an earlier one whose results still stand.
  const Machine *otherMachineIn(const Baseline &Of) const {
    if (Of.Latest.On != Made.Now.On)
      return &Of.Latest.On;
    for (const Result &Own : Of.Latest.Results)
      for (const Run &Each : reverse(Of.History))
        if (const Result *Saved = Each.find(Own.Name);
            Saved && Saved->measured()) {
          if (Each.On != Made.Now.On)
            return &Each.On;
          break;
        }
    return nullptr;
  }

  void addRows() {
    StringSet<> Names;
    // A benchmark that failed may have hidden any of its results.
    Words Excused = Made.Now.Skipped;
    for (Result &Each : std::exchange(Made.Now.Results, {})) {
      Names.insert(Each.Name);
      Row &Added = Made.Rows.emplace_back();
      if (Each.failed())
        Excused.push_back(Each.Benchmark);
      if (Each.measured())
        Added.Median = stats::median(Each.Samples);
      if (std::optional<stats::Interval> Bounds =
              stats::medianInterval(Each.Samples, 0.05))
        Added.ErrorPct = 50 * (Bounds->High - Bounds->Low) / *Added.Median;
      Added.Own = std::move(Each);
    }
    for (const Baseline &Each : Made.Baselines)
      for (const Result &Old : Each.Latest.Results)
        if (!is_contained(Excused, Old.Benchmark) && Old.measured() &&
            Names.insert(Old.Name).second) {
          Row &Added = Made.Rows.emplace_back();
          Added.IsGone = true;
          Added.Own = Old;
          Added.Own.Samples.clear();
          Added.Own.Usage.reset();
          Added.Own.Output = Added.Own.Profile = "";
        }
  }

  void match(Row &Own, size_t Number) {
    const Baseline &In = Made.Baselines[Number];
    Judgement &Into = Own.By[Number];
    Into.Verdict = Verdict::Missing;
    const Result *Old = In.Latest.find(Own.Own.Name);
    bool HasOld = Old && Old->measured();
    if (HasOld && Old->isBaselineFor(Own.Own))
      Into.Median = stats::median(Old->Samples);
    if (Own.failed()) {
      Into.Verdict = Verdict::Failed;
    } else if (Own.Own.SkipMessage) {
      Into.Verdict = HasOld ? Verdict::Missing : Verdict::Skipped;
      if (HasOld && !Own.Own.SkipMessage->empty())
        Into.Causes = {"it says '" + *Own.Own.SkipMessage + "'"};
    } else if (!HasOld) {
      Into.IsNew = true;
      if (Old && Old->failed())
        Made.Warnings.push_back(Old->Name + " failed in " + In.Name +
                                ", so it has no verdict: " + Old->Problem);
    } else if (!Into.Median) {
      Into.Causes = {"its unit or direction is not the baseline's, which has " +
                     (Old->Unit.empty() ? "no unit" : Old->Unit) +
                     (Old->Better == Direction::Unknown
                          ? ""
                          : " with " + name(Old->Better).str() + " better")};
    } else if (!Own.IsGone) {
      Into.Verdict = Verdict::Same;
      Into.Ratio = Own.Own.Better == Direction::Higher
                       ? *Own.Median / *Into.Median
                       : *Into.Median / *Own.Median;
      Pairs.push_back({Own.Own, *Old, Into, Number});
    }
  }

  /// Null unless both have a profile that can be read.
  const LoopChanges *loopsOf(const Pair &Of) {
    if (Of.Old.Profile.empty() || Of.New.Profile.empty())
      return nullptr;
    auto [Entry, New] = Compared.try_emplace({Of.Old.Profile, Of.New.Profile});
    if (New)
      if (Error Failure = compareLoops(Of.Old.Profile, Of.New.Profile)
                              .moveInto(Entry->second))
        Made.Warnings.push_back("cannot compare the loops of " +
                                Of.New.Benchmark + ": " +
                                toString(std::move(Failure)));
    return Entry->second ? &*Entry->second : nullptr;
  }

  static Words firstOf(const Words &Causes) {
    Words Shown = ArrayRef(Causes).take_front(MostCauses);
    if (Causes.size() > MostCauses)
      Shown.push_back("and " + counted(Causes.size() - MostCauses, "more loop",
                                       "more loops"));
    return Shown;
  }

  /// Whether the change is beyond what the machine alone could make.
  static bool isBeyondLimit(const Pair &Results) {
    const Judgement &Judged = Results.Into;
    if (changePct(*Judged.Ratio) <= *Judged.LeastChangePct)
      return false;
    double AtBest = relativeAtBest(Results);
    return !Results.Allowed.IsAssumed ||
           ((AtBest > 1) == (*Judged.Ratio > 1) &&
            changePct(AtBest) > Results.New.DriftPct);
  }

  /// Whether exact counts changed the same way, which no drift can do.
  bool countsAgree(const Pair &Results) {
    const LoopChanges *Loops = loopsOf(Results);
    return Loops && (Results.Into.Ratio < 1.0
                         ? !Loops->Worse.empty()
                         : Loops->Worse.empty() && !Loops->Better.empty());
  }

  std::string whyInconclusive(const Pair &Results) const {
    const std::string &Name = Made.Baselines[Results.Baseline].Name;
    if (double LoadPct = 100 * std::expm1(Results.Allowed.ForLoad);
        LoadPct > Results.New.ThresholdPct)
      return formatv(
          "{0} had to share the CPUs more, which can account for {1:f0}%",
          Results.Into.Ratio < 1.0 ? "this run" : Name, LoadPct);
    if (Results.Allowed.IsAssumed)
      return Name + " has too few runs to tell such a change from a drift of "
                    "the machine";
    return "the runs of " + Name + " drift enough to account for it";
  }

  /// For a change that is significant, and beyond the threshold.
  void judgeChange(const Pair &Results) {
    Judgement &Into = Results.Into;
    if (!isBeyondLimit(Results) && !countsAgree(Results)) {
      Into.Verdict = Verdict::Inconclusive;
      Into.Causes = {whyInconclusive(Results)};
      return;
    }
    Into.Verdict = Into.Ratio > 1.0 ? Verdict::Faster : Verdict::Slower;
    const LoopChanges *Loops =
        Into.Verdict == Verdict::Slower ? loopsOf(Results) : nullptr;
    if (!Loops)
      return;
    Into.Causes = firstOf(Loops->Slower.empty() ? Loops->Worse : Loops->Slower);
    if (Into.Causes.empty())
      Into.Causes = firstOf(Loops->Unsure);
    if (Into.Causes.empty() && Loops->Counted && !Loops->Unsteady)
      Into.Causes = {"no loop does more work or has lost its vector code"};
  }

  void judgeBySamples() {
    std::vector<double> PValues;
    PValues.reserve(Pairs.size());
    for (const Pair &Each : Pairs)
      PValues.push_back(stats::mannWhitney(Each.New.Samples, Each.Old.Samples));
    std::vector<StringMap<Drift>> Drifts;
    transform(Made.Baselines, std::back_inserter(Drifts), driftOf);
    for (auto [Each, PValue] : zip(Pairs, stats::holm(PValues))) {
      // Nothing comes between two builds that run interleaved.
      if (!Made.Baselines[Each.Baseline].History.empty())
        Each.Allowed = allowanceFor(Each.New, Each.Old,
                                    Drifts[Each.Baseline].lookup(Each.New.Name),
                                    Pairs.size());
      Judgement &Into = Each.Into;
      Into.PValue = PValue;
      Into.LeastChangePct =
          100 * std::expm1(Each.Allowed.ForDrift + Each.Allowed.ForLoad);
      Into.LeastChangePct =
          std::max(*Into.LeastChangePct, Each.New.ThresholdPct);
      if (PValue < FamilyAlpha &&
          changePct(*Into.Ratio) > Each.New.ThresholdPct)
        judgeChange(Each);
      size_t New = Each.New.Samples.size();
      size_t Old = Each.Old.Samples.size();
      if (stats::smallestPValue(New, Old) * Pairs.size() >= FamilyAlpha)
        Made.WhyBlind =
            formatv("{0} has {1} and {2} samples, and among {3} a verdict "
                    "needs {4} a side",
                    Each.New.Name, New, Old,
                    counted(Pairs.size(), "comparison", "comparisons"),
                    samplesNeeded(Pairs.size()));
    }
  }

  void warnOfDrift() {
    for (auto [Number, Against] : enumerate(Made.Baselines)) {
      double MostMeasuredPct = 0;
      double MostAssumedPct = 0;
      for (const Pair &Each : Pairs) {
        double Pct = 100 * std::expm1(Each.Allowed.ForDrift);
        double &Most =
            Each.Allowed.IsAssumed ? MostAssumedPct : MostMeasuredPct;
        if (Each.Baseline == Number && Pct > 2 * Each.New.ThresholdPct)
          Most = std::max(Most, Pct);
      }
      if (MostMeasuredPct > 0)
        Made.Warnings.push_back(formatv(
            "the runs of {0} drift so much that a change of up to {1:f0}% is "
            "inconclusive; --against and --exact see smaller ones",
            Against.Name, MostMeasuredPct));
      if (MostAssumedPct > 0)
        Made.Warnings.push_back(formatv(
            "{0} has too few runs to show how the machine drifts, so a change "
            "of up to {1:f0}% is inconclusive; save more runs, or use "
            "--against",
            Against.Name, MostAssumedPct));
    }
  }

  void judgeByCounts() {
    std::set<size_t> Gated;
    SetVector<StringRef> Uncounted;
    SetVector<std::pair<StringRef, size_t>> Unsteady;
    for (const Pair &Each : Pairs) {
      const LoopChanges *Loops = loopsOf(Each);
      if (Loops && Loops->Unsteady)
        Unsteady.insert({Each.New.Benchmark, Loops->Unsteady});
      if (Loops && Loops->Counted) {
        Gated.insert(Each.Baseline);
        Each.Into.Verdict = !Loops->Worse.empty()   ? Verdict::Slower
                            : Loops->Better.empty() ? Verdict::Same
                                                    : Verdict::Faster;
        Each.Into.Causes =
            firstOf(Loops->Worse.empty() ? Loops->Better : Loops->Worse);
      } else if (!Each.Old.Profile.empty() && !(Loops && Loops->Unsteady)) {
        Each.Into.Verdict = Verdict::Failed;
        Each.Into.Causes = {
            "the baseline has a profile, but there are no counts to compare; "
            "build both with `loopreport flags`"};
      } else {
        Uncounted.insert(Each.New.Benchmark);
      }
    }
    for (auto [Name, Count] : Unsteady)
      Made.Warnings.push_back(formatv("{0} has {1} whose counts vary between "
                                      "repeats, which the exact gate skips",
                                      Name, counted(Count, "loop", "loops")));
    if (!Uncounted.empty())
      Made.Warnings.push_back("the exact gate has no counts for " +
                              join(Uncounted, ", "));
    if (Gated.size() < Made.Baselines.size())
      Made.WhyBlind = "--exact needs benchmarks that were built with "
                      "`loopreport flags`, in the baseline too";
  }

  std::vector<Mean> meansOf(ArrayRef<size_t> Rows) const {
    std::vector<Mean> All(Made.Baselines.size());
    for (auto [Number, Each] : enumerate(All)) {
      std::vector<double> Logs;
      for (size_t Index : Rows)
        if (report::Figure Relative = Made.Rows[Index].By[Number].Ratio)
          Logs.push_back(std::log(*Relative));
      if (!Logs.empty())
        Each = {std::exp(stats::mean(Logs)), Logs.size()};
    }
    return All;
  }

  void addMeans() {
    for (auto [Index, Each] : enumerate(Made.Rows)) {
      auto Found = std::ranges::find(Made.Groups, Each.Own.Group, &Group::Name);
      (Found == Made.Groups.end()
           ? Made.Groups.emplace_back(Group{Each.Own.Group, {}, {}})
           : *Found)
          .Rows.push_back(Index);
    }
    for (Group &Each : Made.Groups)
      Each.By = meansOf(Each.Rows);
    Made.Overall = meansOf(to_vector(seq(Made.Rows.size())));
  }

  Assessment &Made;
  std::vector<Pair> Pairs;
  std::map<std::pair<std::string, std::string>, std::optional<LoopChanges>>
      Compared;
};

} // namespace

StringRef gateWord(Verdict Value) {
  return Value == Verdict::Slower   ? "regressed"
         : Value == Verdict::Faster ? "improved"
                                    : stats::name(Value);
}

size_t attentionRank(Verdict Value) {
  using enum Verdict;
  constexpr Verdict Order[] = {Slower,       Failed, Missing, Faster,
                               Inconclusive, Same,   Skipped};
  return find(Order, Value) - Order;
}

Assessment assess(Run Now, std::vector<Baseline> Baselines, bool IsExact) {
  Assessment Made;
  Made.Now = std::move(Now);
  Made.Baselines = std::move(Baselines);
  Made.IsExact = IsExact;
  Assessor(Made).run();
  return Made;
}

} // namespace loopreport::bench
