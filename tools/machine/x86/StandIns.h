//===- StandIns.h - Typical x86 instructions --------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_MACHINE_X86_STANDINS_H
#define LOOPREPORT_TOOLS_MACHINE_X86_STANDINS_H

#include "tools/machine/Instruction.h"

#include <string>

namespace loopreport::machine::x86 {

/// LLVM's name for the opcode of Isa::standIn(); empty if there is none.
std::string standInName(Operation Does, unsigned LaneBits, unsigned Bits,
                        bool Stores);

} // namespace loopreport::machine::x86

#endif // LOOPREPORT_TOOLS_MACHINE_X86_STANDINS_H
