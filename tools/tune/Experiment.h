//===- Experiment.h - Building, checking and timing variants ----*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_TUNE_EXPERIMENT_H
#define LOOPREPORT_TOOLS_TUNE_EXPERIMENT_H

#include "tools/tune/Runner.h"
#include "tools/tune/VariantBuilder.h"

#include <random>

namespace loopreport::tune {

/// Times of one thing in two builds, from the same rounds.
struct PairedTimes {
  std::vector<double> Untouched;
  std::vector<double> Changed;

  /// The geometric mean of the pairs' ratios, with Student's interval, which
  /// misses the true ratio with probability Alpha. Nothing is known from fewer
  /// than two pairs. A ratio within MinEffect of 1 is not a change.
  Speedup speedup(double Alpha = 0.05, double MinEffect = 1) const;
  /// By the best time of each, which one slow run does not sway; 1 if empty.
  double promise() const;
};

struct Candidate {
  Build Made;
  /// Indices into TuneResult::Trials.
  std::vector<size_t> Trials;
  bool TimesLoops = false;

  PairedTimes Program = {};
  /// One for each hot loop.
  std::vector<PairedTimes> Loops = {};
  /// How it failed, if it did; it then runs no more.
  std::string Failure = {};
  std::optional<Difference> Differs = {};

  bool isSound() const { return Failure.empty() && !Differs; }
};

class Experiment {
public:
  Experiment(VariantBuilder &Builder, Runner &Runs, OutputVerifier &Verifier,
             Build Untouched, llvm::ArrayRef<HotLoop> Loops, double RunSeconds)
      : Builder(Builder), Runs(Runs), Verifier(Verifier),
        Untouched(std::move(Untouched)), Loops(Loops), RunSeconds(RunSeconds),
        CostSeconds(RunSeconds) {}

  /// Runs each once, and the untouched build, in a new order. Fails if that one
  /// does, or on an interruption.
  llvm::Error round(llvm::ArrayRef<Candidate *> All,
                    llvm::function_ref<void()> BeforeEach);

  /// Without the sampler no loop is timed, and the program's time is the one
  /// that its users will see.
  bool Sampled = true;

  /// What a round of so many takes, with checks and profiles.
  double secondsFor(size_t Candidates) const {
    return (Candidates + 1) * CostSeconds;
  }

private:
  VariantBuilder &Builder;
  Runner &Runs;
  OutputVerifier &Verifier;
  Build Untouched;
  llvm::ArrayRef<HotLoop> Loops;
  double RunSeconds;
  double CostSeconds;
  std::mt19937 Shuffler;
};

/// The error for an untouched build whose runs disagree.
llvm::Error nondeterminismError(const Difference &Found);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_EXPERIMENT_H
