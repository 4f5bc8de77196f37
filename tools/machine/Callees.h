//===- Callees.h - Calls and what they do -----------------------*- C++ -*-===//
//
// The code after a call that never returns is unrelated to it, and an edge to
// that code could form a false loop.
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

  /// Removes from a call's Writes the registers that its callee preserves. When
  /// GCC can see the callee, it keeps values even in the result registers.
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
