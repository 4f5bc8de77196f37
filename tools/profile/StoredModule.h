//===- StoredModule.h - A profile's copy of an ELF file ---------*- C++ -*-===//
//
// A damaged copy could still parse as ELF and give wrong names and counts.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_PROFILE_STOREDMODULE_H
#define LOOPREPORT_TOOLS_PROFILE_STOREDMODULE_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

namespace loopreport::profile {

/// An error says what is wrong with the copy, as in "is truncated".
llvm::Error checkStoredModule(llvm::StringRef Path);

/// Copies Source to Target as the runtime does, whole or not at all.
llvm::Error storeModule(llvm::StringRef Source, llvm::StringRef Target);

} // namespace loopreport::profile

#endif // LOOPREPORT_TOOLS_PROFILE_STOREDMODULE_H
