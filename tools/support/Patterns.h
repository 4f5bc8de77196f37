//===- Patterns.h - Regular expressions, in Perl's syntax -------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_SUPPORT_PATTERNS_H
#define LOOPREPORT_TOOLS_SUPPORT_PATTERNS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <optional>

namespace loopreport {

/// Fails unless it is a regular expression.
llvm::Error checkPattern(const std::string &Pattern);

/// The first group that took part in a match, or else all of the match. It
/// points into Text.
llvm::Expected<std::optional<llvm::StringRef>>
findPattern(const std::string &Pattern, llvm::StringRef Text, bool TakesLast);

bool holdsPattern(const std::string &Pattern, llvm::StringRef Text);

} // namespace loopreport

#endif // LOOPREPORT_TOOLS_SUPPORT_PATTERNS_H
