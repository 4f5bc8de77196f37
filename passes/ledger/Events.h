//===- Events.h - What a stretch of code does to loop counts ----*- C++ -*-===//
//
// A source loop has two events: it *starts*, and its body *iterates*. An entry
// is an iteration that directly follows a start. An Effect sums up any sequence
// of these events, and the Effects of two stretches of code compose.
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
  /// Whether a start is waiting for its first iteration afterwards.
  enum class Pending : uint8_t { AsBefore, Yes, No };

  int64_t Iterations = 0;
  /// Entries whose start and first iteration both lie in the stretch.
  int64_t Entries = 0;
  /// Whether its first iteration is an entry too, if a start was waiting.
  bool TakesStart = false;
  Pending After = Pending::AsBefore;
  /// Whether the figures are a guess. A run that gets here has no exact counts
  /// for the tracked loop, and one that does not still has.
  bool Inexact = false;

  static Effect inexact() { return {0, 0, false, Pending::AsBefore, true}; }
  static Effect start() { return {0, 0, false, Pending::Yes}; }
  static Effect iterate() { return {1, 0, true, Pending::No}; }
  /// Iterations for a tracked loop that has no entries.
  static Effect iterations(int64_t Count) { return {Count}; }

  Effect then(const Effect &Next) const;
  Effect repeated(int64_t Times) const;
  /// What is left once a last iteration is taken off, if it ends with one.
  std::optional<Effect> withoutLastIteration() const;

  /// Whether a start lies in the stretch.
  bool starts() const { return Entries != 0 || After == Pending::Yes; }
  /// Whether both count the same, whatever they leave waiting.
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
