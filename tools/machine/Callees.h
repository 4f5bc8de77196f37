//===- Callees.h - Calls and what they do -----------------------*- C++ -*-===//
//
// Whatever the compiler puts after a call that does not is unrelated, and an
// edge to it would make up a loop.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_CALLEES_H
#define LOOPREPORT_TOOLS_MACHINE_CALLEES_H

#include "tools/machine/Image.h"
#include "tools/machine/Isa.h"

#include <bitset>
#include <map>

namespace loopreport::machine {

class Callees {
public:
  Callees(Isa &Set, const Image &Module) : Set(Set), Module(Module) {}

  bool neverReturns(uint64_t Target, unsigned Depth = 0);

  /// Takes from a call's Writes the registers that its callee leaves alone. GCC
  /// keeps values even in those for results, across a function that it can see.
  void narrowWrites(Instruction &Call);

private:
  Isa &Set;
  const Image &Module;
  std::map<uint64_t, bool> Known;
  std::map<uint64_t, std::bitset<NumRegs>> Written;
};

/// What a call or jump names: code or a slot; 0 if it goes through a pointer.
uint64_t calleeOf(const Instruction &Call);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_CALLEES_H
