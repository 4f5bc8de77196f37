//===- DependenceGraph.h - Instructions and their inputs --------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_MACHINE_DEPENDENCEGRAPH_H
#define LOOPREPORT_TOOLS_MACHINE_DEPENDENCEGRAPH_H

#include "tools/machine/InductionAnalysis.h"

namespace loopreport::machine {

enum class Role : uint8_t {
  /// Arithmetic, loads and stores of data: all that could be packed.
  Data,
  /// Moves data between the lanes of registers.
  Shuffle,
  /// Branches, their tests, and the steps of counters and pointers.
  Control,
  /// Other integer work, which serves addresses and branches.
  Address,
  /// Copies, spills and masks.
  Overhead,
};

struct Input {
  enum class Way : uint8_t { Register, Addend, Address, Memory };

  /// The node that produces the input, as an index into the same graph.
  uint32_t From = 0;
  /// How many trips earlier that node ran.
  uint8_t Distance = 0;
  Way By = Way::Register;
};

struct DependenceNode {
  const Instruction *Inst = nullptr;
  const Traced *Values = nullptr;
  /// The address of its memory operand, as a function of the loops' trips.
  Value Address;
  Evolution AddressEvolution;
  /// Whether that operand is in the program's read-only data.
  bool ReadsConstant = false;
  /// Whether it computes only on counters and invariants.
  bool Regular = false;
  llvm::SmallVector<Input, 3> Inputs;

  Role Serves = Role::Overhead;
  /// Packed and Bits are the Instruction's, unless its inputs show otherwise.
  bool Packed = false;
  uint16_t Bits = 0;
  bool Fusable = false;
  /// Whether it only moves one lane of a vector, or that lane's index, where
  /// the CPU or the compiler has no gather or scatter to do it.
  bool ServesLane = false;
  /// See Overlaps.h: whether it loads what an earlier node had, and how many
  /// nodes like it one vector instruction could stand for.
  bool LoadsAgain = false;
  uint8_t CouldPack = 1;

  bool usesStack() const { return Values->Slot != 0; }
  bool isArithmetic() const;
};

using DependenceGraph = std::vector<DependenceNode>;

/// The instructions at Chosen, less padding and the plugin's counters. In is
/// their loop, or NoLoop if they do not repeat.
DependenceGraph gatherNodes(const ControlFlow &Function,
                            InductionAnalysis &Values, const Image &Module,
                            llvm::ArrayRef<uint32_t> Chosen, LoopId In);

/// Fills Inputs, as if each node ran after the one before.
void linkDependences(DependenceGraph &All, bool Repeats);
/// Fills only the Inputs in registers, and so needs only DependenceNode::Inst.
void linkRegisters(DependenceGraph &All, bool Repeats);

/// The groups of nodes that feed themselves from trip to trip.
std::vector<Indices> cyclesOf(const DependenceGraph &All);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_DEPENDENCEGRAPH_H
