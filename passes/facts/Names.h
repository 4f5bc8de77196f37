//===- Names.h - Symbols as the source spells them --------------*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_FACTS_NAMES_H
#define LOOPREPORT_PASSES_FACTS_NAMES_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace loopreport::facts {

/// Demangles C++, and the module procedures of Flang and gfortran, which read
/// `module::procedure`. Any other symbol stays as it is.
std::string sourceName(llvm::StringRef Symbol);

/// The same for a Fortran procedure that debug information calls Declared. That
/// alone names a main program, or tells that an underscore was added.
std::string fortranName(llvm::StringRef Symbol, llvm::StringRef Declared);

/// The function whose OpenMP region Symbol is; otherwise Symbol.
llvm::StringRef withoutOutlining(llvm::StringRef Symbol);

} // namespace loopreport::facts

#endif // LOOPREPORT_PASSES_FACTS_NAMES_H
