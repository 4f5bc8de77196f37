//===- Hotspot.h - The samples at one instruction of a loop -----*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REPORT_HOTSPOT_H
#define LOOPREPORT_TOOLS_REPORT_HOTSPOT_H

#include <cstdint>
#include <string>

namespace loopreport::report {

/// The library routines that manage memory on a loop's behalf.
enum class RoutineKind : uint8_t {
  Other,
  /// `malloc`, `free`, `operator new` and the like.
  Allocator,
  /// `realloc`, or the part of a C++ container that moves it to more room.
  Growth,
  /// `memset`, `memcpy` or `memmove`.
  BlockCopy,
  /// A Fortran runtime's copy of an argument to or from contiguous memory.
  ArgumentCopy,
  /// A Fortran intrinsic that only rearranges an array, such as `cshift`.
  Rearrangement,
};

/// A call has one for each routine that its samples were in.
struct Hotspot {
  /// For a call, within the instruction.
  uint64_t Address = 0;
  /// What the instruction calls; empty for the loop's own samples.
  std::string Callee = {};
  /// The outermost routine on the stack; empty if Kind is Other.
  std::string Routine = {};
  RoutineKind Kind = RoutineKind::Other;

  double Seconds = 0;
  /// The part of Seconds in the kernel, outside system calls, and the page
  /// faults that those samples brought.
  double TrapSeconds = 0;
  uint64_t PageFaults = 0;
};

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_HOTSPOT_H
