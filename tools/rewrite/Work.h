//===- Work.h - A guess at what limits a nest -------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REWRITE_WORK_H
#define LOOPREPORT_TOOLS_REWRITE_WORK_H

#include "tools/rewrite/Nest.h"

namespace loopreport::rewrite {

/// How an access moves as a counter steps.
enum class Stride : uint8_t { None, Unit, Long };

Stride strideOf(const Access &Use, SymbolId Counter);

/// The accesses of a tree's most deeply nested statements, which are most of
/// its work.
class Work {
public:
  Work(const Nest &Loops, const Node &Tree);

  /// What it writes: an element, or else a local. Null if it writes nothing.
  const Access *target() const;
  size_t count(SymbolId Counter, Stride Kind) const;
  /// Whether its iterations wait for each other, by the look of the subscripts.
  bool isSerialIn(SymbolId Counter) const;
  /// Whether it reads something that moves with \p Along, and that all
  /// iterations of \p Across share.
  bool shares(SymbolId Along, SymbolId Across) const;
  /// Roughly the cycles of an iteration, with \p Counter innermost.
  double cost(SymbolId Counter) const;

  SymbolId Innermost = 0;

private:
  bool isLocal(const Access &Use) const {
    return Loops.Arrays[Use.Array].Address.empty();
  }

  const Nest &Loops;
  std::vector<const Access *> Uses;
};

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_WORK_H
