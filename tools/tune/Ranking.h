//===- Ranking.h - From measured times to verdicts and advice ---*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_TUNE_RANKING_H
#define LOOPREPORT_TOOLS_TUNE_RANKING_H

#include "tools/tune/Experiment.h"

namespace loopreport::tune {

/// A variant that holds the change of one trial, or those of several winners.
/// A parameter named Single must hold exactly one.
struct Candidate : Variant {
  /// Indices into TuneResult::Trials.
  std::vector<size_t> Trials;
};

using CandidateList = std::vector<Candidate *>;

/// The smallest speed-ups that are worth a change: of the program, and of the
/// loop that a pragma is for or the nest that a rewrite replaces.
inline constexpr double LeastGain = 1.03;
inline constexpr double LeastLoopGain = 1.05;
/// A rewrite must be this much faster than a simpler change to take its place.
/// An exact change is simpler than one that is not, and otherwise the shorter.
inline constexpr double LeastGainOfLonger = 1.15;

/// Whether a trial that was measured again goes on to the last stage. Long runs
/// allow few rounds, in which even a nest that is much faster may not be
/// significant. The last stage must still show a gain.
bool isWinner(const Trial &Confirmed);

/// Turns candidates' times into the verdicts and the advice of Result.
class Ranking {
public:
  explicit Ranking(TuneResult &Result) : Result(Result) {}

  /// The flags of those trials, without repeats.
  Words flagsOf(llvm::ArrayRef<size_t> Trials) const;

  Trial &trialOf(const Candidate &Single);

  /// The times of the loop or nest that the trial is for. Null if it is for the
  /// whole program, if the build no longer has that loop, or if a nest seems to
  /// save far more time than the program does.
  const PairedTimes *ownLoop(const Candidate &Single);

  /// The ratio of the shortest times over the smallest worthwhile gain, so a
  /// value above 1 is promising. A pragma or rewrite is scored by ownLoop(),
  /// which shows a gain more clearly than the program's time.
  double scoreOf(const Candidate &Single);

  /// Whether one run is enough to drop it: it is much slower than the untouched
  /// build, or than a correct one of Rivals in its group.
  bool isHopeless(const Candidate &Single, const CandidateList &Rivals);

  /// Slower if the program or the trial's loop is slower; otherwise Faster if
  /// either is faster. A change must be significant at level Alpha, and its
  /// estimate must reach LeastGain or, for the loop, LeastLoopGain.
  Verdict verdictOf(const Candidate &Single, double Alpha);

  /// Stores the verdict and the speed-ups in the candidate's trial. A wrong
  /// output makes it Rejected, and a failed run makes it Failed.
  void judge(const Candidate &Single, double Alpha);

  /// The leaders: in each Change::Group, the candidate with a correct output
  /// and the best score. Each of a change's assumptions lowers its score a
  /// little. Of rewrites, it is the simplest within LeastGainOfLonger of that.
  CandidateList bestOfGroups(const CandidateList &Screened);

  /// The sets of trials for the last stage, simplest first: the best winner;
  /// all winners; and all winners with the Leaders' -O3 and -march=native,
  /// which may help a pragma though they gained nothing alone. If an edit won,
  /// the sets after the first add the edits and pragmas, then those two flags,
  /// and then the other flags. Only the first set can use another compiler. Of
  /// winners that conflict, a set has those that save the most time together,
  /// or simpler ones within LeastGainOfLonger.
  std::vector<std::vector<size_t>> combinations(const CandidateList &Winners,
                                                const CandidateList &Leaders);

  /// Chooses among the Finalists, which are correct and in the order of
  /// combinations(). The best becomes the advice if the program is
  /// significantly faster, or if a changed loop is and the program's ratio is
  /// above 1. Otherwise it warns.
  void recommend(const CandidateList &Finalists);

private:
  /// Those of ownLoop(), or else the program's.
  const PairedTimes &ownTimes(const Candidate &Single);
  double secondsSaved(const Candidate &Single);

  /// Lower for simpler changes: whether one is inexact, and the bytes they add.
  std::pair<bool, ptrdiff_t> complexityOf(const CandidateList &Singles);
  /// The nest of one of the rewrites that holds all the other changes.
  std::optional<size_t> commonNest(const CandidateList &Singles);
  /// Whether to prefer Single to all of Rivals, which conflict with it. The
  /// less simple side must lead by LeastGainOfLonger on their common nest, and
  /// by LeastGain on the program.
  bool outweighs(Candidate *Single, const CandidateList &Rivals);
  /// The Winners by the time that they save, less those that must give way to
  /// rewrites or pragmas in the same lines.
  CandidateList withoutOutweighed(CandidateList Winners);

  /// Whether to prefer the larger set of changes. If all of them are winners it
  /// need only measure faster. Otherwise it must be significantly faster, and
  /// so must flags beside an edit, which may have replaced the code they
  /// helped.
  bool beats(const Candidate &Larger, const Candidate &Smaller) const;

  TuneResult &Result;
};

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_RANKING_H
