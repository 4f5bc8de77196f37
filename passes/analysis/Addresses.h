//===- Addresses.h - Addresses by iteration number --------------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_ANALYSIS_ADDRESSES_H
#define LOOPREPORT_PASSES_ANALYSIS_ADDRESSES_H

#include "passes/analysis/Analyses.h"

#include <memory>

namespace loopreport {

/// Finds the addresses that the pointers of one loop take. The results are
/// valid while this object lives.
class Addresses {
public:
  Addresses(const llvm::Loop &L, Analyses &A);
  ~Addresses();

  /// \p Pointer as an affine function of the iteration, where it is one. A
  /// choice among such functions, as in `(Odd ? P : Q)[I]`, gives each of them.
  llvm::SmallVector<const llvm::SCEV *> of(llvm::Value &Pointer);

private:
  class Linearizer;
  const llvm::Loop &L;
  Analyses &A;
  std::unique_ptr<Linearizer> Linear;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_ANALYSIS_ADDRESSES_H
