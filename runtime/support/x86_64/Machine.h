//===- Machine.h - All that the runtime knows of x86-64 ---------*- C++ -*-===//
//
// System calls, DWARF register numbers, signal contexts, the CPU's identity
// and a known number of its cycles.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SUPPORT_X86_64_MACHINE_H
#define LOOPREPORT_RUNTIME_SUPPORT_X86_64_MACHINE_H

#include "runtime/support/Cpu.h"

#include <cerrno>
#include <cpuid.h>
#include <csignal>
#include <cstdint>
#include <elf.h>
#include <ucontext.h>

namespace loopreport::rt::machine {

/// Returns the kernel's result: a negated error number on failure.
inline long systemCall(long Number, long A = 0, long B = 0, long C = 0,
                       long D = 0, long E = 0, long F = 0) {
  register long R10 asm("r10") = D;
  register long R8 asm("r8") = E;
  register long R9 asm("r9") = F;
  asm volatile("syscall"
               : "+a"(Number)
               : "D"(A), "S"(B), "d"(C), "r"(R10), "r"(R8), "r"(R9)
               : "rcx", "r11", "memory");
  return Number;
}

/// Calls Function(Data) on the stack that ends at Top, which is 16-aligned.
inline void callOnStack(void (*Function)(void *), void *Data, void *Top) {
  asm volatile("mov %%rsp, %%rbx; mov %2, %%rsp; call *%1; mov %%rbx, %%rsp"
               : "+D"(Data), "+S"(Function), "+d"(Top)
               :
               : "rax", "rbx", "rcx", "r8", "r9", "r10", "r11", "xmm0", "xmm1",
                 "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9",
                 "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15", "cc",
                 "memory");
}

/// The smallest unit of memory protection.
inline constexpr uintptr_t PageSize = 4096;

/// The minor version of Linux 5 from which a CPU timer signals only on the way
/// back to user code.
inline constexpr unsigned FirstLinux5WithTimerTaskWork = 9;

/// Whether a relocation fills a slot through which a function is called.
inline bool bindsFunction(uint32_t Type) {
  return Type == R_X86_64_JUMP_SLOT || Type == R_X86_64_GLOB_DAT;
}

/// The program's dynamic section or null, found with no help from relocations.
inline Elf64_Dyn *dynamicSection() {
  Elf64_Dyn *Section = nullptr;
  asm(".weak _DYNAMIC; .hidden _DYNAMIC; lea _DYNAMIC(%%rip), %0"
      : "=r"(Section));
  return Section;
}

/// Registers by DWARF number.
inline constexpr unsigned StackPointer = 7;
inline constexpr unsigned ProgramCounter = 16;
inline constexpr unsigned RegisterCount = 17;

struct Registers {
  uintptr_t Value[RegisterCount];
};

inline void loadRegisters(const ucontext_t &Context, Registers &Out) {
  static constexpr uint8_t Slots[RegisterCount] = {
      REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
      REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
      REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP};
  for (unsigned I = 0; I < RegisterCount; ++I)
    Out.Value[I] = Context.uc_mcontext.gregs[Slots[I]];
}

inline uintptr_t interruptedAt(const ucontext_t &Context) {
  return Context.uc_mcontext.gregs[REG_RIP];
}

inline uintptr_t stackPointerOf(const ucontext_t &Context) {
  return Context.uc_mcontext.gregs[REG_RSP];
}

/// The address that a saved return address stands for.
inline uintptr_t returnsTo(uintptr_t Saved) { return Saved; }

/// Steps out of code that has not touched the stack since it was called, such
/// as a PLT entry. `Read(Address, Word)` fetches a word if it can.
template <typename Reader> bool leaveStub(Registers &Regs, Reader Read) {
  uintptr_t Return = 0;
  uintptr_t Code = 0;
  if (!Read(Regs.Value[StackPointer], Return) || !Read(Return - 8, Code))
    return false;
  // A call is E8 and an offset, or FF /2 in two to seven bytes.
  auto ByteBefore = [Code](unsigned N) { return (Code >> (64 - 8 * N)) & 255; };
  bool FollowsCall = ByteBefore(5) == 0xe8;
  for (unsigned N = 2; N <= 7; ++N)
    FollowsCall |= ByteBefore(N) == 0xff && (ByteBefore(N - 1) & 0x38) == 0x10;
  Regs.Value[ProgramCounter] = Return;
  Regs.Value[StackPointer] += 8;
  return FollowsCall;
}

/// Whether the signal arrived on the way out of a system call. The `syscall`
/// instruction leaves the address after it in RCX; a call to be restarted has
/// been wound back by its two bytes.
inline bool endsSystemCall(const ucontext_t &Context) {
  const greg_t *Regs = Context.uc_mcontext.gregs;
  return Regs[REG_RCX] == Regs[REG_RIP] || Regs[REG_RCX] == Regs[REG_RIP] + 2;
}

/// Whether that call looks like one that unblocks signals. Its number is gone
/// by now, so this goes by the arguments of rt_sigprocmask, and by the result
/// of sigsuspend and ppoll.
inline bool endsUnblocking(const ucontext_t &Context) {
  const greg_t *Regs = Context.uc_mcontext.gregs;
  bool SetsMask =
      Regs[REG_RAX] == 0 && Regs[REG_R10] == sizeof(uint64_t) &&
      (Regs[REG_RDI] == SIG_UNBLOCK || Regs[REG_RDI] == SIG_SETMASK);
  return endsSystemCall(Context) && (SetsMask || Regs[REG_RAX] == -EINTR);
}

inline void identifyCpu(Cpu &Out) {
  constexpr unsigned BrandLeaf = 0x80000002;
  unsigned R[4] = {};
  if (__get_cpuid_max(0x80000000, nullptr) >= BrandLeaf + 2) {
    for (unsigned I = 0; I < 3; ++I) {
      __cpuid(BrandLeaf + I, R[0], R[1], R[2], R[3]);
      __builtin_memcpy(Out.Name + I * sizeof(R), R, sizeof(R));
    }
  }

  // The vendor is spelled in EBX, EDX, ECX.
  __cpuid(0, R[3], R[0], R[2], R[1]);
  __builtin_memcpy(Out.Vendor, R, 3 * sizeof(R[0]));

  Out.VectorBits = 128;
  __cpuid(1, R[0], R[1], R[2], R[3]);
  Out.Signature = R[0];
  if (!(R[2] & bit_OSXSAVE))
    return;
  constexpr unsigned AvxState = 0x06;
  constexpr unsigned Avx512State = 0xe6;
  asm("xgetbv" : "=a"(R[0]), "=d"(R[1]) : "c"(0));
  if ((R[2] & bit_AVX) && (R[0] & AvxState) == AvxState) {
    Out.VectorBits = 256;
    Out.HasFma = (R[2] & bit_FMA) != 0;
  }
  if ((R[0] & Avx512State) == Avx512State &&
      __get_cpuid_count(7, 0, &R[0], &R[1], &R[2], &R[3]) &&
      (R[1] & bit_AVX512F))
    Out.VectorBits = 512;
}

/// The time-stamp counter, once all earlier instructions are done. No later one
/// starts before it is read.
inline uint64_t orderedTicks() {
  uint32_t Low = 0;
  uint32_t High = 0;
  asm volatile("lfence; rdtsc; lfence" : "=a"(Low), "=d"(High) : : "memory");
  return uint64_t{High} << 32 | Low;
}

/// The same, once all earlier stores are done too.
inline uint64_t fencedTicks() {
  asm volatile("mfence" : : : "memory");
  return orderedTicks();
}

/// Makes subnormal numbers zero, and turns off floating-point traps.
inline void flushSubnormals() { __builtin_ia32_ldmxcsr(0x9fc0); }

/// The low 128 bits of each vector register, or null unless the sticky flags
/// say that the thread has met a subnormal number. The flags stay as they are.
inline const uint32_t *vectorsIfSubnormal(const ucontext_t &Context) {
  constexpr unsigned DenormalOrUnderflow = 0x12;
  constexpr unsigned DenormalsAreZero = 0x40;
  const auto *State = Context.uc_mcontext.fpregs;
  return State && (State->mxcsr & DenormalOrUnderflow) &&
                 !(State->mxcsr & DenormalsAreZero)
             ? State->_xmm[0].element
             : nullptr;
}
inline constexpr unsigned SavedVectors = 16;

/// Keeps the compiler from knowing Value, and from dropping what computed it.
inline void hideValue(double &Value) { asm volatile("" : "+x"(Value)); }

/// Takes the line that holds Address out of every cache.
inline void evictLine(uintptr_t Address) {
  asm volatile("clflush (%0)" : : "r"(Address) : "memory");
}

/// A 32-bit multiplication takes 3 cycles on Intel's cores since Core 2 and on
/// all of AMD's Zen. Additions would not do: new cores fold chains of them.
inline constexpr uint64_t CyclesPerRound = 32 * 3;

/// Runs a chain of dependent instructions, CyclesPerRound long for each of one
/// or more Rounds, and lets nothing start until it has ended.
inline void spendCycles(uint64_t Rounds) {
  uint32_t Value = 3;
  asm volatile("lfence; 1: .rept 32; imul %0, %0; .endr; dec %1; jnz 1b; lfence"
               : "+r"(Value), "+r"(Rounds)
               :
               : "cc", "memory");
}

} // namespace loopreport::rt::machine

#endif // LOOPREPORT_RUNTIME_SUPPORT_X86_64_MACHINE_H
