//===- Transforms.h - Changes to the order of iterations --------*- C++ -*-===//
//
// None of these asks whether it is legal; Proof.h does. They only keep together
// the statements that share a private local, which the proof does not see.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REWRITE_TRANSFORMS_H
#define LOOPREPORT_TOOLS_REWRITE_TRANSFORMS_H

#include "tools/rewrite/Proof.h"

namespace loopreport::rewrite {

/// Each is at least 0 in the body of the loop or test.
std::vector<Polynomial> constraintsOf(const Node &Tree);
/// The private locals that \p Trees use.
std::set<size_t> privateLocalsOf(const Nest &Loops, llvm::ArrayRef<Node> Trees);
/// A loop over the blocks of \p Loop, with no body.
Node blocksOf(Nest &Loops, const Node &Loop, int64_t Width);
/// The loop within one of those \p Blocks, with no body.
Node pointsOf(const Node &Loop, const Node &Blocks);
/// \p Body if the block is whole, and otherwise what is left of \p Loop.
Node inWholeBlocks(const Node &Loop, const Node &Blocks, Nodes Body);
/// \p Outermost, and each loop that is the whole body of the one before.
std::vector<Node *> bandOf(Node &Outermost);

std::vector<SymbolId> countersOf(Node &Outermost);
/// Splits loops between their inner loops and the statements around those,
/// wherever that is proved.
void distribute(Nest &Loops, Prover &Proof);

/// Makes a test that is a loop's whole body part of its bounds, or moves it out
/// of that loop. Returns whether some test became a bound.
bool absorbTests(Nodes &Trees);
/// Gives 64 bits to the unsigned counters and indices that may have them.
/// Returns their names.
std::vector<std::string> widenIndices(Nest &Loops);
/// Puts the first loops of the band at \p Outermost in the order of \p
/// Counters, and works out their bounds. Returns false if those are not simple.
bool permute(Node &Outermost, llvm::ArrayRef<SymbolId> Counters, Prover &Proof);

/// How a loop is cut into blocks.
struct Blocking {
  int64_t Width = 0;
  /// Whether the last block is merely shorter. Otherwise every block has the
  /// same length, so that it can be unrolled, and a plain loop does the rest.
  bool IsClamped = false;
};

/// Cuts \p Loop into blocks, and moves the loop within a block as far in as it
/// can go. A narrow block is unroll-and-jam, and a wide one a tile. It stays
/// outside the loops of earlier blocks.
bool jam(Nest &Loops, Node &Loop, Blocking Blocks);

/// Makes the one loop in \p Outer start \p Factor steps later in each
/// iteration, so that a jam runs along a wavefront.
bool skew(Nest &Loops, Node &Outer, int64_t Factor);

/// The iterations of \p Loop before \p Iteration, that one, and those after.
Nodes splitAround(const Node &Loop, const Polynomial &Iteration);

/// Cuts the loop at \p Depth in the band of \p Outer into tiles, and puts the
/// loop over them around \p Outer.
bool tileInner(Nest &Loops, Node &Outer, size_t Depth, int64_t Width);
/// Drops the bounds and tests that follow from others, and loops that never
/// run.
void simplify(Nest &Loops, Prover &Proof);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_TRANSFORMS_H
