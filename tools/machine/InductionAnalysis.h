//===- InductionAnalysis.h - How values change in a loop --------*- C++ -*-===//
//
// Each counter or pointer that a loop steps is rewritten as its first value
// plus a step times the loop's trips. Two registers that walk one array then
// differ by a constant, however the compiler chose to keep them.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_INDUCTIONANALYSIS_H
#define LOOPREPORT_TOOLS_MACHINE_INDUCTIONANALYSIS_H

#include "tools/machine/Trace.h"

#include "llvm/ADT/DenseMap.h"

namespace loopreport::machine {

struct Evolution {
  /// The part of the change that is a known constant.
  int64_t Step = 0;
  /// Whether it also changes by an amount that is fixed, but set at run time.
  bool AtRunTime = false;
  bool Irregular = false;

  bool isInvariant() const { return !Step && !AtRunTime && !Irregular; }
  bool operator==(const Evolution &) const = default;
};

/// An address in a loop, as pointer + offset + index.
struct AddressParts {
  /// The sum of the invariant unknowns that are added unscaled. It has no
  /// constant term, and no unknown at all in the address of a global.
  Value Pointer;
  /// Whether an unscaled unknown varies, or is subtracted, so that the real
  /// pointer may not be in Pointer.
  bool PointerVaries = false;
  /// Whether the index is 0 in the first trip of every loop.
  bool IndexStartsAtZero = true;
};

class InductionAnalysis {
public:
  InductionAnalysis(const ControlFlow &Function, const Nest &Loops);

  const Traced &operator[](uint32_t Instruction) const {
    return Traces[Instruction];
  }

  /// Rewrites a value as a function of the loops' trips.
  Value expand(Value Expression);
  /// How a value changes over one trip of In, with inner loops' trips held
  /// constant.
  Evolution evolution(Value Expression, LoopId In);
  AddressParts split(Value Address, LoopId In);
  /// The one unknown that a value adds unscaled. Of two, either may be the
  /// distance between arrays that share a counter.
  std::optional<SymbolId> pointerIn(Value Expression);
  /// That of an address, and then that of the address that it was loaded from.
  std::vector<SymbolId> pointersTo(Value Address);
  Value atEntry(Reg General) const { return Unknowns.valueOf(General); }
  /// The value if it is a constant, or the constant address that it was loaded
  /// from; otherwise 0.
  uint64_t slotOrConstant(Value Expression);
  /// The constant term that a value has on one of the paths that lead to it.
  int64_t firstConstant(Value Expression);
  /// The number that the value, less its constant term, is a multiple of; 0 if
  /// it is only a constant. Absent if it depends on anything but trips.
  std::optional<uint64_t> granule(Value Expression);

private:
  bool resolve(SymbolId Id);
  void addLeaves(Value Expression, LoopId In,
                 llvm::SmallVectorImpl<Value> &Leaves);
  Evolution evolutionOf(SymbolId Id, LoopId In);
  Evolution derive(SymbolId Id, LoopId In);
  bool isReloaded(SymbolId Id, LoopId In);
  Evolution ofLoad(SymbolId Id, LoopId In);

  const Nest &Loops;
  Symbols Unknowns;
  std::vector<Traced> Traces;
  /// By address, the loop and value of each store that is not to a slot.
  std::multimap<Value, std::pair<LoopId, Value>> Stores;
  llvm::DenseMap<SymbolId, Value> Resolved;
  /// Both caches are cleared whenever Resolved grows.
  llvm::DenseMap<uint32_t, Value> Expanded;
  llvm::DenseMap<std::pair<SymbolId, LoopId>, Evolution> Known;
  unsigned Depth = 0;
};

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_INDUCTIONANALYSIS_H
