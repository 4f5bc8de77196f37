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

/// Like Judgement::Ratio, but of the best sample of each run, which a brief
/// disturbance does not affect.
double relativeAtBest(const Pair &Results) {
  std::array<double, 3> New = Results.New.extent();
  std::array<double, 3> Old = Results.Old.extent();
  return Results.New.Better == Direction::Higher ? New.back() / Old.back()
                                                 : Old.front() / New.front();
}

std::string describe(const Machine &Machine) {
  return formatv("{0} ({1}, {2})", Machine.Host, Machine.Cpu,
                 counted(Machine.Cpus, "CPU", "CPUs"));
}

class Assessor {
public:
  Assessor(Assessment &Outcome) : Outcome(Outcome) {}

  void run() {
    addRows();
    for (Row &Row : Outcome.Rows) {
      Row.By.resize(Outcome.Baselines.size());
      for (size_t Number : seq(Row.By.size()))
        match(Row, Number);
    }
    if (Outcome.IsExact)
      judgeByCounts();
    else
      judgeBySamples();
    warnOfDrift();
    addMeans();
    for (auto [Baseline, Mean] : zip(Outcome.Baselines, Outcome.Overall)) {
      if (const Machine *Other = otherMachineIn(Baseline))
        Outcome.Warnings.push_back(
            "baseline " + Baseline.Name + " is from a different machine: " +
            describe(*Other) + ", and this is " + describe(Outcome.Now.On));
      if (Mean.Matched == 0)
        Outcome.WhyBlind =
            "no benchmark has results both here and in " + Baseline.Name;
    }
  }

private:
  /// A machine other than this one that measured some of the baseline's latest
  /// results, or null.
  const Machine *otherMachineIn(const Baseline &Baseline) const {
    if (Baseline.Latest.On != Outcome.Now.On)
      return &Baseline.Latest.On;
    for (const Result &Own : Baseline.Latest.Results)
      for (const Run &Run : reverse(Baseline.History))
        if (const Result *Saved = Run.find(Own.Name);
            Saved && Saved->measured()) {
          if (Run.On != Outcome.Now.On)
            return &Run.On;
          break;
        }
    return nullptr;
  }

  void addRows() {
    StringSet<> Names;
    // A benchmark that failed may have hidden any of its results.
    Words Excused = Outcome.Now.Skipped;
    for (Result &Result : std::exchange(Outcome.Now.Results, {})) {
      Names.insert(Result.Name);
      Row &Added = Outcome.Rows.emplace_back();
      if (Result.failed())
        Excused.push_back(Result.Benchmark);
      if (Result.measured())
        Added.Median = stats::median(Result.Samples);
      Added.ErrorPct = medianErrorPct(Result.Samples);
      Added.Own = std::move(Result);
    }
    for (const Baseline &Baseline : Outcome.Baselines)
      for (const Result &Old : Baseline.Latest.Results)
        if (!is_contained(Excused, Old.Benchmark) && Old.measured() &&
            Names.insert(Old.Name).second) {
          Row &Added = Outcome.Rows.emplace_back();
          Added.IsGone = true;
          Added.Own = Old;
          Added.Own.Samples.clear();
          Added.Own.Usage.reset();
          Added.Own.Output = Added.Own.Profile = "";
        }
  }

  void match(Row &Own, size_t Number) {
    const Baseline &Baseline = Outcome.Baselines[Number];
    Judgement &Judgement = Own.By[Number];
    Judgement.Verdict = Verdict::Missing;
    const Result *Old = Baseline.Latest.find(Own.Own.Name);
    bool HasOld = Old && Old->measured();
    if (HasOld && Old->isBaselineFor(Own.Own))
      Judgement.Median = stats::median(Old->Samples);
    if (Own.failed()) {
      Judgement.Verdict = Verdict::Failed;
    } else if (Own.Own.SkipMessage) {
      Judgement.Verdict = HasOld ? Verdict::Missing : Verdict::Skipped;
      if (HasOld && !Own.Own.SkipMessage->empty())
        Judgement.Causes = {"it says '" + *Own.Own.SkipMessage + "'"};
    } else if (!HasOld) {
      Judgement.IsNew = true;
      if (Old && Old->failed())
        Outcome.Warnings.push_back(Old->Name + " failed in " + Baseline.Name +
                                   ", so it has no verdict: " + Old->Problem);
    } else if (!Judgement.Median) {
      Judgement.Causes = {
          "its unit or direction is not the baseline's, which has " +
          (Old->Unit.empty() ? "no unit" : Old->Unit) +
          (Old->Better == Direction::Unknown
               ? ""
               : " with " + name(Old->Better).str() + " better")};
    } else if (!Own.IsGone) {
      Judgement.Verdict = Verdict::Same;
      Judgement.Ratio = Own.Own.Better == Direction::Higher
                            ? *Own.Median / *Judgement.Median
                            : *Judgement.Median / *Own.Median;
      Pairs.push_back({Own.Own, *Old, Judgement, Number});
    }
  }

  /// Null unless both have a profile that can be read.
  const LoopChanges *loopsOf(const Pair &Pair) {
    if (Pair.Old.Profile.empty() || Pair.New.Profile.empty())
      return nullptr;
    auto [Entry, New] =
        Compared.try_emplace({Pair.Old.Profile, Pair.New.Profile});
    if (New)
      if (Error Failure = compareLoops(Pair.Old.Profile, Pair.New.Profile)
                              .moveInto(Entry->second))
        Outcome.Warnings.push_back("cannot compare the loops of " +
                                   Pair.New.Benchmark + ": " +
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
    const std::string &Name = Outcome.Baselines[Results.Baseline].Name;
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
    Judgement &Judgement = Results.Into;
    if (!isBeyondLimit(Results) && !countsAgree(Results)) {
      Judgement.Verdict = Verdict::Inconclusive;
      Judgement.Causes = {whyInconclusive(Results)};
      return;
    }
    Judgement.Verdict =
        Judgement.Ratio > 1.0 ? Verdict::Faster : Verdict::Slower;
    const LoopChanges *Loops =
        Judgement.Verdict == Verdict::Slower ? loopsOf(Results) : nullptr;
    if (!Loops)
      return;
    Judgement.Causes =
        firstOf(Loops->Slower.empty() ? Loops->Worse : Loops->Slower);
    if (Judgement.Causes.empty())
      Judgement.Causes = firstOf(Loops->Unsure);
    if (Judgement.Causes.empty() && Loops->Counted && !Loops->Unsteady)
      Judgement.Causes = {"no loop does more work or has lost its vector code"};
  }

  void judgeBySamples() {
    std::vector<double> PValues;
    PValues.reserve(Pairs.size());
    for (const Pair &Pair : Pairs)
      PValues.push_back(stats::mannWhitney(Pair.New.Samples, Pair.Old.Samples));
    std::vector<StringMap<Drift>> Drifts;
    transform(Outcome.Baselines, std::back_inserter(Drifts), driftOf);
    for (auto [Pair, PValue] : zip(Pairs, stats::holm(PValues))) {
      // Nothing comes between two builds that run interleaved.
      if (!Outcome.Baselines[Pair.Baseline].History.empty())
        Pair.Allowed = allowanceFor(Pair.New, Pair.Old,
                                    Drifts[Pair.Baseline].lookup(Pair.New.Name),
                                    Pairs.size());
      Judgement &Judgement = Pair.Into;
      Judgement.PValue = PValue;
      Judgement.LeastChangePct = std::max(
          100 * std::expm1(Pair.Allowed.ForDrift + Pair.Allowed.ForLoad),
          Pair.New.ThresholdPct);
      if (PValue < FamilyAlpha &&
          changePct(*Judgement.Ratio) > Pair.New.ThresholdPct)
        judgeChange(Pair);
      size_t New = Pair.New.Samples.size();
      size_t Old = Pair.Old.Samples.size();
      if (stats::smallestPValue(New, Old) * Pairs.size() >= FamilyAlpha)
        Outcome.WhyBlind =
            formatv("{0} has {1} and {2} samples, and among {3} a verdict "
                    "needs {4} a side",
                    Pair.New.Name, New, Old,
                    counted(Pairs.size(), "comparison", "comparisons"),
                    samplesNeeded(Pairs.size()));
    }
  }

  void warnOfDrift() {
    for (auto [Number, Against] : enumerate(Outcome.Baselines)) {
      double MostMeasuredPct = 0;
      double MostAssumedPct = 0;
      for (const Pair &Pair : Pairs) {
        double Pct = 100 * std::expm1(Pair.Allowed.ForDrift);
        double &Most =
            Pair.Allowed.IsAssumed ? MostAssumedPct : MostMeasuredPct;
        if (Pair.Baseline == Number && Pct > 2 * Pair.New.ThresholdPct)
          Most = std::max(Most, Pct);
      }
      if (MostMeasuredPct > 0)
        Outcome.Warnings.push_back(formatv(
            "the runs of {0} drift so much that a change of up to {1:f0}% is "
            "inconclusive; --against and --exact see smaller ones",
            Against.Name, MostMeasuredPct));
      if (MostAssumedPct > 0)
        Outcome.Warnings.push_back(formatv(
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
    for (const Pair &Pair : Pairs) {
      const LoopChanges *Loops = loopsOf(Pair);
      if (Loops && Loops->Unsteady)
        Unsteady.insert({Pair.New.Benchmark, Loops->Unsteady});
      if (Loops && Loops->Counted) {
        Gated.insert(Pair.Baseline);
        Pair.Into.Verdict = !Loops->Worse.empty()   ? Verdict::Slower
                            : Loops->Better.empty() ? Verdict::Same
                                                    : Verdict::Faster;
        Pair.Into.Causes =
            firstOf(Loops->Worse.empty() ? Loops->Better : Loops->Worse);
      } else if (!Pair.Old.Profile.empty() && !(Loops && Loops->Unsteady)) {
        Pair.Into.Verdict = Verdict::Failed;
        Pair.Into.Causes = {
            "the baseline has a profile, but there are no counts to compare; "
            "build both with `loopreport flags`"};
      } else {
        Uncounted.insert(Pair.New.Benchmark);
      }
    }
    for (auto [Name, Count] : Unsteady)
      Outcome.Warnings.push_back(
          formatv("{0} has {1} whose counts vary between "
                  "repeats, which the exact gate skips",
                  Name, counted(Count, "loop", "loops")));
    if (!Uncounted.empty())
      Outcome.Warnings.push_back("the exact gate has no counts for " +
                                 join(Uncounted, ", "));
    if (Gated.size() < Outcome.Baselines.size())
      Outcome.WhyBlind = "--exact needs benchmarks that were built with "
                         "`loopreport flags`, in the baseline too";
  }

  std::vector<Mean> meansOf(ArrayRef<size_t> Rows) const {
    std::vector<Mean> All(Outcome.Baselines.size());
    for (auto [Number, Mean] : enumerate(All)) {
      std::vector<double> Logs;
      for (size_t Index : Rows)
        if (report::Figure Relative = Outcome.Rows[Index].By[Number].Ratio)
          Logs.push_back(std::log(*Relative));
      if (!Logs.empty())
        Mean = {std::exp(stats::mean(Logs)), Logs.size()};
    }
    return All;
  }

  void addMeans() {
    for (auto [Index, Row] : enumerate(Outcome.Rows)) {
      auto Found =
          std::ranges::find(Outcome.Groups, Row.Own.Group, &Group::Name);
      (Found == Outcome.Groups.end()
           ? Outcome.Groups.emplace_back(Group{Row.Own.Group, {}, {}})
           : *Found)
          .Rows.push_back(Index);
    }
    for (Group &Group : Outcome.Groups)
      Group.By = meansOf(Group.Rows);
    Outcome.Overall = meansOf(to_vector(seq(Outcome.Rows.size())));
  }

  Assessment &Outcome;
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
  Assessment Assessment;
  Assessment.Now = std::move(Now);
  Assessment.Baselines = std::move(Baselines);
  Assessment.IsExact = IsExact;
  Assessor(Assessment).run();
  return Assessment;
}

} // namespace loopreport::bench
