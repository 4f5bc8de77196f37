//===- Branches.h - Where x86-64 calls and stubs lead -----------*- C++ -*-===//
//
// Recognizes the few encodings whose target stands in the instruction.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_X86_BRANCHES_H
#define LOOPREPORT_TOOLS_MACHINE_X86_BRANCHES_H

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <optional>

namespace loopreport::machine::x86 {

inline constexpr uint64_t StubSize = 16;
inline constexpr uint64_t LongestCall = 6;

struct Target {
  uint64_t Address = 0;
  /// Whether Address is that of a slot which holds the target.
  bool Indirect = false;
};

/// The call that Code ends with, where End is the address after Code. Bytes of
/// other instructions can look like one, so the target must be checked.
std::optional<Target> callBefore(llvm::StringRef Code, uint64_t End);

/// The slot that the PLT stub at the start of Code jumps through.
std::optional<uint64_t> stubSlot(llvm::StringRef Code, uint64_t Begin);

} // namespace loopreport::machine::x86

#endif // LOOPREPORT_TOOLS_MACHINE_X86_BRANCHES_H
