//===- Names.h - The names that users type ----------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_CONFIG_NAMES_H
#define LOOPREPORT_TOOLS_CONFIG_NAMES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace loopreport::config {

/// The one of Names, which is not empty, that Typed is nearest to.
llvm::StringRef nearest(llvm::StringRef Typed,
                        llvm::ArrayRef<llvm::StringRef> Names);

/// Whether it can name a variable or a placeholder.
bool isName(llvm::StringRef Text);

} // namespace loopreport::config

#endif // LOOPREPORT_TOOLS_CONFIG_NAMES_H
