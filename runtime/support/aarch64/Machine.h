//===- Machine.h - What the runtime knows of AArch64 ------------*- C++ -*-===//
//
// x86_64/Machine.h says what each of these is for.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SUPPORT_AARCH64_MACHINE_H
#define LOOPREPORT_RUNTIME_SUPPORT_AARCH64_MACHINE_H

#include "runtime/support/Cpu.h"

#include <cerrno>
#include <csignal>
#include <cstdint>
#include <elf.h>
#include <sys/auxv.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <ucontext.h>

namespace loopreport::rt::machine {

inline long systemCall(long Number, long A = 0, long B = 0, long C = 0,
                       long D = 0, long E = 0, long F = 0) {
  register long X8 asm("x8") = Number;
  register long X0 asm("x0") = A;
  register long X1 asm("x1") = B;
  register long X2 asm("x2") = C;
  register long X3 asm("x3") = D;
  register long X4 asm("x4") = E;
  register long X5 asm("x5") = F;
  asm volatile("svc #0"
               : "+r"(X0)
               : "r"(X8), "r"(X1), "r"(X2), "r"(X3), "r"(X4), "r"(X5)
               : "memory");
  return X0;
}

inline void callOnStack(void (*Function)(void *), void *Data, void *Top) {
  register void *X0 asm("x0") = Data;
  register void (*X1)(void *) asm("x1") = Function;
  register void *X2 asm("x2") = Top;
  asm volatile("mov x20, sp; mov sp, x2; blr x1; mov sp, x20"
               : "+r"(X0), "+r"(X1), "+r"(X2)
               :
               : "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", "x12",
                 "x13", "x14", "x15", "x16", "x17", "x18", "x20", "x30", "v0",
                 "v1", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v10",
                 "v11", "v12", "v13", "v14", "v15", "v16", "v17", "v18", "v19",
                 "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28",
                 "v29", "v30", "v31", "cc", "memory");
}

/// A kernel may have larger ones.
inline constexpr uintptr_t PageSize = 4096;

inline constexpr unsigned FirstLinux5WithTimerTaskWork = 16;

inline bool bindsFunction(uint32_t Type) {
  return Type == R_AARCH64_JUMP_SLOT || Type == R_AARCH64_GLOB_DAT;
}

inline Elf64_Dyn *dynamicSection() {
  // A weak _DYNAMIC that is absent would not read as null here.
  const Elf64_Ehdr *Header = nullptr;
  asm(".hidden __ehdr_start; adrp %0, __ehdr_start;"
      "add %0, %0, :lo12:__ehdr_start"
      : "=r"(Header));
  auto Base = reinterpret_cast<uintptr_t>(Header);
  const auto *Segments =
      reinterpret_cast<const Elf64_Phdr *>(Base + Header->e_phoff);
  for (unsigned I = 0; Header->e_type == ET_DYN && I < Header->e_phnum; ++I)
    if (Segments[I].p_type == PT_DYNAMIC)
      return reinterpret_cast<Elf64_Dyn *>(Base + Segments[I].p_vaddr);
  return nullptr;
}

inline constexpr unsigned LinkRegister = 30;
inline constexpr unsigned StackPointer = 31;
inline constexpr unsigned ProgramCounter = 32;
inline constexpr unsigned RegisterCount = 33;

struct Registers {
  uintptr_t Value[RegisterCount];
};

inline void loadRegisters(const ucontext_t &Context, Registers &Out) {
  for (unsigned I = 0; I <= LinkRegister; ++I)
    Out.Value[I] = Context.uc_mcontext.regs[I];
  Out.Value[StackPointer] = Context.uc_mcontext.sp;
  Out.Value[ProgramCounter] = Context.uc_mcontext.pc;
}

inline uintptr_t interruptedAt(const ucontext_t &Context) {
  return Context.uc_mcontext.pc;
}

/// Takes off its signature with `xpaclri`, which older CPUs pass over.
inline uintptr_t returnsTo(uintptr_t Saved) {
  asm("mov x30, %0; hint #7; mov %0, x30" : "+r"(Saved) : : "x30");
  return Saved;
}

template <typename Reader> bool leaveStub(Registers &Regs, Reader Read) {
  uintptr_t Return = returnsTo(Regs.Value[LinkRegister]);
  uintptr_t Code = 0;
  if (!Read(Return - 8, Code))
    return false;
  Regs.Value[ProgramCounter] = Return;
  // BL or BLR.
  auto Before = static_cast<uint32_t>(Code >> 32);
  return Before >> 26 == 0x25 || (Before & 0xfffffc1f) == 0xd63f0000;
}

/// A call to be restarted has been wound back to its `svc`. The page before
/// this one may not be there.
inline bool endsSystemCall(const ucontext_t &Context) {
  constexpr uint32_t Svc = 0xd4000001;
  const auto *Next = reinterpret_cast<const uint32_t *>(Context.uc_mcontext.pc);
  return Next[0] == Svc ||
         (Context.uc_mcontext.pc % PageSize != 0 && Next[-1] == Svc);
}

inline bool endsUnblocking(const ucontext_t &Context) {
  const auto *Regs = Context.uc_mcontext.regs;
  return endsSystemCall(Context) && (Regs[8] == SYS_rt_sigprocmask ||
                                     static_cast<long>(Regs[0]) == -EINTR);
}

inline void identifyCpu(Cpu &Out) {
  static constexpr char Name[] = "AArch64";
  __builtin_memcpy(Out.Name, Name, sizeof(Name));
  __builtin_memcpy(Out.Vendor, Name, sizeof(Name));
  Out.HasFma = true;
  // The kernel answers for this register.
  if (uint64_t Id = 0; getauxval(AT_HWCAP) & HWCAP_CPUID) {
    asm volatile("mrs %0, midr_el1" : "=r"(Id));
    Out.Signature = Id;
  }
  long Scalable = systemCall(SYS_prctl, PR_SVE_GET_VL);
  Out.VectorBits = Scalable < 0 ? 128 : 8 * (Scalable & PR_SVE_VL_LEN_MASK);
}

/// The generic timer, which ticks at 25 MHz to 1 GHz.
inline uint64_t orderedTicks() {
  uint64_t Ticks = 0;
  asm volatile("isb; mrs %0, cntvct_el0; isb" : "=r"(Ticks) : : "memory");
  return Ticks;
}

inline uint64_t fencedTicks() {
  asm volatile("dsb ish" : : : "memory");
  return orderedTicks();
}

inline void flushSubnormals() {
  constexpr uint64_t FlushToZero = 1 << 24;
  asm volatile("msr fpcr, %0" : : "r"(FlushToZero));
}

/// The first record of the context is the kernel's `fpsimd_context`: a magic
/// number, a size, FPSR, FPCR, and the registers.
inline const uint32_t *vectorsIfSubnormal(const ucontext_t &Context) {
  constexpr uint32_t Magic = 0x46508001;
  constexpr uint32_t Underflow = 1 << 3;
  constexpr uint32_t FlushToZero = 1 << 24;
  const auto *Words =
      reinterpret_cast<const uint32_t *>(Context.uc_mcontext.__reserved);
  return Words[0] == Magic && (Words[2] & Underflow) &&
                 !(Words[3] & FlushToZero)
             ? Words + 4
             : nullptr;
}
inline constexpr unsigned SavedVectors = 32;

inline void hideValue(double &Value) { asm volatile("" : "+w"(Value)); }

inline void evictLine(uintptr_t Address) {
  asm volatile("dc civac, %0" : : "r"(Address) : "memory");
}

/// Each of these takes one cycle on every core; a multiplication varies.
inline constexpr uint64_t CyclesPerRound = 48 * 2;

inline void spendCycles(uint64_t Rounds) {
  uint64_t Value = 3;
  asm volatile("isb\n1:\n.rept 48\nadd %0, %0, %2\neor %0, %0, %2\n.endr\n"
               "subs %1, %1, #1\nb.ne 1b\nisb"
               : "+&r"(Value), "+&r"(Rounds)
               : "r"(uint64_t{5})
               : "cc", "memory");
}

} // namespace loopreport::rt::machine

#endif // LOOPREPORT_RUNTIME_SUPPORT_AARCH64_MACHINE_H
