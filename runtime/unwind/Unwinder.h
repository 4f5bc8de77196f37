//===- Unwinder.h - Call stacks from a signal handler -----------*- C++ -*-===//
//
// Takes no lock, calls no allocator and checks every read of the stack, so it
// may interrupt anything: malloc, dlopen, or another unwinder.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_UNWIND_UNWINDER_H
#define LOOPREPORT_RUNTIME_UNWIND_UNWINDER_H

#include "runtime/Format.h"
#include "runtime/unwind/Cursor.h"
#include "runtime/unwind/FrameRules.h"

namespace loopreport::rt {

struct Frame {
  uint64_t Address;
  uint32_t Module;
};

struct CallStack {
  /// Innermost first. A call site is listed only at its innermost occurrence,
  /// so recursion makes stacks neither longer nor more various.
  std::span<const Frame> Frames;
  /// How many frames there were, repeats included.
  uint32_t Walked = 0;
  /// The outermost frame was not reached.
  bool Truncated = true;
  /// A module could not be recorded, so the stack is unusable.
  bool Lost = false;
};

/// One for each thread. All zeros is its initial state.
class Unwinder {
public:
  /// The result is valid until the next walk. All signals must be blocked.
  CallStack walk(const ucontext_t &Context);

private:
  enum class StepResult : uint8_t { Caller, Outermost, Failed };

  struct CachedRules {
    uintptr_t Address;
    uint32_t Module;
    /// A bit for each register whose rule is not Unchanged.
    uint64_t Changed;
    FrameRules Rules;
  };

  static constexpr uint32_t MaxWalked = 1 << 17;
  static constexpr unsigned CacheBits = 7;
  static constexpr unsigned SeenBits = 10;
  static_assert(format::MaxStackDepth < 1 << SeenBits);

  bool add(Frame New);
  const CachedRules *rulesFor(uintptr_t Address, uint32_t Module);
  bool resolve(Rule Rule, uintptr_t Cfa, CheckedMemory &Memory, uintptr_t &Out);
  StepResult stepOut(const CachedRules &Entry, CheckedMemory &Memory);

  Image Loaded;
  machine::Registers Regs;
  machine::Registers CallerRegs;
  RuleWorkspace Space;
  uint32_t Depth;
  /// A hash set of Frames, as indices from 1.
  uint16_t Seen[1 << SeenBits];
  Frame Frames[format::MaxStackDepth];
  CachedRules Cache[1 << CacheBits];
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_UNWIND_UNWINDER_H
