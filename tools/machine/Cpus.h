//===- Cpus.h - The CPUs that can be modelled -------------------*- C++ -*-===//
//
// Names are LLVM's, as for -march.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_CPUS_H
#define LOOPREPORT_TOOLS_MACHINE_CPUS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include "llvm/TargetParser/Triple.h"

#include <optional>
#include <string>

namespace loopreport::machine {

struct Cpu {
  std::string Name;
  uint32_t VectorBits = 0;
  bool HasFma = false;
  /// Whether it names a level of the instruction set rather than a design.
  bool Generic = false;
  llvm::Triple::ArchType Kind = llvm::Triple::UnknownArch;
};

/// Takes "native" for this machine's. Fails with the names that it knows.
llvm::Expected<Cpu> cpuNamed(llvm::StringRef Name);

/// The CPU that reports this vendor and signature.
std::optional<Cpu> identifyCpu(llvm::StringRef Vendor, uint32_t Signature);

/// The flag that builds for the CPU that compiles. On AArch64, Clang's
/// `-march=native` leaves out extensions such as SVE.
inline llvm::StringRef nativeFlag(llvm::Triple::ArchType Kind) {
  return Kind == llvm::Triple::aarch64 ? "-mcpu=native" : "-march=native";
}

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_CPUS_H
