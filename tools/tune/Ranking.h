//===- Ranking.h - What the races have shown --------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_TUNE_RANKING_H
#define LOOPREPORT_TOOLS_TUNE_RANKING_H

#include "tools/tune/Experiment.h"

namespace loopreport::tune {

using CandidateList = std::vector<Candidate *>;

/// The least gains that are worth a change.
inline constexpr double LeastGain = 1.03;
inline constexpr double LeastLoopGain = 1.05;

/// Turns entrants' times into the verdicts and the advice of Result.
class Ranking {
public:
  explicit Ranking(TuneResult &Result) : Result(Result) {}

  /// The flags of those trials, each once.
  Words flagsOf(llvm::ArrayRef<size_t> Trials) const;

  Trial &trialOf(const Candidate &Single);

  /// Null for flags, or if the loop is gone.
  const PairedTimes *ownLoop(const Candidate &Single);

  /// Above 1 if it may be worth having. A loop's own time shows a pragma's gain
  /// better than the program's.
  double promiseOf(const Candidate &Single);

  Verdict verdictOf(const Candidate &Single, double Alpha);

  void judge(const Candidate &Single, double Alpha);

  /// The most promising sound trial of each group.
  CandidateList bestOfGroups(const CandidateList &Screened);

  /// Sets of trials, each preferred to those after it: the best winner, all of
  /// them, and those with the flags that may only help others.
  std::vector<std::vector<size_t>> combinations(const CandidateList &Winners,
                                                const CandidateList &Leaders);

  /// Winners have shown their worth already; other changes must do so here.
  bool beats(const Candidate &Larger, const Candidate &Smaller) const;

  void recommend(const Candidate &Chosen);

private:
  TuneResult &Result;
};

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_RANKING_H
