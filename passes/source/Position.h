//===- Position.h - A place in the source -----------------------*- C++ -*-===//
//
// Unlike a DILocation, a Position compares equal after the code that holds it
// has been cloned or inlined.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_SOURCE_POSITION_H
#define LOOPREPORT_PASSES_SOURCE_POSITION_H

#include "passes/facts/Position.h"

#include "llvm/IR/DebugInfoMetadata.h"

#include <vector>

namespace loopreport {

using Position = facts::BasicPosition<const llvm::DIFile *>;

inline Position positionOf(const llvm::DILocation *Loc) {
  if (!Loc)
    return {};
  return {Loc->getFile(), Loc->getLine(), Loc->getColumn()};
}

/// The calls through which some code was inlined, innermost first.
using CallChain = std::vector<Position>;

inline CallChain callChain(const llvm::DILocation *InlinedAt) {
  CallChain Chain;
  for (; InlinedAt; InlinedAt = InlinedAt->getInlinedAt())
    Chain.push_back(positionOf(InlinedAt));
  return Chain;
}

} // namespace loopreport

#endif // LOOPREPORT_PASSES_SOURCE_POSITION_H
