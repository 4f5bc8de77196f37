//===- Cpus.h - x86-64 CPUs by name and signature ---------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_MACHINE_X86_CPUS_H
#define LOOPREPORT_TOOLS_MACHINE_X86_CPUS_H

#include "tools/machine/Cpus.h"

namespace loopreport::machine::x86 {

std::optional<Cpu> describe(llvm::StringRef Name);

/// Empty if it is not known.
llvm::StringRef identify(llvm::StringRef Vendor, uint32_t Signature);

} // namespace loopreport::machine::x86

#endif // LOOPREPORT_TOOLS_MACHINE_X86_CPUS_H
