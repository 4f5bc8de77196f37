//===- ControlFlow.h - A function's basic blocks ----------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_MACHINE_CONTROLFLOW_H
#define LOOPREPORT_TOOLS_MACHINE_CONTROLFLOW_H

#include "tools/machine/Callees.h"
#include "tools/machine/Graph.h"

#include "llvm/ADT/Sequence.h"

namespace loopreport::machine {

struct Block {
  /// Indices into ControlFlow::Code.
  uint32_t Begin = 0;
  uint32_t End = 0;
  Indices Next;
  Indices Before;

  auto instructions() const { return llvm::seq(Begin, End); }
  uint32_t last() const { return End - 1; }
};

/// A jump out of the function, as to the part of it that GCC moves away as
/// cold, leads to no block.
struct ControlFlow {
  /// Both in order of address.
  std::vector<Instruction> Code;
  std::vector<Block> Blocks;

  /// The instruction that starts at Address.
  std::optional<uint32_t> indexOf(uint64_t Address) const;
};

/// Without Blocks.
ControlFlow disassemble(Isa &Set, const Image &Image, uint64_t Begin,
                        uint64_t End);

/// False only if Code cannot hold a loop.
bool mayLoop(llvm::ArrayRef<Instruction> Code);

void findBlocks(ControlFlow &Function, const Image &Image, Callees &Called);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_CONTROLFLOW_H
