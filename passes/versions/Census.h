//===- Census.h - The versions of each loop before vectorizing --*- C++ -*-===//
//
// By now inlining, unswitching, peeling and full unrolling are done, and each
// IR loop still does one source iteration a trip. Each gets an account of its
// own that tallies its iterations, and so does the code left outside them.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_VERSIONS_CENSUS_H
#define LOOPREPORT_PASSES_VERSIONS_CENSUS_H

#include "passes/analysis/Analyses.h"
#include "passes/ledger/Ledger.h"

namespace loopreport {

/// Opens the version accounts of \p F, which must have a page. Returns the one
/// that each IR loop of \p A belongs to.
llvm::DenseMap<const llvm::Loop *, AccountId>
takeCensus(Ledger &Books, llvm::Function &F, Analyses &A);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_VERSIONS_CENSUS_H
