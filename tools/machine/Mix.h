//===- Mix.h - Counting a loop's instructions by class ----------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_MACHINE_MIX_H
#define LOOPREPORT_TOOLS_MACHINE_MIX_H

#include "tools/machine/DependenceGraph.h"
#include "tools/machine/Figures.h"

namespace loopreport::machine {

using InstructionClasses = llvm::SmallVector<InstructionClass, 4>;

/// All but InstructionClass::SinglePort, which takes a model.
InstructionClasses classesOf(const DependenceNode &Node, bool HasVectorData,
                             InductionAnalysis &Values);

/// A load that is part of arithmetic does not show whether it is aligned. It is
/// taken to be if the loop has plain vector moves, and they all are.
bool seemsAligned(const DependenceGraph &All);

/// Fills Packable, Packed, BitsUsed, WidestBits and Baseline.
void countPacked(const DependenceGraph &All, Figures &Figures);

/// See Figures::FpRegisters.
std::array<uint32_t, 4> fpRegistersOf(const DependenceGraph &All);

/// Whether a divide's divisor is the same in each trip.
bool hasInvariantDivisor(const DependenceNode &Divide,
                         const DependenceGraph &All);

/// The lanes that the nodes work in, if at least half of their data is in
/// packed instructions; otherwise 1.
uint32_t lanesOf(const DependenceGraph &All);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_MIX_H
