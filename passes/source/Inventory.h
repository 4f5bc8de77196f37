//===- Inventory.h - The source loops of a module ---------------*- C++ -*-===//
//
// Taken before the optimizer runs, while the IR still has one natural loop for
// each loop statement.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_SOURCE_INVENTORY_H
#define LOOPREPORT_PASSES_SOURCE_INVENTORY_H

#include "passes/source/Position.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/Dominators.h"

#include <deque>
#include <map>
#include <string>

namespace loopreport {

/// One loop statement, however many functions a template makes of it.
struct SourceLoop {
  Position Begin;
  Position End;
  /// How many earlier loops of its function have the same Begin, as the loops
  /// of one macro do.
  unsigned Repeat = 0;
  /// Its place among the loops of its function, from 1.
  unsigned Ordinal = 0;
  const SourceLoop *Parent = nullptr;
  /// The first function that it was seen in.
  std::string Function;
  /// False if the function is only here to be inlined, and defined elsewhere.
  bool Defined = false;
};

/// A loop statement in one function's IR.
struct FoundLoop {
  const SourceLoop *Source;
  llvm::BasicBlock *Header;
  /// Null if a jump into its middle makes it no natural loop.
  const llvm::Loop *Natural;
  /// As in LoopShape.
  llvm::BasicBlock *Body;
  llvm::StringRef WhyUncounted;
};

class Inventory {
public:
  /// Lists the loops of \p F, each after those around it. \p F must have lines.
  std::vector<FoundLoop> add(llvm::Function &F, const llvm::LoopInfo &LI,
                             const llvm::DominatorTree &DT);

  struct Membership {
    /// The innermost loop that had an instruction at some position.
    const SourceLoop *Loop = nullptr;
    /// Whether that was on a way out of its body, from where it cannot repeat.
    bool Leaving = false;
  };
  Membership at(Position Where) const;

  const std::deque<SourceLoop> &loops() const { return Loops; }
  const std::map<Position, Membership> &memberships() const {
    return ByInstruction;
  }

  /// Lists a loop of another inventory, unless it is here already. Each of
  /// \p Places comes with its Membership::Leaving.
  const SourceLoop *adopt(const SourceLoop &Loop,
                          llvm::ArrayRef<std::pair<Position, bool>> Places);
  void define(const SourceLoop &Loop) {
    ByStatement.at({Loop.Begin, Loop.Repeat})->Defined = true;
  }

private:
  std::deque<SourceLoop> Loops;
  std::map<std::pair<Position, unsigned>, SourceLoop *> ByStatement;
  std::map<Position, Membership> ByInstruction;
};

} // namespace loopreport

#endif // LOOPREPORT_PASSES_SOURCE_INVENTORY_H
