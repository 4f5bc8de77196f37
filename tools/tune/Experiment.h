//===- Experiment.h - Building, checking and timing variants ----*- C++ -*-===//
//
// An Experiment compares variants of a program with its untouched build, which
// has only added flags that leave the code alone: VariantBuilder's, and the
// plugin without counters if the compiler can load it. An Experiment does not
// choose the variants: any compiler, flags and edits of the source will do.
//
//   Experiment Exp(Asked, Ctx, Show);
//   return Exp.run([&]() -> Error {
//     Expected<Variant> Fast = Exp.build("", {"-O3"});
//     if (!Fast)
//       return Fast.takeError();
//     Error Failure = Exp.measure([&](size_t RoundsDone) {
//       return RoundsDone < 10 ? RoundPlan{{&*Fast}, "timing"} : RoundPlan{};
//     });
//     if (!Failure && Fast->isCorrect())
//       print(Fast->Program.speedup());
//     return Failure;
//   });
//
// A *round* runs each variant and the untouched build once, in random order,
// and checks each run's output. A variant's time is paired with the untouched
// time of the same round, so that slow drift cancels out.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_TUNE_EXPERIMENT_H
#define LOOPREPORT_TOOLS_TUNE_EXPERIMENT_H

#include "tools/pipeline/Pipeline.h"
#include "tools/tune/OutputVerifier.h"
#include "tools/tune/VariantBuilder.h"

namespace loopreport::tune {

/// The times of one program or loop in two builds. Entry I of each list is from
/// the same round.
struct PairedTimes {
  std::vector<double> Untouched;
  std::vector<double> Changed;

  /// The geometric mean of Untouched / Changed, with Student's t interval,
  /// which misses the true ratio with probability Alpha. Nothing is known from
  /// fewer than two pairs. A ratio within MinEffect of 1 is not a change.
  Speedup speedup(double Alpha = 0.05, double MinEffect = 1) const;
  /// The ratio of the two shortest times, or 1 if there are none. One disturbed
  /// run does not affect it, so it suits a choice made after few rounds.
  double bestRatio() const;
};

/// Why a variant cannot be recommended.
struct Rejection {
  /// Failed if a run failed, Rejected if an output was wrong, and Slower if the
  /// first run was stopped for taking too long.
  stats::Verdict Verdict;
  /// "the command exited with status 1", or Difference::First.
  std::string Reason;
  /// See Difference::Relative.
  Figure RelativeDifference = {};
};

/// A changed build, and what its runs have shown so far.
struct Variant {
  Build Products;
  /// Whether to read each run's profile for the times of the hot loops.
  bool TimesLoops = false;
  /// The edits that it was built with, which move its loops.
  std::vector<Replacement> Edits = {};
  bool HasRun = false;

  /// Wall times.
  PairedTimes Program = {};
  /// One for each of Experiment::Loops.
  std::vector<PairedTimes> Loops = {};
  /// A failed run, or else the first wrong output. A variant with a wrong
  /// output can still be timed.
  std::optional<Rejection> Rejected = {};

  bool isCorrect() const { return !Rejected; }
  bool hasFailed() const {
    return Rejected && Rejected->Verdict != Verdict::Rejected;
  }
};

struct RoundPlan {
  /// An empty list ends the measurement.
  std::vector<Variant *> Variants;
  /// For the progress line.
  std::string Activity;
};

/// What the experiment has learned about the untouched build.
struct Baseline {
  Build Products;
  double RunSeconds = 0;
  /// Why builds cannot load our plugin, which pragmas need; empty if they do.
  std::string WhyNoPlugin;
  /// What the output check compares, in words.
  std::string Checked;
  /// Files that differ between its own runs, and so are not compared.
  Words Nondeterministic;

  bool hasPlugin() const { return WhyNoPlugin.empty(); }
};

class Experiment {
public:
  /// Show puts the current activity on the progress line.
  Experiment(const Request &Asked, Context &Ctx,
             std::function<void(const llvm::Twine &)> Show)
      : Asked(Asked), Ctx(Ctx), Show(std::move(Show)) {}

  /// Locks the tree, makes the untouched build and records its output, and
  /// calls Body. Then it restores the untouched build and its files, even after
  /// a failure. The other members are for use within Body. AfterFirstBuild
  /// can end the experiment before any run.
  llvm::Error run(llvm::function_ref<llvm::Error()> Body,
                  llvm::function_ref<llvm::Error()> AfterFirstBuild = nullptr);

  const Baseline &baseline() const { return Untouched; }
  const VariantBuilder &builder() const { return Builder; }
  /// A profile of the untouched program, which may be empty. For exact counts,
  /// it makes and runs one more build, with counters. If that is not possible,
  /// the profile is that of the last untouched run. Call this before measure().
  pipeline::RunPointer profile();

  /// An empty Compiler means that of the untouched build.
  llvm::Expected<Variant> build(llvm::StringRef Compiler, const Words &Flags,
                                llvm::ArrayRef<Replacement> Edits = {},
                                const LoopHints &Hints = {});
  /// Runs a build once for its profile, which has no findings. Null if that
  /// fails.
  pipeline::RunPointer profileOf(const Build &Products);

  /// Runs rounds for as long as Plan names variants, and adds the results to
  /// them. A variant that failed is not run again. It is an error if the
  /// untouched build fails or changes its output, or if a signal interrupts.
  llvm::Error measure(llvm::function_ref<RoundPlan(size_t RoundsDone)> Plan);
  /// The expected duration of one round, with its checks and profiles.
  double secondsFor(size_t NumVariants) const {
    return (NumVariants + 1) * CostSeconds;
  }

  /// The loops to time in variants that ask for it.
  std::vector<HotLoop> Loops;
  /// Whether runs preload the sampler. Without it no loop is timed, but
  /// the wall time has no overhead.
  bool Sampled = true;

private:
  struct RunTimes;

  llvm::Error prepare(llvm::function_ref<llvm::Error()> AfterFirstBuild);
  void restore();
  /// Runs the installed build, and returns its wall time.
  llvm::Expected<double> runCommand(double MostSeconds);
  llvm::Error runUntouched();
  /// Null if the last run left none. Diagnose adds findings.
  pipeline::RunPointer lastProfile(bool Diagnose = false) const;
  Words pluginFlags() const;
  llvm::Error runOnce(Variant *Subject, bool TimesLoops,
                      std::map<Variant *, RunTimes> &Times);

  const Request &Asked;
  Context &Ctx;
  std::function<void(const llvm::Twine &)> Show;
  Journal Undo;
  VariantBuilder Builder{Asked, Ctx, Undo};
  OutputVerifier Verifier{Asked, Ctx};
  Baseline Untouched;
  bool HasVariants = false;
  /// The mean duration of a run in the last round, with its check.
  double CostSeconds = 0;
};

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_EXPERIMENT_H
