//===- Cpu.h - What a CPU says of itself ------------------------*- C++ -*-===//

#ifndef LOOPREPORT_RUNTIME_SUPPORT_CPU_H
#define LOOPREPORT_RUNTIME_SUPPORT_CPU_H

#include <cstdint>

namespace loopreport::rt::machine {

struct Cpu {
  char Name[52];
  char Vendor[16];
  /// CPUID's family, model and stepping, or Arm's main ID register.
  uint32_t Signature;
  /// Whether programs can use fused multiply-adds.
  bool HasFma;
  /// The widest vector registers that the kernel lets programs use.
  uint32_t VectorBits;
};

} // namespace loopreport::rt::machine

#endif // LOOPREPORT_RUNTIME_SUPPORT_CPU_H
