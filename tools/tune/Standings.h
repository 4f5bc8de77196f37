//===- Standings.h - What the races have shown ------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_TUNE_STANDINGS_H
#define LOOPREPORT_TOOLS_TUNE_STANDINGS_H

#include "tools/tune/Race.h"

namespace loopreport::tune {

using Field = std::vector<Entrant *>;

/// The least gains that are worth a change.
inline constexpr double LeastGain = 1.03;
inline constexpr double LeastLoopGain = 1.05;

/// Turns entrants' times into the verdicts and the advice of Result.
class Standings {
public:
  explicit Standings(Outcome &Result) : Result(Result) {}

  /// The flags of those trials, each once.
  Words flagsOf(llvm::ArrayRef<size_t> Trials) const;

  Trial &trialOf(const Entrant &Single);

  /// Null for flags, or if the loop is gone.
  const Pairs *ownLoop(const Entrant &Single);

  /// Above 1 if it may be worth having. A loop's own time shows a pragma's gain
  /// better than the program's.
  double promiseOf(const Entrant &Single);

  Verdict verdictOf(const Entrant &Single, double Alpha);

  void judge(const Entrant &Single, double Alpha);

  /// The most promising sound trial of each group.
  Field bestOfGroups(const Field &Screened);

  /// Sets of trials, each preferred to those after it: the best winner, all of
  /// them, and those with the flags that may only help others.
  std::vector<std::vector<size_t>> combinations(const Field &Winners,
                                                const Field &Leaders);

  /// Winners have shown their worth already; other changes must do so here.
  bool beats(const Entrant &Larger, const Entrant &Smaller) const;

  void recommend(const Entrant &Chosen);

private:
  Outcome &Result;
};

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_STANDINGS_H
