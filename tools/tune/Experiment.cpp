//===- Experiment.cpp - Building, checking and timing variants ------------===//

#include "tools/tune/Experiment.h"

#include "tools/launch/Environment.h"
#include "tools/launch/Rounds.h"
#include "tools/support/Compilers.h"
#include "tools/support/Errors.h"
#include "tools/support/Strings.h"
#include "tools/tune/LoopTimes.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace loopreport::tune {
namespace {

/// The time limit for a run of a variant.
double runLimit(const Baseline &Untouched) {
  constexpr double MostSlowdown = 10;
  constexpr double SlackSeconds = 10;
  return (MostSlowdown * Untouched.RunSeconds) + SlackSeconds;
}

/// A variant whose first run takes this long is hopeless.
double firstRunLimit(const Baseline &Untouched) {
  constexpr double MostSlowdown = 3;
  constexpr double SlackSeconds = 2;
  return (MostSlowdown * Untouched.RunSeconds) + SlackSeconds;
}

/// With fewer samples in the untouched build, a rewrite is judged by the
/// program's time.
constexpr double LeastNestSamples = 8;

Error withStatusHint(Error Failure, const Words &Command) {
  std::string Message = toString(std::move(Failure));
  if (StringRef(Message).starts_with("the command exited with status"))
    Message += ". If that is how it should end, let tune compare the status as "
               "output: -- sh -c " +
               shellQuote(commandLine(Command) + "; echo $?");
  return createStringError(Message);
}

Error nondeterminismError(const Difference &Found) {
  return createStringError(
      "two runs of the untouched build differ: " + Found.First +
      ". Leave out such lines with --ignore REGEX, allow for rounding with "
      "--tolerance, or give your own --check");
}

} // namespace

Speedup PairedTimes::speedup(double Alpha, double MinEffect) const {
  // A wider interval than this does not show that two builds are alike.
  constexpr double MaxWidth = 1.2;
  if (Changed.size() < 2)
    return {};
  // At an alpha of 1 the interval shrinks to the estimate.
  return Speedup::fromInterval(stats::pairedRatio(Untouched, Changed, 1).Low,
                               stats::pairedRatio(Untouched, Changed, Alpha),
                               {.MinEffect = MinEffect, .MaxWidth = MaxWidth});
}

double PairedTimes::bestRatio() const {
  return Changed.empty() ? 1 : *min_element(Untouched) / *min_element(Changed);
}

struct Experiment::RunTimes {
  double Seconds = 0;
  std::vector<Figure> Loops;

  void pairWith(const RunTimes &Untouched, Variant &Variant) const {
    auto Add = [](PairedTimes &To, double Before, double After) {
      To.Untouched.push_back(Before);
      To.Changed.push_back(After);
    };
    Add(Variant.Program, Untouched.Seconds, Seconds);
    Variant.Loops.resize(Untouched.Loops.size());
    for (auto [To, Before, After] : zip(Variant.Loops, Untouched.Loops, Loops))
      if (Before && After)
        Add(To, *Before, *After);
  }
};

Error Experiment::run(function_ref<Error()> Body,
                      function_ref<Error()> AfterFirstBuild) {
  if (Error Failure = Undo.open(Ctx.Folder, Ctx.Screen))
    return Failure;
  Error Failure = prepare(AfterFirstBuild);
  if (!Failure)
    Failure = Body();
  restore();
  return Failure;
}

Expected<double> Experiment::runCommand(double MostSeconds) {
  std::string Profile = Ctx.Folder + "/profile";
  std::ignore = sys::fs::remove_directories(Profile);
  launch::Job Once = {.Command = Asked.Command,
                      .Set = {{"LOOPREPORT_OUTPUT", Profile}},
                      .Log = Verifier.errors(),
                      .Output = Verifier.output(),
                      .MostSeconds = MostSeconds};
  if (Sampled)
    launch::preload(Asked.Library + "/libloopreport_rt.so", Once.Set);
  Verifier.prepare();
  return Ctx.Jobs.runChecked(Once);
}

pipeline::RunPointer Experiment::lastProfile(bool Diagnose) const {
  return expectedToStdOptional(pipeline::analyseProfile(Ctx.Folder + "/profile",
                                                        {.Diagnose = Diagnose}))
      .value_or(nullptr);
}

Error Experiment::runUntouched() {
  constexpr double NoLimit = 1e7;
  if (Error Failure = runCommand(NoLimit).moveInto(Untouched.RunSeconds))
    return withContext("the command ", std::move(Failure));
  CostSeconds = Untouched.RunSeconds;
  return Error::success();
}

/// With these flags the code is the plain build's, and nothing more is linked.
Words Experiment::pluginFlags() const {
  return {"-fpass-plugin=" + Asked.Library + "/LoopReportNoCounters.so",
          "-B" + Asked.Library + "/linker/",
          "-Wno-unused-command-line-argument"};
}

/// The first build and run show the products and the reference output. The
/// second is the baseline, and shows whether that output can be reproduced.
Error Experiment::prepare(function_ref<Error()> AfterFirstBuild) {
  Show("building and running it as it is");
  if (Error Failure = Builder.buildFirst())
    return withContext("the build ", std::move(Failure));
  if (AfterFirstBuild)
    if (Error Failure = AfterFirstBuild())
      return Failure;
  if (Error Failure = runUntouched())
    return withStatusHint(std::move(Failure), Asked.Command);
  Words Loaded;
  if (pipeline::RunPointer First = lastProfile())
    for (const profile::Module &Module : First->Profile.Modules)
      Loaded.push_back(Module.Path);
  if (Error Failure =
          joinErrors(Verifier.recordReference(), Builder.findProducts(Loaded)))
    return Failure;

  if (!Builder.takesPlugin())
    Untouched.WhyNoPlugin = "those need " + preferredClang();
  else if (Error Failure = Builder.buildBaseline(pluginFlags())
                               .moveInto(Untouched.Products))
    Untouched.WhyNoPlugin =
        "with the plugin, the build " + toString(std::move(Failure));
  if (!Untouched.hasPlugin())
    if (Error Failure = Builder.buildBaseline({}).moveInto(Untouched.Products))
      return withContext("the build ", std::move(Failure));
  if (Error Failure = runUntouched())
    return Failure;
  Untouched.Nondeterministic = Verifier.dropNondeterministic();
  if (std::optional<Difference> Found = Verifier.verify())
    return Asked.Check.empty()
               ? nondeterminismError(*Found)
               : createStringError("on the untouched build, " + Found->First);
  Untouched.Checked = Verifier.describe();
  if (Untouched.Checked.empty())
    return createStringError(
        "the command prints nothing that could show a wrong result; name a "
        "file that it writes with --result, or give your own --check (`--check "
        "true` trusts its exit status)");
  return Error::success();
}

void Experiment::restore() {
  Show("building it as it was");
  // A file that differs in each run has no reference copy, so a last run of the
  // untouched build must write it.
  if (!Untouched.Nondeterministic.empty() && HasVariants &&
      !launch::Pool::interruption() &&
      !errorToBool(Builder.install(Untouched.Products)))
    consumeError(runUntouched());
  Verifier.restore();
  if (Error Failure = Builder.restoreUntouched())
    Ctx.Screen.say("warning: " + toString(std::move(Failure)));
}

pipeline::RunPointer Experiment::profile() {
  Show("profiling");
  pipeline::RunPointer Profile = lastProfile(/*Diagnose=*/true);
  // Counts need the flags to reach the link, which not every build allows.
  if (Untouched.hasPlugin() &&
      !errorToBool(
          Builder.build("", {"--config=" + Asked.Library + "/loopreport.cfg"})
              .takeError()) &&
      !errorToBool(runCommand(runLimit(Untouched)).takeError()))
    Profile = lastProfile(/*Diagnose=*/true);
  return Profile ? std::move(Profile)
                 : std::make_unique<pipeline::AnalysedRun>();
}

Expected<Variant> Experiment::build(StringRef Compiler, const Words &Flags,
                                    ArrayRef<Replacement> Edits,
                                    const LoopHints &Hints) {
  Expected<EditedFiles> Files = applyEdits(Edits);
  if (!Files)
    return Files.takeError();
  Words AllFlags =
      Untouched.hasPlugin() && Compiler.empty() ? pluginFlags() : Words();
  append_range(AllFlags, Flags);
  Expected<Build> Built = Builder.build(Compiler, AllFlags, *Files, Hints);
  if (!Built)
    return withContext("the build ", Built.takeError());
  HasVariants = true;
  return Variant{.Products = *Built, .Edits = Edits};
}

pipeline::RunPointer Experiment::profileOf(const Build &Products) {
  if (errorToBool(Builder.install(Products)) ||
      errorToBool(runCommand(runLimit(Untouched)).takeError()))
    return nullptr;
  return lastProfile();
}

/// A null Subject is the untouched build.
Error Experiment::runOnce(Variant *Subject, bool TimesLoops,
                          std::map<Variant *, RunTimes> &Times) {
  if (Error Failure =
          Builder.install(Subject ? Subject->Products : Untouched.Products))
    return Failure;
  bool IsFirst = Subject && !std::exchange(Subject->HasRun, true);
  double Limit = IsFirst ? firstRunLimit(Untouched) : runLimit(Untouched);
  launch::Stopwatch Time;
  Expected<double> Seconds = runCommand(Limit);
  if (!Seconds && !Subject)
    return withContext("a later run of the untouched build ",
                       Seconds.takeError());
  if (!Seconds && IsFirst && Time.seconds() >= Limit) {
    consumeError(Seconds.takeError());
    Subject->Rejected = {
        Verdict::Slower,
        "it was stopped, after over 3 times the untouched build's time"};
    return Error::success();
  }
  if (!Seconds) {
    Subject->Rejected = {Verdict::Failed,
                         "the command " + toString(Seconds.takeError())};
    return Error::success();
  }
  std::optional<Difference> Differs = Verifier.verify();
  if (Differs && !Subject)
    return nondeterminismError(*Differs);
  if (Differs && !Subject->Rejected)
    Subject->Rejected = {Verdict::Rejected, Differs->First, Differs->Relative};
  RunTimes &Own = Times[Subject] = {*Seconds, {}};
  pipeline::RunPointer Profile =
      Sampled && TimesLoops && !Loops.empty() ? lastProfile() : nullptr;
  Own.Loops.resize(Loops.size());
  if (!Profile)
    return Error::success();
  for (auto [Loop, Spent] : zip(Loops, Own.Loops)) {
    if (std::optional<HotLoop> Moved =
            Subject ? movedBy(Subject->Edits, Loop) : Loop)
      Spent = secondsIn(*Moved, Profile->Result);
    if (!Subject && Loop.isNest() &&
        Spent.value_or(0) * Profile->Result.Ran.Frequency < LeastNestSamples)
      Spent.reset();
  }
  return Error::success();
}

Error Experiment::measure(function_ref<RoundPlan(size_t)> Plan) {
  RoundPlan Current;
  launch::Stopwatch RoundTime;
  std::map<Variant *, RunTimes> Times;
  auto StartRound = [&](size_t Number) {
    Current = Plan(Number);
    erase_if(Current.Variants, std::mem_fn(&Variant::hasFailed));
    RoundTime = {};
    Times.clear();
    std::vector<Variant *> Block = Current.Variants;
    if (!Block.empty())
      Block.push_back(nullptr);
    return launch::Round<Variant *>{Block};
  };
  auto Run = [&](Variant *Subject, size_t Number) {
    Show(Current.Activity + ", round " + Twine(Number + 1));
    return runOnce(
        Subject,
        Subject ? Subject->TimesLoops
                : any_of(Current.Variants, std::mem_fn(&Variant::TimesLoops)),
        Times);
  };
  auto EndRound = [&] {
    for (const auto &[Subject, Own] : Times)
      if (Subject)
        Own.pairWith(Times.at(nullptr), *Subject);
    CostSeconds = RoundTime.seconds() / (Current.Variants.size() + 1);
  };
  Error Failure = launch::runRounds<Variant *>(launch::RunOrder::Shuffled,
                                               StartRound, Run, EndRound);
  if (!launch::Pool::interruption())
    return Failure;
  consumeError(std::move(Failure));
  return createStringError("interrupted");
}

} // namespace loopreport::tune
