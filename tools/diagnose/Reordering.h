//===- Reordering.h - Advice that changes the order of iterations -*- C++ -*-=//
//
// Such advice is given only where the source shows it to be legal and neither
// the machine code nor the run contradicts that. Each function here words the
// change with all that it needs, or else a safe alternative.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_REORDERING_H
#define LOOPREPORT_TOOLS_DIAGNOSE_REORDERING_H

#include "tools/diagnose/Fixes.h"

namespace loopreport::diagnose {

/// Where the loop's own `for` or `do` is, if it is known by its directive.
report::Location headerOf(const RuleContext &C);
/// The loop of the report that is around this one and starts at \p Where.
const report::Loop *enclosingAt(const RuleContext &C,
                                const report::Location &Where);
/// The end of any advice that changes the order of a nest's iterations.
Advice provisoFor(const dependence::Ruling &Legal);

/// Whether the vector code's run-time check found that the arrays overlap.
bool failedOverlapCheck(const report::Loop &Checked);

/// Whether a pragma may promise that the iterations are independent.
const dependence::Ruling &mayPromiseIndependence(const RuleContext &C);
/// The same for a loop whose vector code is passed by, perhaps because its
/// arrays overlap.
bool mayOverruleOverlapCheck(const RuleContext &C);
/// Whether the loop may change places with the one at \p Outer.
const dependence::Ruling &mayInterchange(const RuleContext &C,
                                         const report::Location &Outer);
bool mayRestrict(const RuleContext &C, llvm::ArrayRef<std::string> Parameters);
/// Whether the iterations may run in any order at all.
bool mayRegroup(const RuleContext &C);
/// Whether code under a test may run when the test fails.
bool maySpeculate(const RuleContext &C);

/// A stream that a legal interchange would make unit, mending more than it
/// spoils; that with the nearest loop.
const report::Stream *interchangeable(const RuleContext &C);
/// How to make \p Strided, which is contiguous in an outer loop, cheaper.
Advice columnAdvice(const RuleContext &C, const report::Stream &Strided);
/// The same where only the source shows such a loop; empty if it shows none.
Advice columnAdvice(const RuleContext &C);
/// "make the loop over `i` at line 3 the innermost", for the loop around this
/// one or for \p Outer; empty if that is illegal.
Advice innermostAdvice(const RuleContext &C);
Advice innermostAdvice(const RuleContext &C, const report::Location &Outer);

/// That, or else another way to make short entries longer.
Advice longerEntriesAdvice(const RuleContext &C);
/// How to overlap this loop's recurrence with those of other entries; empty if
/// they depend on each other.
Advice sideBySideAdvice(const RuleContext &C);

/// How to take its sums out of memory; empty if none may be.
Advice localSumAdvice(const RuleContext &C);
/// How to promise that the iterations are independent, or what to do instead.
Advice independenceAdvice(const RuleContext &C);
/// How to add `omp simd` with the clauses that the loop needs and \p Extra;
/// empty if that is illegal.
Advice simdAdvice(const RuleContext &C, llvm::StringRef Extra = "");
/// How to let the loop's floating-point reductions, one of them \p At, be
/// reordered.
Advice reductionAdvice(const RuleContext &C, const report::Location &At);
/// How to share out this loop or one around it; empty if none may be.
Advice parallelAdvice(const RuleContext &C);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_REORDERING_H
