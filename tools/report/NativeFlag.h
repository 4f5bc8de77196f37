//===- NativeFlag.h - The flag that builds for this CPU ---------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REPORT_NATIVEFLAG_H
#define LOOPREPORT_TOOLS_REPORT_NATIVEFLAG_H

#include "llvm/ADT/StringRef.h"
#include "llvm/TargetParser/Triple.h"

namespace loopreport::report {

/// On AArch64, Clang's `-march=native` leaves out extensions such as SVE.
inline llvm::StringRef nativeFlag(llvm::Triple::ArchType Kind) {
  return Kind == llvm::Triple::aarch64 ? "-mcpu=native" : "-march=native";
}

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_NATIVEFLAG_H
