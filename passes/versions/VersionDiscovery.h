//===- VersionDiscovery.h - The versions of each loop -----------*- C++ -*-===//
//
// Just before the vectorizer, inlining, unswitching, peeling and full unrolling
// are done, and each IR loop still does one source iteration a trip. Each IR
// loop becomes a version, with a TrackedLoop that counts its iterations. So
// does the code that peeling or unrolling left outside any IR loop.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_VERSIONS_VERSIONDISCOVERY_H
#define LOOPREPORT_PASSES_VERSIONS_VERSIONDISCOVERY_H

#include "passes/analysis/Analyses.h"
#include "passes/ledger/Ledger.h"

namespace loopreport {

/// Adds the versions of \p F, which must have a FunctionState. Returns
/// the one that each IR loop of \p A belongs to.
llvm::DenseMap<const llvm::Loop *, TrackedId>
discoverVersions(Ledger &TheLedger, llvm::Function &F, Analyses &A);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_VERSIONS_VERSIONDISCOVERY_H
