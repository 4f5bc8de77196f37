//===- Hotspots.h - Tallying a loop's samples by instruction ----*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REPORT_HOTSPOTS_H
#define LOOPREPORT_TOOLS_REPORT_HOTSPOTS_H

#include "tools/report/Frames.h"

namespace loopreport::report {

RoutineKind routineKind(llvm::StringRef Name);
/// Whether it is the compiler's routine for a complex product or quotient.
bool isComplexRoutine(llvm::StringRef Name);

/// What the samples of one call stack saw, over all threads.
struct StackDetail {
  format::KernelNode Kernel = {};
  uint64_t SubnormalNs = 0;
  /// The time on threads whose samples do not tell of those.
  uint64_t KernelUnknownNs = 0;
  uint64_t SubnormalUnknownNs = 0;

  /// \p Code is that of the loop that holds the innermost frame, or null.
  void add(const profile::Thread &Thread, const profile::Stack &Sample,
           const machine::Figures *Code);
  void add(const StackDetail &More);
};

class HotspotTally {
public:
  /// \p Stack ends at the loop's own frame.
  void add(CallStack Stack, llvm::ArrayRef<Function> Functions, uint64_t Ns,
           const StackDetail &Detail);

  /// Sets Hotspots, System, OwnSystem, PageFaults and Subnormal.
  void describe(Loop &Result, const Run &Ran) const;

private:
  /// By address and routine.
  std::map<std::pair<uint64_t, std::string>, Hotspot> Hotspots;
  StackDetail Total;
  uint64_t SelfNs = 0;
  uint64_t OwnSystemNs = 0;
};

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_HOTSPOTS_H
