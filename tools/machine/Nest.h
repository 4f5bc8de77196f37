//===- Nest.h - The loops of a function -------------------------*- C++ -*-===//
//
// A loop is a strongly connected part of the control flow, and its headers are
// the blocks at which it is entered. The loops inside it are those left without
// the edges to its headers. Unlike natural loops, these include an interpreter
// that is entered at any of its handlers.
//
// LLVM's GenericCycleInfo finds the same outermost loops, but removes only one
// header before it looks inside, so an interpreter with N handlers becomes N
// nested loops. It also skips blocks that the entry does not reach, such as
// exception handlers. So this applies LLVM's scc_iterator itself.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_NEST_H
#define LOOPREPORT_TOOLS_MACHINE_NEST_H

#include "tools/machine/ControlFlow.h"

namespace loopreport::machine {

/// An index into Nest::Loops.
using LoopId = uint32_t;
inline constexpr LoopId NoLoop = UINT32_MAX;

struct Cycle {
  LoopId Parent = NoLoop;
  /// The loops inside it are those after it, up to End.
  LoopId End = 0;
  /// Both are blocks, in order of address; Blocks has those of inner loops too.
  Indices Headers;
  Indices Blocks;

  /// That of its first header. No other loop has the same.
  uint64_t address(const ControlFlow &Function) const {
    return Function.Code[Function.Blocks[Headers.front()].Begin].Address;
  }
};

class Nest {
public:
  /// Drops the edges by which unreachable code, such as an exception handler or
  /// padding, joins the rest. Where one block lies on every way round a loop
  /// that has several entries, leads them all to that block.
  explicit Nest(ControlFlow &Function);

  /// Whether Inner is Outer or lies in it.
  bool holds(LoopId Outer, LoopId Inner) const {
    return Outer <= Inner && Inner < Loops[Outer].End;
  }
  bool isHeader(uint32_t Block) const;
  bool isBackEdge(uint32_t From, uint32_t To) const {
    return isHeader(To) && holds(LoopOf[To], LoopOf[From]);
  }

  /// In preorder.
  std::vector<Cycle> Loops;
  /// The innermost loop of each block.
  std::vector<LoopId> LoopOf;
  /// All blocks, each after those that lead to it other than by a back edge.
  std::vector<uint32_t> Order;
  /// The index of each block in Order.
  std::vector<uint32_t> Rank;

private:
  std::vector<Indices> cyclesAmong(const ControlFlow &Function,
                                   const Indices &Blocks, LoopId In,
                                   const Indices &Cut) const;
  void unifyHeaders(ControlFlow &Function, LoopId Id);
  void findLoops(ControlFlow &Function, const Indices &Blocks, LoopId Parent);
  void order(const ControlFlow &Function);
};

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_NEST_H
