//===- OutOfMemory.h - Ending when memory runs out --------------*- C++ -*-===//
//
// LLVM is built without exceptions, so nothing can unwind from a failed
// allocation. Whichever thread meets one says so, and the process exits with 2.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_SUPPORT_OUTOFMEMORY_H
#define LOOPREPORT_TOOLS_SUPPORT_OUTOFMEMORY_H

#include "llvm/Support/Error.h"

#include <optional>
#include <system_error>

namespace loopreport {

/// Covers operator new, LLVM's allocators, and threads that cannot start. It
/// may be called before any constructor has run.
void installOutOfMemoryHandlers();

/// For a caller that would otherwise take the file that it could not load for
/// damaged or missing, and go on without it.
void exitIfOutOfMemory(std::error_code Code);

/// The same for a result whose other errors mean that there is none.
template <typename T>
std::optional<T> optionalUnlessOutOfMemory(llvm::Expected<T> Result) {
  if (Result)
    return std::move(*Result);
  llvm::handleAllErrors(Result.takeError(),
                        [](const llvm::ErrorInfoBase &Info) {
                          exitIfOutOfMemory(Info.convertToErrorCode());
                        });
  return std::nullopt;
}

} // namespace loopreport

#endif // LOOPREPORT_TOOLS_SUPPORT_OUTOFMEMORY_H
