//===- Reasons.h - Why a loop was or was not vectorized ---------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_DESCRIBE_REASONS_H
#define LOOPREPORT_PASSES_DESCRIBE_REASONS_H

#include "passes/ledger/Ledger.h"

namespace loopreport {

/// The vectorizer's remarks on a version of the loop at \p Where, without those
/// that say nothing. If it gave no reason for leaving the version scalar, one
/// is made up from what became of the loop. \p Notes may be null.
std::vector<CompilerRemark> reasonsFor(const facts::Version &Version,
                                       const VersionNotes *Notes,
                                       Position Where);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_DESCRIBE_REASONS_H
