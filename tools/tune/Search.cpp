//===- Search.cpp - From a build command to measured advice ---------------===//

#include "tools/tune/Search.h"

#include "tools/support/Strings.h"
#include "tools/tune/Plan.h"
#include "tools/tune/Ranking.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <deque>

using namespace llvm;

namespace loopreport::tune {
namespace {

/// The probability that noise alone makes any trial of a stage a winner.
constexpr double FamilyAlpha = 0.05;
/// A trial whose numbers differ by at most this part is rejected, but timed.
constexpr double MostRounding = 0.05;

/// The shares of the budget by which the stages end, and their rounds.
constexpr double ScreenShare = 0.55;
constexpr double ConfirmShare = 0.75;
constexpr double LoopsShare = 0.84;
constexpr size_t LeastScreenRounds = 2;
constexpr size_t MostScreenRounds = 5;
constexpr size_t LeastRounds = 3;
constexpr size_t MostRounds = 20;
/// After this many rounds, a stage ends if its verdicts are settled.
constexpr size_t EnoughRounds = 8;

class Search {
public:
  Search(const Request &Asked, Context &Ctx) : Asked(Asked), Ctx(Ctx) {
    Result.Build = Asked.Build;
    Result.Command = Asked.Command;
  }

  Expected<TuneResult> run() {
    if (Error Failure = Exp.run([&]() -> Error {
          plan();
          for (auto Stage :
               {&Search::screen, &Search::confirm, &Search::combine})
            if (Error Failure = (this->*Stage)())
              return Failure;
          return Error::success();
        }))
      return Failure;
    conclude();
    return std::move(Result);
  }

private:
  /// The time until that share of the budget is spent. The set-up and the last
  /// build are not part of what is shared.
  double secondsUntil(double Share) const {
    return SetUpSeconds +
           Share *
               (Asked.BudgetSeconds - SetUpSeconds - Exp.builder().seconds()) -
           Time.seconds();
  }
  bool hasTimeForRound(const CandidateList &Live, double Share) const {
    return Exp.secondsFor(Live.size()) <= secondsUntil(Share);
  }
  void show(const Twine &Doing) {
    Ctx.Screen.show(formatv("{0} ({1:F0} of at most {2:F0} s)", Doing.str(),
                            Time.seconds(), Asked.BudgetSeconds),
                    std::nullopt);
  }

  void plan() {
    const Baseline &Untouched = Exp.baseline();
    Result.Checked = Untouched.Checked;
    if (!Untouched.Nondeterministic.empty() && Asked.Check.empty())
      Result.Warnings.push_back(
          "these files differ from run to run, and are not compared: " +
          join(Untouched.Nondeterministic, ", "));
    pipeline::RunPointer Profile = Exp.profile();
    Plan Plan =
        makePlan(Profile->Diagnosed.get(),
                 {Exp.builder().products(), Exp.builder().recorded().str(),
                  Untouched.hasPlugin()},
                 Asked);
    Result.Loops = std::move(Plan.Loops);
    for (Change &Change : Plan.Changes)
      Result.Trials.push_back(
          {.What = std::move(Change), .Note = OutOfTime.str()});
    if (Result.Loops.empty() && Asked.MostLoops)
      Result.Warnings.emplace_back(
          "no hot loop was seen in what the build makes, so only flags are "
          "tried; a longer run may show some");
    else if (!Untouched.hasPlugin() && Asked.MostLoops)
      Result.Warnings.push_back("only flags are tried, and no pragmas: " +
                                Untouched.WhyNoPlugin);
    Exp.Loops = Result.Loops;
    SetUpSeconds = Time.seconds();
  }

  /// Builds the changes of those trials together.
  Expected<Candidate *> buildCandidate(std::vector<size_t> Trials) {
    StringRef Compiler = Result.Trials[Trials.front()].What.Compiler;
    Words Flags = Ranks.flagsOf(Trials);
    bool HasHint = false;
    for (size_t Index : Trials)
      if (const Change &Change = Result.Trials[Index].What; Change.Loop) {
        const HotLoop &Loop = Result.Loops[*Change.Loop];
        append_range(Flags, optionsFor(facts::HintRequest, Loop.Id,
                                       Loop.Where.File, Change.Hint));
        HasHint = true;
      }
    Expected<Variant> Built = Exp.build(Compiler, Flags);
    if (!Built)
      return Built.takeError();
    Built->TimesLoops = HasHint;
    return &Candidates.emplace_back(Candidate{*Built, std::move(Trials)});
  }

  /// Builds trials while there is time left to run them.
  CandidateList buildTrials() {
    CandidateList Built;
    std::map<uint64_t, const Trial *> ByCode = {
        {Exp.baseline().Products.Code, nullptr}};
    for (auto [Index, Trial] : enumerate(Result.Trials)) {
      double Needed =
          Exp.builder().seconds() +
          (LeastScreenRounds + 0.5) * Exp.secondsFor(Built.size() + 1);
      if (launch::Pool::interruption() ||
          (!Built.empty() && Needed > secondsUntil(ScreenShare)))
        break;
      show(formatv("building trial {0} of {1}", Index + 1,
                   Result.Trials.size()));
      Expected<Candidate *> Candidate = buildCandidate({Index});
      Trial.Verdict = Candidate ? Verdict::Inconclusive : Verdict::Failed;
      if (!Candidate) {
        Trial.Note = toString(Candidate.takeError());
        continue;
      }
      auto [Known, IsNew] =
          ByCode.try_emplace((*Candidate)->Products.Code, &Trial);
      if (IsNew) {
        Built.push_back(*Candidate);
      } else if (Known->second) {
        Trial.Verdict = Verdict::Skipped;
        Trial.Note =
            "it gives the same code as `" + Known->second->What.text() + "`";
      } else {
        Trial.Note = "it does not change the code";
        Trial.Verdict = Verdict::Same;
        Trial.Program = Speedup::identity();
        Trial.OutputMatches = true;
      }
    }
    return Built;
  }

  /// Whether a candidate gets another round of screening.
  bool survives(const Candidate &Single, size_t RoundsDone) {
    // The bar rises as the shortest times settle.
    double Bar = RoundsDone < LeastScreenRounds
                     ? 0
                     : 1 - (0.2 / (RoundsDone * RoundsDone));
    bool DiffersByRounding =
        Single.Rejected &&
        Single.Rejected->RelativeDifference.value_or(INFINITY) <= MostRounding;
    return Ranks.scoreOf(Single) >= Bar &&
           (Single.isCorrect() ||
            (DiffersByRounding && RoundsDone < LeastRounds));
  }

  Error screen() {
    Screened = buildTrials();
    CandidateList Live = Screened;
    if (Error Failure = Exp.measure([&](size_t RoundsDone) -> RoundPlan {
          erase_if(Live, [&](const Candidate *Single) {
            return !survives(*Single, RoundsDone);
          });
          if (RoundsDone == MostScreenRounds ||
              (RoundsDone >= LeastScreenRounds &&
               !hasTimeForRound(Live, ScreenShare)))
            return {};
          return {{Live.begin(), Live.end()},
                  "trying " + counted(Live.size(), "change", "changes")};
        }))
      return Failure;
    for (const Candidate *Single : Screened)
      Ranks.judge(*Single, FamilyAlpha / Screened.size());
    return Error::success();
  }

  /// Discards the candidates' earlier times, and measures them until all are
  /// Settled or that share of the budget is spent.
  Error remeasure(CandidateList Live, double Share, StringRef Activity,
                  function_ref<bool(const Candidate &)> Settled) {
    for (Candidate *Subject : Live) {
      Subject->Program = {};
      if (Exp.Sampled)
        Subject->Loops.clear();
    }
    return Exp.measure([&](size_t RoundsDone) -> RoundPlan {
      erase_if(Live,
               [](const Candidate *Subject) { return !Subject->isCorrect(); });
      if (RoundsDone == MostRounds ||
          (RoundsDone >= EnoughRounds &&
           all_of(make_pointee_range(Live), Settled)) ||
          (RoundsDone >= LeastRounds && !hasTimeForRound(Live, Share)))
        return {};
      return {{Live.begin(), Live.end()}, Activity.str()};
    });
  }

  Error confirm() {
    Leaders = Ranks.bestOfGroups(Screened);
    copy_if(Leaders, std::back_inserter(Winners),
            [&](const Candidate *Candidate) {
              return Ranks.scoreOf(*Candidate) >= 1;
            });
    double Alpha = FamilyAlpha / std::max<size_t>(Winners.size(), 1);
    // Testing after every round multiplies the false wins, so an early stop
    // needs a level that is MostRounds times smaller.
    auto Settled = [&](const Candidate &Candidate) {
      const PairedTimes *Loop = Ranks.ownLoop(Candidate);
      Speedup Own = (Loop ? *Loop : Candidate.Program).speedup();
      return coarse(Ranks.verdictOf(Candidate, Alpha / MostRounds)) !=
                 Verdict::Same ||
             Own.bounds().High < (Loop ? LeastLoopGain : LeastGain);
    };
    if (Error Failure = remeasure(Winners, ConfirmShare,
                                  "measuring the best again", Settled))
      return Failure;
    for (const Candidate *Candidate : Winners)
      Ranks.judge(*Candidate, Alpha);
    erase_if(Winners, [&](const Candidate *Candidate) {
      return Ranks.trialOf(*Candidate).Verdict != Verdict::Faster;
    });
    return Error::success();
  }

  Error combine() {
    if (Winners.empty())
      return Error::success();
    CandidateList Finalists;
    for (std::vector<size_t> &Set : Ranks.combinations(Winners, Leaders)) {
      show("building the winners together");
      auto Single = find_if(Winners, [&](const Candidate *Candidate) {
        return Candidate->Trials == Set;
      });
      Expected<Candidate *> Candidate =
          Single != Winners.end() ? *Single : buildCandidate(std::move(Set));
      if (!Candidate) {
        Result.Warnings.push_back("with several winners at once, " +
                                  toString(Candidate.takeError()));
        continue;
      }
      (*Candidate)->TimesLoops = true;
      Finalists.push_back(*Candidate);
    }
    auto IsTight = [](const Candidate &Candidate) {
      auto [Low, High] = Candidate.Program.speedup().bounds();
      return High < LeastGain * Low;
    };
    if (!Result.Loops.empty())
      if (Error Failure =
              remeasure(Finalists, LoopsShare, "timing the winners' loops",
                        [](const Candidate &) { return true; }))
        return Failure;
    Exp.Sampled = false;
    if (Error Failure =
            remeasure(Finalists, 1, "measuring the winners together", IsTight))
      return Failure;

    CandidateList Correct;
    for (Candidate *Finalist : Finalists) {
      if (Finalist->isCorrect())
        Correct.push_back(Finalist);
      else if (Finalist->Trials.size() == 1)
        Ranks.judge(*Finalist, FamilyAlpha);
      else
        Result.Warnings.push_back(
            "with several winners at once, " +
            std::string(Finalist->hasFailed() ? "" : "the result differs: ") +
            Finalist->Rejected->Reason);
    }
    if (!Correct.empty())
      Ranks.recommend(Correct);
    return Error::success();
  }

  void conclude() {
    if (size_t Left = count_if(Result.Trials, [](const Trial &Trial) {
          return Trial.Note == OutOfTime;
        }))
      Result.Warnings.push_back("the budget left no time for " +
                                counted(Left, "trial", "trials") +
                                "; raise --budget");
    if (Time.seconds() > 1.1 * Asked.BudgetSeconds)
      Result.Warnings.push_back(formatv(
          "it took {0:F0} s, since the budget is less than one trial needs",
          Time.seconds()));
    std::ranges::sort(Result.Trials, {}, [](const Trial &Trial) {
      return std::tuple(!Trial.Recommended, coarse(Trial.Verdict),
                        -Trial.Program.Ratio.value_or(0), Trial.What.Loop,
                        Trial.What.text());
    });
  }

  static constexpr StringLiteral OutOfTime = "the budget ran out";

  const Request &Asked;
  Context &Ctx;
  launch::Stopwatch Time;
  Experiment Exp{Asked, Ctx, [this](const Twine &Doing) { show(Doing); }};
  TuneResult Result;
  Ranking Ranks{Result};

  double SetUpSeconds = 0;
  std::deque<Candidate> Candidates;
  /// Every candidate that was screened, the best of each group, and those of
  /// the best whose gain was confirmed.
  CandidateList Screened;
  CandidateList Leaders;
  CandidateList Winners;
};

} // namespace

Expected<TuneResult> search(const Request &Request, Context &Ctx) {
  return Search(Request, Ctx).run();
}

} // namespace loopreport::tune
