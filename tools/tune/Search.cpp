//===- Search.cpp - From a build command to measured advice ---------------===//

#include "tools/tune/Search.h"

#include "tools/support/Compilers.h"
#include "tools/support/Strings.h"
#include "tools/tune/Plan.h"
#include "tools/tune/Ranking.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <chrono>
#include <deque>

using namespace llvm;

namespace loopreport::tune {
namespace {

/// The chance that noise alone makes a winner, over all trials.
constexpr double FamilyAlpha = 0.05;
/// A trial that only rounds this much differently is still timed.
constexpr double MostRounding = 0.05;

/// The shares of the budget by which the steps end, and their rounds.
constexpr double ScreenShare = 0.55;
constexpr double ConfirmShare = 0.75;
constexpr double LoopsShare = 0.84;
constexpr size_t LeastScreenRounds = 2;
constexpr size_t MostScreenRounds = 5;
constexpr size_t LeastRounds = 3;
constexpr size_t MostRounds = 20;
/// After so many, a step ends if its answers are beyond doubt.
constexpr size_t EnoughRounds = 8;

class Search {
public:
  Search(const Request &Asked, Context &Ctx)
      : Asked(Asked), Ctx(Ctx), Builder(Asked, Ctx, Undo), Verifier(Asked, Ctx),
        Runs(Asked, Ctx, Verifier) {
    Result.Build = Asked.Build;
    Result.Command = Asked.Command;
  }

  Expected<TuneResult> run() {
    if (Error Failure = Undo.open(Ctx.Folder, Ctx.Screen))
      return Failure;
    Error Failure = Error::success();
    for (auto Step : {&Search::discover, &Search::plan, &Search::screen,
                      &Search::confirm, &Search::combine})
      if (!Failure)
        Failure = (this->*Step)();
    show("building it as it was");
    // No copy can stand for a file that differs each time, but a last run can.
    if (!Nondeterministic.empty() && !Candidates.empty() &&
        !launch::Pool::interruption() &&
        !errorToBool(Builder.putInPlace(Untouched)))
      consumeError(runUntouched());
    Verifier.restore();
    if (std::string Warning = Builder.tidyUp(); !Warning.empty())
      Ctx.Screen.say("warning: " + Warning);
    if (Failure)
      return Failure;
    conclude();
    return std::move(Result);
  }

private:
  double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() -
                                         Began)
        .count();
  }
  /// Until that share of the budget is spent, with a last build to come.
  double secondsUntil(double Share) const {
    return SetUpSeconds +
           Share * (Asked.BudgetSeconds - SetUpSeconds - Builder.seconds()) -
           elapsed();
  }
  void show(const Twine &Doing) {
    Ctx.Screen.show(formatv("{0} ({1:F0} of at most {2:F0} s)", Doing.str(),
                            elapsed(), Asked.BudgetSeconds),
                    std::nullopt);
  }
  static Error blame(const Twine &Who, Error Failure) {
    return createStringError(Who + " " + toString(std::move(Failure)));
  }

  Error runUntouched() {
    constexpr double Forever = 1e7;
    launch::JobResult Ended = Runs.run(Forever);
    RunSeconds = Ended.Seconds;
    return Ended.Failure.empty()
               ? Error::success()
               : createStringError("the command " + Ended.Failure);
  }

  /// The code is the plain build's, and nothing more is linked.
  Words withPlugin() const {
    return {"-fpass-plugin=" + Asked.Library + "/LoopReportNoCounters.so",
            "-B" + Asked.Library + "/linker/",
            "-Wno-unused-command-line-argument"};
  }

  /// Finds what the build makes and what the command gives.
  Error discover() {
    show("building and running it as it is");
    if (Error Failure = Builder.buildFirst())
      return blame("the build", std::move(Failure));
    if (Error Failure = runUntouched())
      return Failure;
    std::unique_ptr<Profiled> First = Runs.profile();
    if (Error Failure =
            joinErrors(Verifier.recordReference(),
                       Builder.findProducts(First ? First->Modules : Words())))
      return Failure;

    if (Builder.takesPlugin()) {
      Error Failure = Builder.build("", withPlugin()).moveInto(Untouched);
      HasPlugin = !Failure;
      WhyNoPlugin =
          "with the plugin, the build " + toString(std::move(Failure));
    }
    if (Error Failure = HasPlugin ? Error::success()
                                  : Builder.build("", {}).moveInto(Untouched))
      return blame("the build", std::move(Failure));
    if (Error Failure = runUntouched())
      return Failure;
    Nondeterministic = Verifier.dropNondeterministic();
    if (!Nondeterministic.empty() && Asked.Check.empty())
      Result.Warnings.push_back(
          "these files differ from run to run, and are not compared: " +
          join(Nondeterministic, ", "));
    if (std::optional<Difference> Found = Verifier.verify())
      return Asked.Check.empty()
                 ? nondeterminismError(*Found)
                 : createStringError("on the untouched build, " + Found->First);
    Result.Checked = Verifier.describe();
    if (Result.Checked.empty())
      return createStringError("the command prints nothing that could show a "
                               "wrong result; name a file that it "
                               "writes with --result, or give your own --check "
                               "(`--check true` trusts its exit status)");
    return Error::success();
  }

  Error plan() {
    show("profiling");
    std::unique_ptr<Profiled> Profile = Runs.profile();
    // The findings are better with counts, which need the flags in the link.
    if (HasPlugin &&
        !errorToBool(
            Builder.build("", {"--config=" + Asked.Library + "/loopreport.cfg"})
                .takeError()) &&
        Runs.run(10 * RunSeconds + 10).Failure.empty())
      Profile = Runs.profile();
    if (!Profile)
      Profile = std::make_unique<Profiled>();
    Plan Made = makePlan(
        Profile->Result,
        {Builder.products(), Builder.recorded().str(), HasPlugin}, Asked);
    Result.Loops = std::move(Made.Loops);
    for (Change &Each : Made.Changes)
      Result.Trials.push_back(
          {.What = std::move(Each), .Note = OutOfTime.str()});
    if (Result.Loops.empty() && Asked.MostLoops)
      Result.Warnings.emplace_back(
          "no hot loop was seen in what the build makes, so only flags are "
          "tried; a longer run may show some");
    else if (!HasPlugin && Asked.MostLoops)
      Result.Warnings.push_back("only flags are tried, and no pragmas: " +
                                WhyNoPlugin);
    Rounds.emplace(Builder, Runs, Verifier, Untouched, Result.Loops,
                   RunSeconds);
    SetUpSeconds = elapsed();
    return Error::success();
  }

  Expected<Candidate *> enter(std::vector<size_t> Trials) {
    StringRef Compiler = Result.Trials[Trials.front()].What.Compiler;
    Words Flags = HasPlugin && Compiler.empty() ? withPlugin() : Words();
    append_range(Flags, Ranks.flagsOf(Trials));
    bool HasHint = false;
    for (size_t Index : Trials)
      if (const Change &Each = Result.Trials[Index].What; Each.Loop) {
        const HotLoop &Loop = Result.Loops[*Each.Loop];
        append_range(Flags, optionsFor(facts::HintRequest, Loop.Id,
                                       Loop.Where.File, Each.Hint));
        HasHint = true;
      }
    Expected<Build> Made = Builder.build(Compiler, Flags);
    if (!Made)
      return blame("the build", Made.takeError());
    return &Candidates.emplace_back(
        Candidate{*Made, std::move(Trials), HasHint});
  }

  /// Builds trials while there is time left to run them.
  CandidateList buildTrials() {
    CandidateList Built;
    std::map<uint64_t, const Trial *> ByCode = {{Untouched.Code, nullptr}};
    for (auto [Index, Each] : enumerate(Result.Trials)) {
      double Needed =
          Builder.seconds() +
          (LeastScreenRounds + 0.5) * Rounds->secondsFor(Built.size() + 1);
      if (launch::Pool::interruption() ||
          (!Built.empty() && Needed > secondsUntil(ScreenShare)))
        break;
      show(formatv("building trial {0} of {1}", Index + 1,
                   Result.Trials.size()));
      Expected<Candidate *> Made = enter({Index});
      Each.Verdict = Made ? Verdict::Inconclusive : Verdict::Failed;
      if (!Made) {
        Each.Note = toString(Made.takeError());
        continue;
      }
      auto [Known, IsNew] = ByCode.try_emplace((*Made)->Made.Code, &Each);
      if (IsNew) {
        Built.push_back(*Made);
      } else if (Known->second) {
        Each.Verdict = Verdict::Skipped;
        Each.Note =
            "it gives the same code as `" + Known->second->What.text() + "`";
      } else {
        Each.Note = "it does not change the code";
        Each.Verdict = Verdict::Same;
        Each.Program = Speedup::identity();
        Each.OutputMatches = true;
      }
    }
    return Built;
  }

  Error screen() {
    Screened = buildTrials();
    CandidateList Live = Screened;
    for (size_t Round = 1; !Live.empty() && Round <= MostScreenRounds;
         ++Round) {
      if (Round > LeastScreenRounds &&
          Rounds->secondsFor(Live.size()) > secondsUntil(ScreenShare))
        break;
      if (Error Failure = Rounds->round(Live, [&] {
            show(formatv("trying {0}, round {1}",
                         counted(Live.size(), "change", "changes"), Round));
          }))
        return Failure;
      // The bar rises as the best times settle.
      double Bar = Round < LeastScreenRounds ? 0 : 1 - 0.2 / (Round * Round);
      erase_if(Live, [&](const Candidate *Each) {
        bool Rounding = Each->Differs && Each->Differs->Relative &&
                        *Each->Differs->Relative <= MostRounding;
        return Ranks.promiseOf(*Each) < Bar ||
               !(Each->isSound() ||
                 (Rounding && Each->Failure.empty() && Round < LeastRounds));
      });
    }
    for (const Candidate *Each : Screened)
      Ranks.judge(*Each, FamilyAlpha / Screened.size());
    return launch::Pool::interruption() ? createStringError("interrupted")
                                        : Error::success();
  }

  /// Afresh, until Settled or that share of the budget.
  Error measure(const CandidateList &All, double Share, StringRef Doing,
                function_ref<bool(const Candidate &)> Settled) {
    for (Candidate *Each : All) {
      Each->Program = {};
      if (Rounds->Sampled)
        Each->Loops.clear();
    }
    for (size_t Round = 1; Round <= MostRounds; ++Round) {
      CandidateList Live;
      copy_if(All, std::back_inserter(Live),
              [&](const Candidate *Each) { return Each->isSound(); });
      if (Live.empty() ||
          (Round > EnoughRounds && all_of(make_pointee_range(Live), Settled)) ||
          (Round > LeastRounds &&
           Rounds->secondsFor(Live.size()) > secondsUntil(Share)))
        break;
      if (Error Failure = Rounds->round(
              Live, [&] { show(Doing + ", round " + Twine(Round)); }))
        return Failure;
    }
    return Error::success();
  }

  Error confirm() {
    Leaders = Ranks.bestOfGroups(Screened);
    copy_if(Leaders, std::back_inserter(Winners),
            [&](const Candidate *Each) { return Ranks.promiseOf(*Each) >= 1; });
    double Alpha = FamilyAlpha / std::max<size_t>(Winners.size(), 1);
    // Looking after every round would make false wins, but for the far smaller
    // level.
    auto Settled = [&](const Candidate &Each) {
      const PairedTimes *Loop = Ranks.ownLoop(Each);
      Speedup Own = (Loop ? *Loop : Each.Program).speedup();
      return coarse(Ranks.verdictOf(Each, Alpha / MostRounds)) !=
                 Verdict::Same ||
             Own.bounds().High < (Loop ? LeastLoopGain : LeastGain);
    };
    if (Error Failure =
            measure(Winners, ConfirmShare, "measuring the best again", Settled))
      return Failure;
    for (const Candidate *Each : Winners)
      Ranks.judge(*Each, Alpha);
    erase_if(Winners, [&](const Candidate *Each) {
      return Ranks.trialOf(*Each).Verdict != Verdict::Faster;
    });
    return Error::success();
  }

  Error combine() {
    if (Winners.empty())
      return Error::success();
    CandidateList Finalists;
    for (std::vector<size_t> &Set : Ranks.combinations(Winners, Leaders)) {
      show("building the winners together");
      auto Single = find_if(
          Winners, [&](const Candidate *Each) { return Each->Trials == Set; });
      Expected<Candidate *> Made =
          Single != Winners.end() ? *Single : enter(std::move(Set));
      if (!Made) {
        Result.Warnings.push_back("with several winners at once, " +
                                  toString(Made.takeError()));
        continue;
      }
      (*Made)->TimesLoops = true;
      Finalists.push_back(*Made);
    }
    auto IsTight = [](const Candidate &Each) {
      auto [Low, High] = Each.Program.speedup().bounds();
      return High < LeastGain * Low;
    };
    if (Error Failure =
            Result.Loops.empty()
                ? Error::success()
                : measure(Finalists, LoopsShare, "timing the winners' loops",
                          [](const Candidate &) { return true; }))
      return Failure;
    Rounds->Sampled = false;
    if (Error Failure =
            measure(Finalists, 1, "measuring the winners together", IsTight))
      return Failure;

    const Candidate *Chosen = nullptr;
    for (const Candidate *Each : Finalists) {
      if (!Each->isSound() && Each->Trials.size() == 1)
        Ranks.judge(*Each, FamilyAlpha);
      else if (!Each->isSound())
        Result.Warnings.push_back(
            "with several winners at once, " +
            (Each->Differs ? "the result differs: " + Each->Differs->First
                           : "the command " + Each->Failure));
      else if (!Chosen || Ranks.beats(*Each, *Chosen))
        Chosen = Each;
    }
    if (Chosen)
      Ranks.recommend(*Chosen);
    return Error::success();
  }

  void conclude() {
    if (size_t Left = count_if(Result.Trials, [](const Trial &Each) {
          return Each.Note == OutOfTime;
        }))
      Result.Warnings.push_back("the budget left no time for " +
                                counted(Left, "trial", "trials") +
                                "; raise --budget");
    if (elapsed() > 1.1 * Asked.BudgetSeconds)
      Result.Warnings.push_back(formatv(
          "it took {0:F0} s, since the budget is less than one trial needs",
          elapsed()));
    std::ranges::sort(Result.Trials, {}, [](const Trial &Each) {
      return std::tuple(!Each.Recommended, coarse(Each.Verdict),
                        -Each.Program.Ratio.value_or(0), Each.What.Loop,
                        Each.What.text());
    });
  }

  static constexpr StringLiteral OutOfTime = "the budget ran out";

  const Request &Asked;
  Context &Ctx;
  std::chrono::steady_clock::time_point Began =
      std::chrono::steady_clock::now();
  Journal Undo;
  VariantBuilder Builder;
  OutputVerifier Verifier;
  Runner Runs;
  TuneResult Result;
  Ranking Ranks{Result};

  bool HasPlugin = false;
  std::string WhyNoPlugin = "those need " + preferredClang();
  Build Untouched;
  Words Nondeterministic;
  double RunSeconds = 0;
  double SetUpSeconds = 0;
  std::optional<Experiment> Rounds;
  std::deque<Candidate> Candidates;
  /// All that ran, the best of each group, and those of them that held up.
  CandidateList Screened;
  CandidateList Leaders;
  CandidateList Winners;
};

} // namespace

Expected<TuneResult> search(const Request &Asked, Context &Ctx) {
  return Search(Asked, Ctx).run();
}

} // namespace loopreport::tune
