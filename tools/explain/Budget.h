//===- Budget.h - When the program pauses, and for how long -----*- C++ -*-===//
//
// A run under --explain may take twice the plain run's time, plus 3 s. Nobody
// knows beforehand how long the program will run or what it will do next, so
// each pause takes only a part of the time that the run has earned so far.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_EXPLAIN_BUDGET_H
#define LOOPREPORT_TOOLS_EXPLAIN_BUDGET_H

#include <algorithm>
#include <cstdint>

namespace loopreport::explain {

/// All times are in nanoseconds.
struct Budget {
  /// The wall time in which the program has run, and in which it was paused.
  uint64_t Running = 0;
  uint64_t Paused = 0;
  /// The CPU time of its samples.
  uint64_t Sampled = 0;

  /// The rest is kept for overruns, and for refilling the caches.
  uint64_t left() const {
    uint64_t Earned = 2'300 * Ms + (Running * 3 / 4);
    return Earned - std::min(Earned, Paused);
  }

  /// Early code is often only the program's setup, so it gets less.
  uint64_t nextPause() const {
    return std::min({left() * 2 / 3, (700 * Ms) + (8 * Running), 4'000 * Ms});
  }

  /// The time in code that has not been traced which begins the next pause. A
  /// short trace cannot fill L3, so the run saves up for a long one, unless
  /// much of it is unexplained.
  uint64_t untracedBeforePause() const {
    if (nextPause() < 150 * Ms)
      return UINT64_MAX;
    return std::max(20 * Ms, Sampled / (nextPause() < 700 * Ms ? 3 : 50));
  }

  /// A loop's data may change as the program goes on, so all code counts as
  /// untraced again each time the run has grown this much since \p LastSampled.
  /// Without counts, rates come from the traces, and so must follow the loop's
  /// pace more closely, as far as there is time to spare.
  bool outgrew(uint64_t LastSampled, bool IsCounted) const {
    double Growth = IsCounted || left() < 1'000 * Ms ? 4 : 1.4;
    return Sampled >= Growth * std::max(LastSampled, 50 * Ms);
  }

  static constexpr uint64_t Ms = 1'000'000;
};

} // namespace loopreport::explain

#endif // LOOPREPORT_TOOLS_EXPLAIN_BUDGET_H
