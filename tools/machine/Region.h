//===- Region.h - The code between two marks --------------------*- C++ -*-===//
//
// Each instruction counts once, as if they all ran in a row, again and again.
// That is how llvm-mca takes a region too.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_REGION_H
#define LOOPREPORT_TOOLS_MACHINE_REGION_H

#include "tools/machine/Costs.h"
#include "tools/machine/Image.h"

#include <set>

namespace loopreport::machine {

/// What control can reach from Begin before it gets to one of Ends, and the
/// module's own functions that this calls. Padding is left out.
std::vector<Instruction> regionFrom(Isa &Set, const Image &Module,
                                    uint64_t Begin,
                                    const std::set<uint64_t> &Ends);

struct RegionModel {
  double MicroOps = 0;
  /// By dispatch and ports alone; and with chains through registers.
  double ThroughputCycles = 0;
  double Cycles = 0;
};

/// Fails with the instruction that the CPU's model has no figures for.
llvm::Expected<RegionModel> modelRegion(llvm::ArrayRef<Instruction> Code,
                                        Isa &Set, Costs &Cpu);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_REGION_H
