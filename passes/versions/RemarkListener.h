//===- RemarkListener.h - Listening to optimization remarks -----*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_VERSIONS_REMARKLISTENER_H
#define LOOPREPORT_PASSES_VERSIONS_REMARKLISTENER_H

#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/LLVMContext.h"

#include <functional>

namespace loopreport {

/// While it lives, \p OnRemark gets every remark. The user still sees just the
/// ones asked for, and passes do no extra analysis for the listener's sake.
class RemarkListener {
public:
  using Callback =
      std::function<void(const llvm::DiagnosticInfoIROptimization &)>;

  RemarkListener(llvm::LLVMContext &Context, Callback OnRemark);
  ~RemarkListener();
  RemarkListener(const RemarkListener &) = delete;
  RemarkListener &operator=(const RemarkListener &) = delete;

private:
  llvm::LLVMContext &Context;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_VERSIONS_REMARKLISTENER_H
