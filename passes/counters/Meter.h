//===- Meter.h - Formulas over as few counters as possible ------*- C++ -*-===//
//
// Answers "how often does this run?" with a formula, and remembers the counters
// that the answers need. A loop with constant trips needs no counter at all.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_COUNTERS_METER_H
#define LOOPREPORT_PASSES_COUNTERS_METER_H

#include "passes/counters/FlowTree.h"
#include "passes/counters/Storage.h"
#include "passes/facts/Facts.h"

#include <set>

namespace loopreport {

/// Adds \p Times x \p Term to \p Sum.
void addScaled(facts::Formula &Sum, const facts::Formula &Term, int64_t Times);

class Meter {
public:
  /// \p S must be fresh, and stay as it is until install().
  Meter(const Sheet &S, Analyses &A);

  /// All four fail if they would need code where none can go.
  std::optional<facts::Formula> measure(const Weights &Sum);
  std::optional<facts::Formula> iterations(AccountId Id);
  std::optional<facts::Formula> entries(AccountId Id);
  /// How often the run gets to where account \p Id is in doubt.
  std::optional<facts::Formula> doubts(AccountId Id);
  bool hasDoubts(AccountId Id);

  /// The sum of the values that \p Amount has at \p Before.
  facts::Formula total(llvm::Value *Amount, llvm::Instruction *Before);

  /// Changes the function. Returns its counters, or null if it needs none.
  llvm::GlobalVariable *install(const Hazards &Risks);
  uint32_t size() const { return NumCounters; }
  /// See facts::Function::Steps. It is known after install().
  const std::vector<uint32_t> &steps() const { return Steps; }

private:
  /// An account whose entries depend on the path taken, and are counted with a
  /// flag that each start sets and each iteration clears.
  struct Flag {
    AccountId Id;
    uint32_t Counter;
    std::set<Sheet::Place> Read;
  };

  facts::Formula chord(Sheet::Place Where);
  llvm::Instruction *codeAt(Sheet::Place Where);
  void installTripCounts();
  void installFlag(const Flag &Which, llvm::AllocaInst *Slot);

  const Sheet &S;
  Analyses &A;
  CountedLoops Counted;
  FlowTree Tree;
  std::map<const llvm::Loop *, std::optional<Weights>> LoopEntries;
  /// Where each account has events.
  std::map<AccountId, EffectsByPlace> Effects;

  uint32_t NumCounters = 0;
  std::vector<uint32_t> Steps;
  std::map<Sheet::Place, uint32_t> Chords;
  std::vector<Flag> Flags;
  std::vector<Increment> Increments;
  std::map<Sheet::Place, llvm::Instruction *> Points;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_COUNTERS_METER_H
