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

/// Whether a store to one might reach the other, for all that C says.
bool mayOverlap(const Storage &First, const Storage &Second);
/// If \p Changed keeps the order of all iterations, \p OnlyOf is the storage
/// that no store may reach.
Guard guardFor(const Nest &Original, const Nest &Changed, Prover &Proof,
               const std::set<size_t> *OnlyOf = nullptr);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_GUARD_H
