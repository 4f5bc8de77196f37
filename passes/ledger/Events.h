//===- Events.h - What a stretch of code does to loop counts ----*- C++ -*-===//
//
// A source loop has two events. It *starts* when control reaches the loop
// statement, and it *iterates* each time its body begins. An *entry* is an
// iteration that directly follows a start, so a loop whose first test fails has
// started but was not entered. Until that first iteration, the start is
// *pending*.
//
// An Effect summarizes any sequence of one loop's events in constant space, and
// Effect::then() composes two summaries. With s for start and i for iterate:
//
//     events   Iterations  Entries  TakesStart  After
//     s        0           0        no          Yes
//     i        1           0        yes         No
//     s i i    2           1        no          No
//     i s      1           0        yes         Yes
//
// So when a pass merges or unrolls blocks, the merged node needs one Effect for
// each loop, however many iterations it holds.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_LEDGER_EVENTS_H
#define LOOPREPORT_PASSES_LEDGER_EVENTS_H

#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <optional>
#include <utility>

namespace loopreport {

/// Index of a TrackedLoop in the Ledger.
using TrackedId = uint32_t;

struct Effect {
  /// Whether a start is pending after the code.
  enum class Pending : uint8_t { AsBefore, Yes, No };

  int64_t Iterations = 0;
  /// The entries that happen whatever came before this code.
  int64_t Entries = 0;
  /// Whether the first event is an iteration, which is one more entry if a
  /// start was pending before this code.
  bool TakesStart = false;
  Pending After = Pending::AsBefore;
  /// Whether the figures are a guess. A run that executes this code has null
  /// counts for the loop; any other run still has exact ones.
  bool Inexact = false;

  static Effect inexact() { return {0, 0, false, Pending::AsBefore, true}; }
  static Effect start() { return {0, 0, false, Pending::Yes}; }
  static Effect iterate() { return {1, 0, true, Pending::No}; }
  /// Iterations that leave a pending start alone, as those of a version do.
  static Effect iterations(int64_t Count) { return {Count}; }

  Effect then(const Effect &Next) const;
  Effect repeated(int64_t Times) const;
  /// An effect E for which E.then(iterate()) equals this one. Absent if this
  /// one is inexact, or does not end in an iteration.
  std::optional<Effect> withoutLastIteration() const;

  /// Whether the loop starts in this code.
  bool starts() const { return Entries != 0 || After == Pending::Yes; }
  /// Whether both count the same, whatever they leave pending.
  bool countsLike(const Effect &Other) const {
    return Iterations == Other.Iterations && Entries == Other.Entries &&
           TakesStart == Other.TakesStart && Inexact == Other.Inexact;
  }
  bool operator==(const Effect &) const = default;
};

/// The Effect of one stretch of code on each tracked loop.
class Events {
public:
  using Item = std::pair<TrackedId, Effect>;

  Effect get(TrackedId Id) const;
  void set(TrackedId Id, const Effect &Value);
  void append(TrackedId Id, const Effect &Next) { set(Id, get(Id).then(Next)); }
  void append(const Events &Next);

  bool empty() const { return Items.empty(); }
  auto begin() const { return Items.begin(); }
  auto end() const { return Items.end(); }
  bool operator==(const Events &) const = default;

private:
  /// Sorted by tracked loop, without those that the code leaves alone.
  llvm::SmallVector<Item, 0> Items;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_EVENTS_H
