//===- Ranking.cpp - From measured times to verdicts and advice -----------===//

#include "tools/tune/Ranking.h"

#include "tools/diagnose/Fixes.h"
#include "tools/stats/Spread.h"
#include "tools/support/Strings.h"
#include "tools/tune/Plan.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace loopreport::tune {

Words Ranking::flagsOf(ArrayRef<size_t> Trials) const {
  Words All;
  for (size_t Index : Trials) {
    const Words &Flags = Result.Trials[Index].What.Flags;
    // Other options, such as `-mllvm -x` and `-D X`, may have a second word.
    bool OneWordEach = all_of(Flags, [](StringRef Flag) {
      return startsAsOneOf(Flag, "-O -f -march= -mcpu= -mprefer-vector-width=");
    });
    for (const std::string &Flag : Flags)
      if (Trials.size() == 1 || !OneWordEach || !is_contained(All, Flag))
        All.push_back(Flag);
  }
  if (is_contained(All, "-O3"))
    erase(All, "-O2");
  return All;
}

Trial &Ranking::trialOf(const Candidate &Single) {
  return Result.Trials[Single.Trials.front()];
}

const PairedTimes *Ranking::ownLoop(const Candidate &Single) {
  std::optional<size_t> Loop = trialOf(Single).What.Loop;
  return Loop && *Loop < Single.Loops.size() &&
                 !Single.Loops[*Loop].Changed.empty()
             ? &Single.Loops[*Loop]
             : nullptr;
}

double Ranking::scoreOf(const Candidate &Single) {
  const PairedTimes *Loop = ownLoop(Single);
  return Loop ? Loop->bestRatio() / LeastLoopGain
              : Single.Program.bestRatio() / LeastGain;
}

Verdict Ranking::verdictOf(const Candidate &Single, double Alpha) {
  Speedup Program = Single.Program.speedup(Alpha, LeastGain);
  const PairedTimes *Times = ownLoop(Single);
  Speedup Loop = Times ? Times->speedup(Alpha, LeastLoopGain) : Speedup();
  return Loop.showsChange() && Program.Verdict != Verdict::Slower
             ? Loop.Verdict
             : Program.Verdict;
}

void Ranking::judge(const Candidate &Single, double Alpha) {
  Trial &Trial = trialOf(Single);
  Trial.Verdict = verdictOf(Single, Alpha);
  Trial.Note.clear();
  Trial.Program = Single.Program.speedup(Alpha, LeastGain);
  Trial.OfLoop = ownLoop(Single)
                     ? ownLoop(Single)->speedup(Alpha, LeastLoopGain)
                     : Speedup();
  Trial.Runs = Single.Program.Changed.size();
  Trial.OutputMatches = Single.isCorrect();
  if (!Single.Rejected)
    return;
  Trial.Verdict = Single.Rejected->Verdict;
  Trial.Note = Single.Rejected->Reason;
  if (Figure Relative = Single.Rejected->RelativeDifference; Relative > 0.0)
    Trial.Note += formatv("; only numbers differ, by a relative {0} at most",
                          llvm::format("%.2g", *Relative));
}

CandidateList Ranking::bestOfGroups(const CandidateList &Screened) {
  MapVector<StringRef, Candidate *> Best;
  // Each assumption that the user must check costs 2% of the score.
  auto Worth = [&](const Candidate *Candidate) {
    return scoreOf(*Candidate) - 0.02 * trialOf(*Candidate).What.Assumes.size();
  };
  for (Candidate *Single : Screened)
    if (Candidate *&Known = Best[trialOf(*Single).What.Group];
        Single->isCorrect() && (!Known || Worth(Single) > Worth(Known)))
      Known = Single;
  CandidateList All;
  copy_if(make_second_range(Best), std::back_inserter(All),
          [](const Candidate *Candidate) { return Candidate; });
  return All;
}

std::vector<std::vector<size_t>>
Ranking::combinations(const CandidateList &Winners,
                      const CandidateList &Leaders) {
  auto GainOf = [&](const Candidate *Candidate) {
    return *trialOf(*Candidate).Program.Ratio;
  };
  std::vector<std::vector<size_t>> All = {
      (*std::ranges::max_element(Winners, {}, GainOf))->Trials};
  std::vector<size_t> Set;
  auto Extend = [&](const CandidateList &From,
                    function_ref<bool(const Trial &)> Takes) {
    for (const Candidate *Candidate : From)
      if (Takes(trialOf(*Candidate)) &&
          !is_contained(Set, Candidate->Trials.front()))
        Set.push_back(Candidate->Trials.front());
    if (!Set.empty() && !is_contained(All, Set))
      All.push_back(Set);
  };
  Extend(Winners,
         [](const Trial &Trial) { return Trial.What.Compiler.empty(); });
  if (!Set.empty())
    Extend(Leaders, [](const Trial &Trial) {
      return coarse(Trial.Verdict) == Verdict::Same &&
             (Trial.What.Group == diagnose::TargetGroup ||
              (Trial.What.Group == LevelGroup && Trial.What.text() == "-O3"));
    });
  return All;
}

bool Ranking::beats(const Candidate &Larger, const Candidate &Smaller) const {
  Speedup Lead =
      PairedTimes{Smaller.Program.Changed, Larger.Program.Changed}.speedup(
          0.05, LeastGain);
  return all_of(Larger.Trials,
                [&](size_t Index) {
                  return Result.Trials[Index].Verdict == Verdict::Faster;
                })
             ? Lead.Ratio > 1
             : Lead.Verdict == Verdict::Faster;
}

void Ranking::recommend(const CandidateList &Finalists) {
  const Candidate *Leader = Finalists.front();
  for (const Candidate *Finalist : drop_begin(Finalists))
    if (beats(*Finalist, *Leader))
      Leader = Finalist;
  const Candidate &Chosen = *Leader;
  // The wall times that give the interval also made the choice, which favours a
  // lucky finalist. With Bonferroni's correction the intervals of all finalists
  // hold together, so the chosen one's does. The loops' times are of other
  // runs.
  double Alpha = 0.05 / Finalists.size();
  Recommendation Best = {Result.Trials[Chosen.Trials.front()].What.Compiler,
                         flagsOf(Chosen.Trials),
                         Chosen.Program.speedup(Alpha),
                         {},
                         stats::median(Chosen.Program.Untouched),
                         stats::median(Chosen.Program.Changed),
                         Chosen.Program.Changed.size()};
  Best.Loops.resize(Result.Loops.size());
  for (auto [Gained, Times] : zip(Best.Loops, Chosen.Loops))
    Gained = Times.speedup();
  bool LoopGains = any_of(Chosen.Trials, [&](size_t Index) {
    std::optional<size_t> Loop = Result.Trials[Index].What.Loop;
    return Loop && Best.Loops[*Loop].Verdict == Verdict::Faster;
  });
  if (Best.Program.Verdict != Verdict::Faster &&
      !(LoopGains && Best.Program.Ratio > 1)) {
    Result.Warnings.emplace_back(
        "the winners' gain did not show in the last runs, so none is "
        "recommended; a larger --budget may settle it");
    return;
  }
  for (size_t Index : Chosen.Trials)
    Result.Trials[Index].Recommended = true;
  Result.Best = std::move(Best);
}

} // namespace loopreport::tune
