//===- Verifier.h - Checking the ledger's invariants ------------*- C++ -*-===//
//
// The ledger rests on assumptions about LLVM's passes, such as that a pass
// which changes control flow says so. A new release of LLVM or another plugin
// may break one. The verifier checks that:
//
// - the shadow CFG is a graph: each edge is listed once at each of its ends;
// - it has the blocks, the edges and the calls that its function has now;
// - no event is on the Entry or Exit node or their edges, and each names one of
//   the function's own tracked loops;
// - only source loops have entries, and each version belongs to a source loop;
// - each inexact loop has a reason to give the user.
//
// A failed check never stops a user's build. It makes all of that function's
// counts null, with the failure as the reason. With LOOPREPORT_VERIFY_LEDGER=1,
// as in the tests, the checks run after every pass and a failure is fatal.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_LEDGER_VERIFIER_H
#define LOOPREPORT_PASSES_LEDGER_VERIFIER_H

#include "passes/ledger/Ledger.h"

#include "llvm/Support/Error.h"

namespace loopreport {

/// Whether LOOPREPORT_VERIFY_LEDGER is 1.
bool verifiesStrictly();

/// Returns the first invariant that the ledger of \p F breaks, if any.
llvm::Error verifyLedger(Ledger &TheLedger, const llvm::Function &F);

/// Gives \p F, which must have a FunctionState, a valid shadow CFG on which all
/// its loops are inexact because of \p Problem. Ends the process instead if
/// verifiesStrictly().
void reportBrokenAssumption(Ledger &TheLedger, llvm::Function &F,
                            const llvm::Twine &Problem);

/// Reports what verifyLedger() finds as a broken assumption. \p When completes
/// the message, as in "after GVNPass".
void verifyOrRecover(Ledger &TheLedger, llvm::Function &F,
                     const llvm::Twine &When);

/// Gives \p F a new shadow CFG on which all of its loops are inexact.
void giveUp(Ledger &TheLedger, llvm::Function &F, llvm::StringRef Why);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_VERIFIER_H
