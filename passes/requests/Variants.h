//===- Variants.h - Copies of a loop with a part taken out ------*- C++ -*-===//
//
// Variants are made of the optimizer's final code, so they have its vectors and
// its unrolling. Where a variant does not load the program's data, it has the
// values that the capture saw last, since the time of arithmetic can depend on
// those.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_REQUESTS_VARIANTS_H
#define LOOPREPORT_PASSES_REQUESTS_VARIANTS_H

#include "passes/requests/ReplayLegality.h"
#include "runtime/ProbeFormat.h"

#include "llvm/IR/PassManager.h"

namespace loopreport {

/// Adds a format::VariantFunction, or returns null if the loop has nothing for
/// that variant to change. \p Entry has a field for each of the loop's inputs.
llvm::Function *makeVariant(const ReplayLegality &Legality,
                            format::Variant Kind, llvm::StructType *Entry,
                            llvm::FunctionAnalysisManager &Known);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_REQUESTS_VARIANTS_H
