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
namespace {

/// A first run with a speed-up below this is not put down to noise.
constexpr double HopelessRatio = 0.7;

double shortestSaving(const PairedTimes &Times) {
  return Times.Changed.empty()
             ? 0
             : *min_element(Times.Untouched) - *min_element(Times.Changed);
}

/// Whether two changes cannot be in one build.
bool conflict(const Change &A, const Change &B) {
  return A.Group == B.Group ||
         ((A.isEdit() || B.isEdit()) &&
          any_of(A.Edits, [&](const Replacement &Edit) {
            return any_of(B.Edits, [&](const Replacement &Other) {
              return overlap(Edit, Other);
            });
          }));
}

} // namespace

bool isWinner(const Trial &Confirmed) {
  constexpr double ClearGain = 1.5;
  return Confirmed.Verdict == Verdict::Faster ||
         (Confirmed.What.isRewrite() && Confirmed.OutputMatches == true &&
          Confirmed.Verdict != Verdict::Slower &&
          Confirmed.OfLoop.Ratio >= ClearGain);
}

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
  const Change &Change = trialOf(Single).What;
  if (!Change.Loop || *Change.Loop >= Single.Loops.size() ||
      Single.Loops[*Change.Loop].Changed.empty())
    return nullptr;
  const PairedTimes &Own = Single.Loops[*Change.Loop];
  // A rewrite can move time to code that is in no loop of the nest's lines. The
  // program's time shows that, if it is more than this share of it.
  constexpr double MostUnexplained = 0.2;
  if (Change.isRewrite() && !Single.Program.Changed.empty() &&
      shortestSaving(Own) - shortestSaving(Single.Program) >
          MostUnexplained * *min_element(Single.Program.Untouched) &&
      Single.Program.bestRatio() < LeastGain)
    return nullptr;
  return &Own;
}

const PairedTimes &Ranking::ownTimes(const Candidate &Single) {
  const PairedTimes *Loop = ownLoop(Single);
  return Loop ? *Loop : Single.Program;
}

double Ranking::secondsSaved(const Candidate &Single) {
  const PairedTimes &Times = ownTimes(Single);
  return stats::median(Times.Untouched) - stats::median(Times.Changed);
}

std::pair<bool, ptrdiff_t> Ranking::complexityOf(const CandidateList &Singles) {
  bool IsInexact = false;
  ptrdiff_t Added = 0;
  for (const Candidate *Single : Singles) {
    const Change &Change = trialOf(*Single).What;
    IsInexact |= !Change.isExact();
    for (const Replacement &Edit : Change.Edits)
      Added += std::ssize(Edit.Text) - static_cast<ptrdiff_t>(Edit.Length);
  }
  return {IsInexact, Added};
}

std::optional<size_t> Ranking::commonNest(const CandidateList &Singles) {
  for (const Candidate *Single : Singles) {
    const Change &Change = trialOf(*Single).What;
    // A build has no time for a nest that its edit reaches out of.
    if (Change.isRewrite() && ownLoop(*Single) &&
        all_of(Singles, [&](const Candidate *Other) {
          return *Change.Loop < Other->Loops.size() &&
                 !Other->Loops[*Change.Loop].Changed.empty();
        }))
      return Change.Loop;
  }
  return std::nullopt;
}

bool Ranking::outweighs(Candidate *Single, const CandidateList &Rivals) {
  CandidateList Simple = {Single};
  CandidateList Complex = Rivals;
  if (complexityOf(Complex) < complexityOf(Simple))
    std::swap(Simple, Complex);
  // How much faster Complex is than Simple. Shares do not drift between stages.
  auto LeadBy = [&](function_ref<double(const Candidate &)> ShareLeft) {
    double Left[] = {1, 1};
    for (auto [Side, Share] : zip(std::array{&Simple, &Complex}, Left))
      for (const Candidate *Member : *Side)
        Share -= 1 - ShareLeft(*Member);
    return Left[1] > 0 ? Left[0] / Left[1] : INFINITY;
  };
  double OnProgram = LeadBy(
      [](const Candidate &Member) { return 1 / Member.Program.bestRatio(); });
  double OnNest = OnProgram;
  CandidateList All = Rivals;
  All.push_back(Single);
  if (std::optional<size_t> Nest = commonNest(All))
    OnNest = LeadBy([&](const Candidate &Member) {
      return stats::median(Member.Loops[*Nest].Changed) /
             stats::median(Member.Loops[*Nest].Untouched);
    });
  // A fast nest's time rests on few samples.
  bool ComplexWins = OnNest >= LeastGainOfLonger && OnProgram >= LeastGain;
  return ComplexWins == is_contained(Complex, Single);
}

CandidateList Ranking::withoutOutweighed(CandidateList Winners) {
  sort(Winners, [&](const Candidate *A, const Candidate *B) {
    return secondsSaved(*A) > secondsSaved(*B);
  });
  auto Competes = [&](const Candidate *Single, const CandidateList &Others) {
    const Change &Own = trialOf(*Single).What;
    return any_of(Others, [&](const Candidate *Candidate) {
      const Change &Other = trialOf(*Candidate).What;
      return Own.Loop && Other.Loop && (Own.isEdit() || Other.isEdit()) &&
             conflict(Own, Other);
    });
  };
  CandidateList Kept;
  for (auto [Place, Single] : enumerate(Winners)) {
    if (Competes(Single, Kept))
      continue;
    CandidateList Rivals;
    for (Candidate *Other : drop_begin(Winners, Place + 1))
      if (Competes(Other, {Single}) && !Competes(Other, Rivals) &&
          !Competes(Other, Kept))
        Rivals.push_back(Other);
    if (Rivals.empty() || outweighs(Single, Rivals))
      Kept.push_back(Single);
  }
  return Kept;
}

bool Ranking::isHopeless(const Candidate &Single, const CandidateList &Rivals) {
  constexpr double HopelessLead = 2;
  double Score = scoreOf(Single);
  return (Score < HopelessRatio && Single.Program.bestRatio() < LeastGain) ||
         (trialOf(Single).What.isRewrite() &&
          any_of(Rivals, [&](const Candidate *Rival) {
            return Rival->isCorrect() &&
                   trialOf(*Rival).What.Group == trialOf(Single).What.Group &&
                   !ownLoop(*Rival) == !ownLoop(Single) &&
                   scoreOf(*Rival) > HopelessLead * Score &&
                   // A fast nest's time rests on few samples.
                   Rival->Program.bestRatio() >
                       LeastGain * Single.Program.bestRatio();
          }));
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
  if (Trial.Runs == 1) {
    // One run gives no interval, so the ratio is only in the note.
    bool IsSlower = scoreOf(Single) < HopelessRatio;
    Trial.Verdict = IsSlower ? Verdict::Slower : Verdict::Skipped;
    Trial.Note = formatv(
        "dropped after one run at {0:F2}x{1}", ownTimes(Single).bestRatio(),
        IsSlower ? ""
                 : ", under half the speed of another rewrite of the nest");
  }
  if (!Single.Rejected)
    return;
  if (Single.Rejected->Verdict == Verdict::Slower)
    Trial.OutputMatches.reset();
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
  for (auto &[Group, Leader] : Best) {
    if (!Leader || !trialOf(*Leader).What.isRewrite())
      continue;
    // The simpler rewrite must be promising itself.
    double Bar = std::max(scoreOf(*Leader) / LeastGainOfLonger, 1.0);
    for (Candidate *Single : Screened)
      if (trialOf(*Single).What.Group == Group && Single->isCorrect() &&
          scoreOf(*Single) > Bar &&
          complexityOf({Single}) < complexityOf({Leader}))
        Leader = Single;
  }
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
  CandidateList BySaving = withoutOutweighed(Winners);
  std::vector<std::vector<size_t>> All = {
      (*std::ranges::max_element(BySaving, {}, GainOf))->Trials};
  std::vector<size_t> Set;
  auto Extend = [&](const CandidateList &From,
                    function_ref<bool(const Trial &)> Takes) {
    for (const Candidate *Candidate : From)
      if (Takes(trialOf(*Candidate)) && none_of(Set, [&](size_t Index) {
            return conflict(Result.Trials[Index].What,
                            trialOf(*Candidate).What);
          }))
        Set.push_back(Candidate->Trials.front());
    sort(Set);
    if (!Set.empty() && !is_contained(All, Set))
      All.push_back(Set);
  };
  auto IsHelper = [](const Trial &Trial) {
    return Trial.What.Group == diagnose::TargetGroup ||
           (Trial.What.Group == LevelGroup && Trial.What.text() == "-O3");
  };
  auto KeepsCompiler = [](const Trial &Trial) {
    return Trial.What.Compiler.empty();
  };
  // What flags did to the old code says little about the edited code.
  if (any_of(BySaving, [&](const Candidate *Single) {
        return trialOf(*Single).What.isEdit();
      })) {
    Extend(BySaving,
           [](const Trial &Trial) { return !Trial.What.Edits.empty(); });
    Extend(Leaders, IsHelper);
    Extend(BySaving, KeepsCompiler);
    return All;
  }
  Extend(BySaving, KeepsCompiler);
  if (!Set.empty())
    Extend(Leaders, [&](const Trial &Trial) {
      return coarse(Trial.Verdict) == Verdict::Same && IsHelper(Trial);
    });
  return All;
}

bool Ranking::beats(const Candidate &Larger, const Candidate &Smaller) const {
  Speedup Lead =
      PairedTimes{Smaller.Program.Changed, Larger.Program.Changed}.speedup(
          0.05, LeastGain);
  bool HasEdit = any_of(Smaller.Trials, [&](size_t Index) {
    return Result.Trials[Index].What.isEdit();
  });
  return all_of(Larger.Trials,
                [&](size_t Index) {
                  const Trial &Trial = Result.Trials[Index];
                  return isWinner(Trial) &&
                         (!HasEdit || !Trial.What.Edits.empty());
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
  for (auto [Number, Times] : enumerate(Chosen.Loops))
    if (!Result.Loops[Number].isNest() ||
        any_of(Chosen.Trials, [&](size_t Index) {
          return Result.Trials[Index].What.Loop == Number;
        }))
      Best.Loops[Number] = Times.speedup();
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
