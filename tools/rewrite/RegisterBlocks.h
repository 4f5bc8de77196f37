//===- RegisterBlocks.h - Keeping a block of sums in registers --*- C++ -*-===//
//
//     for (jj = 0; jj < n; jj += 16)        a few vectors of columns
//       for (kk = 0; kk < p; kk += 256)     a tile of the shared operand,
//       copied
//         for (ii = 0; ii < m; ii += 4)     a few rows
//           for k, i, j:  c_block[i - ii][j - jj] += ...
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REWRITE_REGISTERBLOCKS_H
#define LOOPREPORT_TOOLS_REWRITE_REGISTERBLOCKS_H

#include "tools/rewrite/Proof.h"
#include "tools/rewrite/Recipes.h"

namespace loopreport::rewrite {

struct BlockShape {
  int64_t Rows;
  int64_t Vectors;
};

/// Those that fit the machine's registers, the likeliest first.
llvm::ArrayRef<BlockShape> blockShapes(const Settings &With);
/// Says what it did to \p Piece; empty if it does not apply.
std::string blockForRegisters(Nest &Loops, Node &Piece, BlockShape Shape,
                              bool Copies, const Settings &With, Prover &Proof);

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_REGISTERBLOCKS_H
