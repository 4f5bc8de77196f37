//===- Opaque.h - Values that the back end cannot see through ---*- C++ -*-===//
//
// Empty inline assembly, which costs at most a copy of a register.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_REQUESTS_OPAQUE_H
#define LOOPREPORT_PASSES_REQUESTS_OPAQUE_H

#include "llvm/IR/IRBuilder.h"

namespace loopreport {

class Opaque {
public:
  /// \p VectorBits is the width of the registers that vectors are split into.
  Opaque(llvm::IRBuilder<> &Builder, unsigned VectorBits)
      : Builder(Builder), VectorBits(VectorBits) {}

  /// Makes sure that \p V is computed.
  void keep(llvm::Value *V) { passThrough(V, /*Returns=*/false); }
  /// \p V again, as if it were computed anew each time.
  llvm::Value *hide(llvm::Value *V) { return passThrough(V, /*Returns=*/true); }

private:
  llvm::Value *passThrough(llvm::Value *V, bool Returns);
  llvm::Value *passVector(llvm::Value *V, bool Returns);
  llvm::Value *passRegister(llvm::Value *V, bool Returns);

  llvm::IRBuilder<> &Builder;
  unsigned VectorBits;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_REQUESTS_OPAQUE_H
