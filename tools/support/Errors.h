//===- Errors.h - Saying what failed ----------------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_SUPPORT_ERRORS_H
#define LOOPREPORT_TOOLS_SUPPORT_ERRORS_H

#include "llvm/Support/Error.h"

namespace loopreport {

/// Puts text before and after the message of Failure. Success stays success.
inline llvm::Error withContext(const llvm::Twine &Before, llvm::Error Failure,
                               const llvm::Twine &After = "") {
  if (!Failure)
    return llvm::Error::success();
  return llvm::createStringError(Before + toString(std::move(Failure)) + After);
}

/// "cannot ACTION: CAUSE", or success if Code is no error.
inline llvm::Error cannot(const llvm::Twine &Action, std::error_code Code) {
  return withContext("cannot " + Action + ": ", llvm::errorCodeToError(Code));
}

} // namespace loopreport

#endif // LOOPREPORT_TOOLS_SUPPORT_ERRORS_H
