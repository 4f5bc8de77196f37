//===- Subscripts.h - Whether two accesses can meet -------------*- C++ -*-===//
//
// Equal subscripts, the loops' bounds and an order of iterations make a system
// of inequalities. If Fourier-Motzkin elimination finds that it has no
// solution, there is no such dependence. A subscript like `i * n + j` is first
// split into `i` and `j`, where the bounds keep `j` within a row.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_SUBSCRIPTS_H
#define LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_SUBSCRIPTS_H

#include "tools/diagnose/dependence/Effects.h"

namespace loopreport::dependence {

/// The iteration of the first access, against that of the second.
enum class Order : uint8_t { Earlier, Same, Later };
using Directions = std::vector<std::pair<LoopId, Order>>;

/// Whether the paths of \p First and \p Second may lead to one element, within
/// one entry of \p Outer and with \p Wanted for the loops that it lists.
bool mayDepend(const Effects &Body, const Access &First, const Access &Second,
               LoopId Outer, const Directions &Wanted);

} // namespace loopreport::dependence

#endif // LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_SUBSCRIPTS_H
