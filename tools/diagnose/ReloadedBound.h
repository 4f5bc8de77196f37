//===- ReloadedBound.h - Reloaded bounds and pointers -----------*- C++ -*-===//
//
// A store of a `char` may change any object, a store of an `int` any other
// `int`, and a call anything that it can reach. So this loop loads the vector's
// size and its pointer in every iteration, and cannot be vectorized:
//
//     for (size_t i = 0; i < bytes.size(); ++i)
//       bytes[i] += 3;
//
// The machine code or a remark shows the loads, and the source names them.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_RELOADEDBOUND_H
#define LOOPREPORT_TOOLS_DIAGNOSE_RELOADEDBOUND_H

#include "tools/diagnose/Advice.h"

namespace loopreport::diagnose {

class RuleContext;

/// What a loop reloads, as the source spells it. Both are empty if the source
/// cannot be read.
struct ReloadedValues {
  std::vector<std::string> Bounds;
  /// The pointers of its arrays, and terms of their subscripts.
  std::vector<std::string> AddressParts;

  std::vector<std::string> all() const;
};

/// \p Uncountable is whether the compiler said that it has no trip count.
std::optional<ReloadedValues> findReloads(const RuleContext &C,
                                          bool Uncountable);

/// "copy `n` to a local variable before the loop, ..."
Advice localCopyAdvice(const ReloadedValues &Reloaded);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_RELOADEDBOUND_H
