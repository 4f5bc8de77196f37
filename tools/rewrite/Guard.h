//===- Guard.h - The run-time test that a proof rests on --------*- C++ -*-===//
//
//     const size_t y_from = (size_t)y, y_to = y_from + sizeof *y * n;
//     const size_t a_from = (size_t)a, a_to = a_from + sizeof *a * n * m;
//     if (y_to <= a_from || a_to <= y_from)
//
// Addresses are compared as integers, since C gives no order to pointers into
// different objects, and a pointer past an array's end need not exist.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REWRITE_GUARD_H
#define LOOPREPORT_TOOLS_REWRITE_GUARD_H

#include "tools/rewrite/Printer.h"
#include "tools/rewrite/Proof.h"

namespace loopreport::rewrite {

Guard guardFor(const Nest &Original, const Nest &Changed, Prover &Proof);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_GUARD_H
