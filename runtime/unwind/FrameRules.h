//===- FrameRules.h - How to find a frame's caller --------------*- C++ -*-===//
//
// Reads the call frame information of DWARF (section 6.4 of version 5) in the
// .eh_frame form that the Linux Standard Base describes.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_UNWIND_FRAMERULES_H
#define LOOPREPORT_RUNTIME_UNWIND_FRAMERULES_H

#include "runtime/store/Image.h"
#include "runtime/support/System.h"

namespace loopreport::rt {

/// Where a value of the calling frame is. CFA is the canonical frame address,
/// the stack pointer before the call.
struct Rule {
  enum class Place : uint8_t {
    Unchanged,
    Undefined,
    AtCfa,        ///< In memory at CFA + Operand.
    IsCfa,        ///< Equal to CFA + Operand.
    IsRegister,   ///< Equal to Register + Operand.
    AtExpression, ///< In memory at the value of the expression.
    IsExpression, ///< Equal to that value.
  };
  Place Where;
  uint8_t Register;
  /// An offset; or the expression's distance from Image::UnwindIndex.
  int32_t Operand;
};

struct FrameRules {
  Rule Cfa;
  Rule Registers[machine::RegisterCount];
  uint8_t ReturnRegister;
  /// The "caller" was interrupted by a signal, and made no call.
  bool IsSignalFrame;
};

/// Working memory, kept off the stack of the interrupted thread.
struct RuleWorkspace {
  static constexpr unsigned MaxRemembered = 8;
  FrameRules Initial;
  FrameRules Remembered[MaxRemembered];
};

/// Returns false if the image has no usable rules for Address.
bool findFrameRules(const Image &Loaded, uintptr_t Address,
                    RuleWorkspace &Space, FrameRules &Out);

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_UNWIND_FRAMERULES_H
