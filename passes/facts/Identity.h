//===- Identity.h - What makes a loop the same in every build ---*- C++ -*-===//
//
// Shared by the plugin and by the recovery of loops from machine code.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_FACTS_IDENTITY_H
#define LOOPREPORT_PASSES_FACTS_IDENTITY_H

#include "passes/facts/Facts.h"

namespace loopreport::facts {

/// From Named's Where and UserSite. Distinction tells apart the loops of one
/// position. Directories differ between builds, so only base names count.
std::string loopId(const Loop &Named, const Function &Function,
                   llvm::StringRef Distinction);

} // namespace loopreport::facts

#endif // LOOPREPORT_PASSES_FACTS_IDENTITY_H
