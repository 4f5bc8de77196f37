//===- Search.cpp - From a build command to measured advice ---------------===//

#include "tools/tune/Search.h"

#include "tools/support/Errors.h"
#include "tools/support/Strings.h"
#include "tools/tune/LoopTimes.h"
#include "tools/tune/Patch.h"
#include "tools/tune/Plan.h"
#include "tools/tune/Ranking.h"
#include "tools/tune/UserPatch.h"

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
constexpr size_t MostSettlingRounds = 60;
/// After this many rounds, a stage ends if its verdicts are settled.
constexpr size_t EnoughRounds = 8;

class Search {
public:
  Search(const Request &Asked, Context &Ctx) : Asked(Asked), Ctx(Ctx) {
    Result.Build = Asked.Build;
    Result.Command = Asked.Command;
  }

  Expected<TuneResult> run() {
    auto Stages = [&]() -> Error {
      for (auto Stage : {&Search::plan, &Search::findWinners, &Search::settle,
                         &Search::combine})
        if (Error Failure = (this->*Stage)())
          return Failure;
      return Error::success();
    };
    if (Error Failure = Exp.run(Stages, [&] { return addUserPatches(); }))
      return Failure;
    conclude();
    return std::move(Result);
  }

private:
  /// The time by which that share of the budget is spent. The set-up and the
  /// last build are not part of what is shared.
  double deadline(double Share) const {
    return SetUpSeconds + (Share * (Asked.BudgetSeconds - SetUpSeconds -
                                    Exp.builder().seconds()));
  }
  /// Leaves the time to build and measure three finalists, if it can.
  double confirmDeadline() const {
    double Needed =
        (2 * Exp.builder().seconds()) + (2 * LeastRounds * Exp.secondsFor(3));
    return std::max(deadline(ScreenShare),
                    std::min(deadline(ConfirmShare), deadline(1) - Needed));
  }
  /// The time by which the winners must be known. While there is none, only the
  /// last rounds of a single one are held back.
  double winnersDeadline() const {
    return Winners.empty()
               ? std::max(deadline(ConfirmShare),
                          deadline(1) - ((LeastRounds + 1) * Exp.secondsFor(1)))
               : confirmDeadline();
  }
  bool hasTimeFor(size_t Rounds, size_t NumVariants, double Deadline) const {
    return Time.seconds() + (Rounds * Exp.secondsFor(NumVariants)) <= Deadline;
  }
  void show(const Twine &Doing) {
    Ctx.Screen.show(formatv("{0} ({1:F0} of at most {2:F0} s)", Doing.str(),
                            Time.seconds(), Asked.BudgetSeconds),
                    std::nullopt);
  }

  Error addUserPatches() {
    for (const UserPatch &Patch : Asked.Patches) {
      Expected<Change> Edit =
          changeFrom(Patch, Exp.builder().compilations(), Ctx);
      if (!Edit)
        return withContext("--try-patch " + Patch.Path + ": ",
                           Edit.takeError());
      Result.Trials.push_back(
          {.What = std::move(*Edit), .Note = OutOfTime.str()});
    }
    return Error::success();
  }

  Error plan() {
    const Baseline &Untouched = Exp.baseline();
    Result.Checked = Untouched.Checked;
    if (!Untouched.Nondeterministic.empty() && Asked.Check.empty())
      Result.Warnings.push_back(
          "these files differ from run to run, and are not compared: " +
          join(Untouched.Nondeterministic, ", "));
    pipeline::RunPointer Profile = Exp.profile();
    auto FindRewrites = [&](ArrayRef<RewriteSite> Sites) {
      show("rewriting the hot nests");
      return findRewrites(Sites, Exp.builder().compilations(), Asked, Ctx);
    };
    auto FindPragmaPlaces = [&](ArrayRef<report::Location> Loops) {
      show("reading the hot loops");
      return findPragmaPlaces(Loops, Exp.builder().compilations(), Asked, Ctx);
    };
    Plan Plan =
        makePlan(Profile->Diagnosed.get(),
                 {Exp.builder().products(), Exp.builder().recorded().str(),
                  Untouched.hasPlugin(), FindRewrites, FindPragmaPlaces},
                 Asked);
    append_range(Result.Warnings, Plan.Warnings);
    Result.Loops = std::move(Plan.Loops);
    Result.Unrewritten = std::move(Plan.Unrewritten);
    for (Change &Change : Plan.Changes)
      Result.Trials.push_back(
          {.What = std::move(Change), .Note = OutOfTime.str()});
    for (Trial &Trial : Result.Trials)
      if (Error Failure =
              diffOf(Trial.What.Edits, Ctx.Folder).moveInto(Trial.What.Diff))
        return Failure;
    if (Result.Loops.empty() && Asked.MostLoops)
      Result.Warnings.emplace_back(
          "no hot loop was seen in what the build makes, so only flags are "
          "tried; a longer run may show some");
    else if (!Untouched.hasPlugin() && Asked.MostLoops)
      Result.Warnings.push_back("no pragmas are tried: " +
                                Untouched.WhyNoPlugin);
    Exp.Loops = Result.Loops;
    SetUpSeconds = Time.seconds();
    return Error::success();
  }

  /// Builds the changes of those trials together.
  Expected<Candidate *> buildCandidate(std::vector<size_t> Trials) {
    StringRef Compiler = Result.Trials[Trials.front()].What.Compiler;
    Words Flags = Ranks.flagsOf(Trials);
    // Beside an edit, pragmas go in as text, so that the build is the patch's.
    bool AsText = any_of(Trials, [&](size_t Index) {
      return Result.Trials[Index].What.isEdit();
    });
    std::vector<Replacement> Edits;
    LoopHints Hints;
    bool TimesLoops = false;
    for (size_t Index : Trials) {
      const Change &Change = Result.Trials[Index].What;
      TimesLoops |= Change.Loop.has_value();
      if (AsText) {
        append_range(Edits, Change.Edits);
      } else if (Change.isPragma()) {
        const HotLoop &Loop = Result.Loops[*Change.Loop];
        append_range(Hints.Options, optionsFor(facts::HintRequest, Loop.Id,
                                               Loop.Where.File, Change.Hint));
        Hints.Files.push_back(Loop.Where.File);
      }
    }
    Expected<Variant> Built = Exp.build(Compiler, Flags, Edits, Hints);
    if (!Built)
      return Built.takeError();
    Built->TimesLoops = TimesLoops;
    return &Candidates.emplace_back(Candidate{*Built, std::move(Trials)});
  }

  bool hasUnbuiltTrials() const { return NumBuilt < Result.Trials.size(); }

  /// Builds the next trials while there is time left to run them. The search
  /// runs at least one, whatever its budget.
  CandidateList buildTrials(double Deadline) {
    CandidateList Built;
    ByCode.try_emplace(Exp.baseline().Products.Code, nullptr);
    while (hasUnbuiltTrials() && !launch::Pool::interruption() &&
           ((Built.empty() && Screened.empty()) ||
            hasTimeFor(LeastScreenRounds, Built.size() + 1,
                       Deadline - Exp.builder().seconds()))) {
      size_t Index = NumBuilt++;
      Trial &Trial = Result.Trials[Index];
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
    if (RoundsDone == 1 && Ranks.isHopeless(Single, Screened))
      return false;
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

  /// Screens one batch of trials.
  Error screen(double Deadline) {
    CandidateList Batch = buildTrials(Deadline);
    append_range(Screened, Batch);
    CandidateList Live = Batch;
    if (Error Failure = Exp.measure([&](size_t RoundsDone) -> RoundPlan {
          erase_if(Live, [&](const Candidate *Single) {
            return !survives(*Single, RoundsDone);
          });
          // A trial that has not run may gain more than another round tells.
          if (RoundsDone == MostScreenRounds ||
              (RoundsDone >= LeastScreenRounds &&
               (hasUnbuiltTrials() || !hasTimeFor(1, Live.size(), Deadline))))
            return {};
          return {{Live.begin(), Live.end()},
                  "trying " + counted(Live.size(), "change", "changes")};
        }))
      return Failure;
    for (const Candidate *Single : Batch) {
      Ranks.judge(*Single, FamilyAlpha / Screened.size());
      if (Ranks.trialOf(*Single).What.isUserPatch() && !Single->hasFailed())
        explain(*Single);
    }
    return Error::success();
  }

  /// Finds which loops an edit changed, and why.
  void explain(const Candidate &Single) {
    show("comparing the profiles");
    pipeline::RunPointer Before = Exp.profileOf(Exp.baseline().Products);
    pipeline::RunPointer After = Exp.profileOf(Single.Products);
    if (Before && After)
      Ranks.trialOf(Single).LoopChanges =
          loopChanges(Before->Result, After->Result);
  }

  /// Screens batches until no further trial fits.
  Error screenUntil(double Deadline) {
    for (size_t Before = SIZE_MAX; Before != NumBuilt;) {
      Before = NumBuilt;
      if (Error Failure = screen(Deadline))
        return Failure;
    }
    return Error::success();
  }

  /// Discards the candidates' earlier times, and measures them until all are
  /// Settled or the Deadline comes.
  Error remeasure(CandidateList Live, double Deadline, StringRef Activity,
                  function_ref<bool(const Candidate &)> Settled,
                  size_t MaxRounds = MostRounds) {
    for (Candidate *Subject : Live) {
      Subject->Program = {};
      if (Exp.Sampled)
        Subject->Loops.clear();
    }
    return Exp.measure([&](size_t RoundsDone) -> RoundPlan {
      erase_if(Live,
               [](const Candidate *Subject) { return !Subject->isCorrect(); });
      if (RoundsDone == MaxRounds ||
          (RoundsDone >= EnoughRounds &&
           all_of(make_pointee_range(Live), Settled)) ||
          (RoundsDone >= LeastRounds && !hasTimeFor(1, Live.size(), Deadline)))
        return {};
      return {{Live.begin(), Live.end()}, Activity.str()};
    });
  }

  /// Measures Chosen with new runs, and adds the faster ones to the winners.
  Error confirm(const CandidateList &Chosen, double Deadline,
                size_t MaxRounds) {
    double Alpha = FamilyAlpha / std::max<size_t>(Chosen.size(), 1);
    // Testing after every round multiplies the false wins, so an early stop
    // needs a level that is MaxRounds times smaller.
    auto Settled = [&](const Candidate &Candidate) {
      const PairedTimes *Loop = Ranks.ownLoop(Candidate);
      Speedup Own = (Loop ? *Loop : Candidate.Program).speedup();
      return coarse(Ranks.verdictOf(Candidate, Alpha / MaxRounds)) !=
                 Verdict::Same ||
             (Own.bounds().High < (Loop ? LeastLoopGain : LeastGain) &&
              Ranks.verdictOf(Candidate, Alpha) != Verdict::Inconclusive);
    };
    if (Error Failure = remeasure(Chosen, Deadline, "measuring the best again",
                                  Settled, MaxRounds))
      return Failure;
    for (Candidate *Single : Chosen) {
      Ranks.judge(*Single, Alpha);
      Remeasured.push_back(Single);
      if (isWinner(Ranks.trialOf(*Single)))
        Winners.push_back(Single);
    }
    return Error::success();
  }

  /// The promising leaders that have only been screened.
  CandidateList newLeaders() {
    Leaders = Ranks.bestOfGroups(Screened);
    CandidateList Chosen;
    copy_if(Leaders, std::back_inserter(Chosen), [&](const Candidate *Single) {
      return Ranks.scoreOf(*Single) >= 1 && !is_contained(Remeasured, Single);
    });
    return Chosen;
  }

  Error findWinners() {
    if (Error Failure = screenUntil(deadline(ScreenShare)))
      return Failure;
    if (Error Failure = confirm(newLeaders(), confirmDeadline(), MostRounds))
      return Failure;
    // Half of the time that is left goes to the trials that did not fit, and
    // the rest to their leaders, or to the runner-up of a leader that failed.
    for (;;) {
      size_t Before = NumBuilt;
      if (Error Failure = screenUntil((Time.seconds() + winnersDeadline()) / 2))
        return Failure;
      CandidateList Chosen = newLeaders();
      if (!hasTimeFor(LeastRounds, Chosen.size(), winnersDeadline()))
        Chosen.clear();
      if (Chosen.empty() && NumBuilt == Before)
        return Error::success();
      if (Error Failure = confirm(Chosen, winnersDeadline(), MostRounds))
        return Failure;
    }
  }

  /// With no winner, the rest of the budget goes to as many of the best
  /// inconclusive trials as can get more runs than they had.
  Error settle() {
    if (!Winners.empty())
      return Error::success();
    CandidateList Open;
    copy_if(Screened, std::back_inserter(Open), [&](const Candidate *Single) {
      return Ranks.trialOf(*Single).Verdict == Verdict::Inconclusive;
    });
    sort(Open, [&](const Candidate *A, const Candidate *B) {
      return Ranks.scoreOf(*A) > Ranks.scoreOf(*B);
    });
    while (Open.size() > 1 &&
           !hasTimeFor(EnoughRounds, Open.size(), winnersDeadline()))
      Open.pop_back();
    erase_if(Open, [&, Size = Open.size()](const Candidate *Single) {
      return !hasTimeFor(Ranks.trialOf(*Single).Runs + 1, Size,
                         winnersDeadline());
    });
    return confirm(Open, winnersDeadline(), MostSettlingRounds);
  }

  Error combine() {
    if (Winners.empty())
      return Error::success();
    CandidateList Finalists;
    for (std::vector<size_t> &Set : Ranks.combinations(Winners, Leaders)) {
      // The first two sets hold most of the gain.
      if (Finalists.size() >= 2 &&
          !hasTimeFor(2 * LeastRounds, Finalists.size() + 1,
                      deadline(1) - Exp.builder().seconds()))
        break;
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
    // A single winner's loop has been timed, which must do if time is short.
    bool IsTimed = Finalists.size() == 1 && !Finalists.front()->Loops.empty();
    if (!Result.Loops.empty() &&
        (!IsTimed || hasTimeFor(2 * LeastRounds, 1, deadline(1))))
      if (Error Failure = remeasure(Finalists, deadline(LoopsShare),
                                    "timing the winners' loops",
                                    [](const Candidate &) { return true; }))
        return Failure;
    Exp.Sampled = false;
    if (Error Failure = remeasure(Finalists, deadline(1),
                                  "measuring the winners together", IsTight))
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
  /// The trials before this index have been built.
  size_t NumBuilt = 0;
  /// The first trial with each Build::Code; null for the untouched build.
  std::map<uint64_t, const Trial *> ByCode;
  std::deque<Candidate> Candidates;
  /// Every candidate that was screened, the best of each group, those that were
  /// measured again, and those whose gain that confirmed.
  CandidateList Screened;
  CandidateList Leaders;
  CandidateList Remeasured;
  CandidateList Winners;
};

} // namespace

Expected<TuneResult> search(const Request &Request, Context &Ctx) {
  return Search(Request, Ctx).run();
}

} // namespace loopreport::tune
