//===- Costs.h - What an instruction costs on one CPU -----------*- C++ -*-===//
//
// Micro-operations, ports and latencies, as LLVM's MCA library derives them
// from the CPU's scheduling model.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_COSTS_H
#define LOOPREPORT_TOOLS_MACHINE_COSTS_H

#include "tools/machine/Chains.h"
#include "tools/machine/Cpus.h"
#include "tools/machine/Isa.h"

#include "llvm/ADT/DenseMap.h"

namespace llvm::mca {
class InstrBuilder;
class InstrumentManager;
} // namespace llvm::mca

namespace loopreport::machine {

/// A bit for each of the model's resources.
using Ports = uint64_t;

struct Cost {
  double MicroOps = 0;
  /// Each use is a set of ports, and the cycles needed on any one of them.
  llvm::SmallVector<std::pair<Ports, double>, 4> Uses;
  Delay Takes = {0, 0};

  /// Adds the micro-operations and port use of More, multiplied by Times. The
  /// delay is unchanged.
  void add(const Cost &More, double Times = 1);
  /// The cycles that only the ports in Set can serve.
  double cyclesOn(Ports Set) const;
};

class Costs {
public:
  Costs(Isa &Set, Cpu Processor);
  ~Costs();

  /// Absent if the CPU lacks the instruction, or the model has no figures.
  std::optional<Cost> of(const Instruction &I);
  /// The cost of the instruction that Isa::standIn() gives.
  std::optional<Cost> standIn(Operation Operation, unsigned LaneBits,
                              unsigned Bits, bool Stores = false);

  const Cpu &cpu() const { return Processor; }
  double dispatchWidth() const;
  unsigned unitsIn(Ports Set) const;
  std::string nameOf(Ports Set) const;
  /// Whether no more than one port can take some part of it, memory aside.
  bool isSinglePort(const Cost &Cost) const;
  /// The ports that plain loads and stores use.
  Ports memoryPorts() const { return Memory; }

private:
  std::optional<Cost> derive(const llvm::MCInst &Encoded);

  Isa &Set;
  Cpu Processor;
  std::unique_ptr<llvm::MCSubtargetInfo> Subtarget;
  std::unique_ptr<llvm::mca::InstrumentManager> Instruments;
  std::unique_ptr<llvm::mca::InstrBuilder> Builder;
  /// The ports of each of the model's resources.
  llvm::SmallVector<uint64_t> Masks;
  Ports Units = 0;
  /// How many units each bit of Units stands for.
  std::array<uint8_t, 64> Widths = {};
  Ports Memory = 0;
  llvm::DenseMap<unsigned, std::optional<Cost>> ByOpcode;
  std::map<std::tuple<Operation, unsigned, unsigned, bool>, std::optional<Cost>>
      StandIns;
};

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_COSTS_H
