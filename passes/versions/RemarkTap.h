//===- RemarkTap.h - Listening to optimization remarks ----------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_VERSIONS_REMARKTAP_H
#define LOOPREPORT_PASSES_VERSIONS_REMARKTAP_H

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/LLVMContext.h"

#include <functional>

namespace loopreport {

/// While it lives, \p Hear gets every remark. The user still sees just the ones
/// asked for, and passes do no extra analysis for the tap's sake.
class RemarkTap {
public:
  using Listener =
      std::function<void(const llvm::DiagnosticInfoIROptimization &)>;

  RemarkTap(llvm::LLVMContext &Context, Listener Hear);
  ~RemarkTap();
  RemarkTap(const RemarkTap &) = delete;
  RemarkTap &operator=(const RemarkTap &) = delete;

private:
  llvm::LLVMContext &Context;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_VERSIONS_REMARKTAP_H
