//===- Position.h - A place in the source -----------------------*- C++ -*-===//
//
// Unlike a DILocation, a Position compares equal after the code that holds it
// has been cloned or inlined.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_SOURCE_POSITION_H
#define LOOPREPORT_PASSES_SOURCE_POSITION_H

#include "llvm/IR/DebugInfoMetadata.h"

#include <compare>
#include <vector>

namespace loopreport {

struct Position {
  const llvm::DIFile *File = nullptr;
  unsigned Line = 0;
  unsigned Column = 0;

  static Position of(const llvm::DILocation *Loc) {
    if (!Loc)
      return {};
    return {Loc->getFile(), Loc->getLine(), Loc->getColumn()};
  }

  auto operator<=>(const Position &) const = default;
};

/// The calls through which some code was inlined, innermost first.
using CallChain = std::vector<Position>;

inline CallChain callChain(const llvm::DILocation *InlinedAt) {
  CallChain Chain;
  for (; InlinedAt; InlinedAt = InlinedAt->getInlinedAt())
    Chain.push_back(Position::of(InlinedAt));
  return Chain;
}

} // namespace loopreport

#endif // LOOPREPORT_PASSES_SOURCE_POSITION_H
