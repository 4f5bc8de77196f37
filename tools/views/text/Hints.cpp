//===- Hints.cpp - The vectorizer's remarks in a user's terms -------------===//
//
// LLVM says what stopped it. These say what usually removes that obstacle.
//
//===----------------------------------------------------------------------===//

#include "tools/views/text/Sections.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace loopreport::views::text {

namespace {

StringRef hintFor(const report::Remark &Said) {
  return StringSwitch<StringRef>(Said.Name)
      .Case("CantReorderFPOps",
            "if the last bits of the result may change, allow the reordering: "
            "`#pragma omp simd reduction(...)` with -fopenmp-simd, or "
            "-ffast-math")
      .Cases("CantVectorizeLibcall", "CantVectorizeCall",
             "inline the call or move it out; a math function needs "
             "-fno-math-errno and, unless it is one instruction, "
             "-fveclib=libmvec, which covers exp, log, pow, sin, cos and tan")
      .Cases("CantIdentifyArrayBounds", "CantReorderMemOps",
             "CantCheckMemDepsAtRunTime",
             "if the arrays never overlap, declare their pointers `restrict`; "
             "if no iteration touches what another writes, add `#pragma omp "
             "simd` with -fopenmp-simd")
      .Case("UnsafeDep",
            "if iterations do depend on one another, make another loop the "
            "innermost; if not, add `#pragma omp simd` with -fopenmp-simd")
      .Case("NonReductionValueUsedOutsideLoop",
            "an iteration needs a value from the one before; make another loop "
            "the innermost, or move that statement to a loop of its own. A "
            "floating-point minimum or maximum needs only -ffast-math")
      .Case("CantComputeNumberOfIterations",
            "give the loop one exit and a bound that is known when it starts, "
            "in a local variable")
      .Default("");
}

} // namespace

std::vector<StringRef> hintsFor(const report::Loop &Of) {
  std::vector<StringRef> Hints;
  if (!Of.Code || Of.Code->vectorized() || Of.bypassesVectorCode() ||
      Of.isOuter())
    return Hints;
  const std::optional<facts::Strides> &Streams = Of.Code->Strides;
  if (Of.Parent && Streams && Streams->Constant + Streams->Unknown > 0)
    Hints.emplace_back(
        "it steps over memory; if an enclosing loop walks that array element "
        "by element, make that loop the innermost");
  for (const report::Remark &Said : Of.Remarks)
    if (StringRef Hint = hintFor(Said);
        !Hint.empty() && !is_contained(Hints, Hint))
      Hints.push_back(Hint);
  return Hints;
}

} // namespace loopreport::views::text
