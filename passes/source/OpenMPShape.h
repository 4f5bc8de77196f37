//===- OpenMPShape.h - What Clang makes of OpenMP's loops -------*- C++ -*-===//
//
// A loop under a pragma becomes a loop over a counter of Clang's own, from
// which each trip computes the user's variables:
//
//     header:    br (iv <= ub), setup, exit
//     setup:     i = iv / n; j = i + iv % n
//                br (j < n), body, continue    ; only in a non-rectangular nest
//     body:      ...
//     continue:  br latch
//     latch:     iv += 1; br header
//
// Other loops around it hand out the chunks, and are not the user's.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_SOURCE_OPENMPSHAPE_H
#define LOOPREPORT_PASSES_SOURCE_OPENMPSHAPE_H

#include "passes/source/LoopShape.h"

namespace loopreport::openmp {

/// Whether \p L is marked as under `omp simd`, or its function uses OpenMP.
bool isInOpenMPCode(const llvm::Loop &L);

/// Whether \p L also has the shape above. A `for` that
/// ends in an `if` can have it too.
bool mayBeUnderPragma(const llvm::Loop &L);

/// Whether \p L hands out chunks or sections.
bool isScheduling(const llvm::Loop &L);

/// Whether the front end made \p F, for a region, a task or a reduction.
bool isOutlined(const llvm::Function &F);

/// Narrows \p Shape to the trips of \p L that are iterations in the source, or
/// says why they cannot be told.
void findSourceIterations(const llvm::Loop &L, const llvm::DominatorTree &DT,
                          LoopShape &Shape);

/// Whether \p F is the body of an untied task. It returns at each scheduling
/// point, and is called again to go on from there.
bool isUntiedTask(const llvm::Function &F);

} // namespace loopreport::openmp

#endif // LOOPREPORT_PASSES_SOURCE_OPENMPSHAPE_H
