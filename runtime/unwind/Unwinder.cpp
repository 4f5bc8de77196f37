//===- Unwinder.cpp - Call stacks from a signal handler -------------------===//

#include "runtime/unwind/Unwinder.h"
#include "runtime/store/Modules.h"
#include "runtime/support/Hash.h"
#include "runtime/unwind/Expression.h"

#include <bit>

namespace loopreport::rt {
namespace {

using machine::ProgramCounter;
using machine::StackPointer;
using Place = Rule::Place;

} // namespace

/// Returns false if the frame is new and there is no room for it.
bool Unwinder::add(Frame New) {
  uint64_t Slot = fibonacciHash(New.Address, SeenBits);
  for (; Seen[Slot] != 0; Slot = (Slot + 1) % std::size(Seen)) {
    const Frame &Old = Frames[Seen[Slot] - 1];
    if (Old.Address == New.Address && Old.Module == New.Module)
      return true;
  }
  if (Depth == format::MaxStackDepth)
    return false;
  Frames[Depth++] = New;
  Seen[Slot] = Depth;
  return true;
}

const Unwinder::CachedRules *Unwinder::rulesFor(uintptr_t Address,
                                                uint32_t Module) {
  if (Module == format::NoModule)
    return nullptr;
  uintptr_t InFile = Address - Loaded.Bias;
  CachedRules &Entry = Cache[fibonacciHash(InFile, CacheBits)];
  if (Entry.Address == InFile && Entry.Module == Module)
    return &Entry;

  Entry.Module = format::NoModule;
  if (!findFrameRules(Loaded, Address, Space, Entry.Rules))
    return nullptr;
  Entry.Address = InFile;
  Entry.Module = Module;
  Entry.Changed = 0;
  for (unsigned I = 0; I < machine::RegisterCount; ++I)
    if (Entry.Rules.Registers[I].Where != Place::Unchanged)
      Entry.Changed |= uint64_t{1} << I;
  return &Entry;
}

/// Cfa is 0 while it is itself being worked out.
bool Unwinder::resolve(Rule Rule, uintptr_t Cfa, CheckedMemory &Memory,
                       uintptr_t &Out) {
  switch (Rule.Where) {
  case Place::Unchanged:
  case Place::Undefined:
    Out = 0;
    return Cfa != 0;
  case Place::AtCfa:
    return Memory.read(Cfa + Rule.Operand, Out);
  case Place::IsCfa:
    Out = Cfa + Rule.Operand;
    return true;
  case Place::IsRegister:
    Out = Regs.Value[Rule.Register] + Rule.Operand;
    return true;
  case Place::AtExpression:
  case Place::IsExpression:
    break;
  }
  std::optional<uintptr_t> Value =
      evaluate(Cursor(Loaded.UnwindIndex + Rule.Operand, Loaded.End),
               Cfa != 0 ? std::optional(Cfa) : std::nullopt, Regs, Memory);
  if (!Value)
    return false;
  Out = *Value;
  return Rule.Where == Place::IsExpression || Memory.read(Out, Out);
}

Unwinder::StepResult Unwinder::stepOut(const CachedRules &Entry,
                                       CheckedMemory &Memory) {
  const FrameRules &Rules = Entry.Rules;
  if (Rules.Registers[Rules.ReturnRegister].Where == Place::Undefined)
    return StepResult::Outermost;
  uintptr_t Cfa = 0;
  if (!resolve(Rules.Cfa, 0, Memory, Cfa))
    return StepResult::Failed;

  for (uint64_t Left = Entry.Changed; Left != 0; Left &= Left - 1) {
    unsigned I = std::countr_zero(Left);
    // In an epilogue, the rule for a register that has been popped is stale.
    // That matters only if a caller needs it, and then its own step fails.
    if (!resolve(Rules.Registers[I], Cfa, Memory, CallerRegs.Value[I])) {
      if (I == Rules.ReturnRegister)
        return StepResult::Failed;
      CallerRegs.Value[I] = 0;
    }
  }
  uintptr_t OldStack = Regs.Value[StackPointer];
  uintptr_t OldCounter = Regs.Value[ProgramCounter];
  Regs.Value[StackPointer] = Cfa;
  for (uint64_t Left = Entry.Changed; Left != 0; Left &= Left - 1)
    Regs.Value[std::countr_zero(Left)] =
        CallerRegs.Value[std::countr_zero(Left)];
  Regs.Value[ProgramCounter] =
      machine::returnsTo(Regs.Value[Rules.ReturnRegister]);

  if (Regs.Value[ProgramCounter] == 0)
    return StepResult::Outermost;
  bool Stuck = Regs.Value[StackPointer] == OldStack &&
               Regs.Value[ProgramCounter] == OldCounter;
  return Stuck ? StepResult::Failed : StepResult::Caller;
}

CallStack Unwinder::walk(const ucontext_t &Context) {
  machine::loadRegisters(Context, Regs);
  for (uint16_t &Slot : Seen)
    Slot = 0;
  Depth = 0;
  Loaded = Image();

  CallStack Result;
  CheckedMemory Memory;
  uint32_t Module = format::NoModule;
  // An interrupted frame is at an instruction; any other is just past a call.
  bool Interrupted = true;
  uint32_t DepthBeforeGuess = 0;
  StepResult Last = StepResult::Caller;
  for (; Last == StepResult::Caller && Result.Walked < MaxWalked;
       ++Result.Walked) {
    uintptr_t Address = Regs.Value[ProgramCounter] - (Interrupted ? 0 : 1);
    if (!Loaded.contains(Address)) {
      bool Found = findImage(Address, Loaded);
      Module = Found ? moduleId(Loaded) : format::NoModule;
      Result.Lost |= Found && Module == format::NoModule;
    }
    if (!add({Address - Loaded.Bias, Module}))
      break;

    if (const CachedRules *Entry = rulesFor(Address, Module)) {
      Last = stepOut(*Entry, Memory);
      Interrupted = Entry->Rules.IsSignalFrame;
      continue;
    }
    // lld describes no PLT entries, and assembly often describes nothing.
    if (!Interrupted)
      break;
    if (DepthBeforeGuess == 0)
      DepthBeforeGuess = Depth;
    auto Read = [&](uintptr_t At, uintptr_t &Word) {
      return Memory.read(At, Word);
    };
    Last = machine::leaveStub(Regs, Read) ? StepResult::Caller
                                          : StepResult::Failed;
    Interrupted = false;
  }

  Result.Truncated = Last != StepResult::Outermost;
  // A guess is believed only if it led all the way out.
  if (Result.Truncated && DepthBeforeGuess != 0)
    Depth = DepthBeforeGuess;
  Result.Frames = {Frames, Depth};
  return Result;
}

} // namespace loopreport::rt
