//===- Sandbox.cpp - The sandbox's start, commands and signals ------------===//
//
// The copy of the program comes back to the sandbox only by a signal, and the
// sandbox enters it only by `rt_sigreturn`. So the kernel saves and loads all
// registers, whichever ones the CPU has.
//
//===----------------------------------------------------------------------===//

#include "runtime/sandbox/Sandbox.h"

#include <asm/prctl.h>
#include <sys/prctl.h>

namespace loopreport::sandbox {

extern "C" {
Stack MainStack;
[[noreturn]] void startSandbox();
void returnFromSignal();
}

// The sandbox needs no more of libc than this.
asm(R"(
  .text
  .globl _start, returnFromSignal, memcpy, memset
_start:
  lea MainStack+32768(%rip), %rsp
  call startSandbox
returnFromSignal:
  mov $15, %eax
  syscall
memcpy:
  mov %rdi, %rax
  mov %rdx, %rcx
  rep movsb
  ret
memset:
  mov %rdi, %r8
  mov %esi, %eax
  mov %rdx, %rcx
  rep stosb
  mov %r8, %rax
  ret
)");
static_assert(sizeof(Stack) == 32768 && SYS_rt_sigreturn == 15);

namespace {

constexpr uintptr_t UserSpaceEnd = (uintptr_t{1} << 47) - PageBytes;

/// Reports the last command as done, and carries out the next ones.
[[noreturn]] void serve() {
  for (char Byte = 0; sys(SYS_write, Socket, &Byte, 1) == 1 &&
                      sys(SYS_read, Socket, &Byte, 1) == 1;) {
    if (shared().Next == Command::Resume)
      enter(shared().Current, MainStack);
    replay();
  }
  sys(SYS_exit_group, 0);
  __builtin_trap();
}

/// Returns nothing if the thread may go on.
std::optional<Stop> handle(const siginfo_t &Info, ucontext_t &Registers) {
  constexpr greg_t FaultWasWrite = 2;
  uintptr_t Address = toWord(Info.si_addr);
  switch (Info.si_signo) {
  case SIGSEGV:
    if (Address - toWord(&shared() + 1) < PageBytes)
      return Stop::TraceFull;
    if (reachesFinish(Address))
      return Stop::Trap;
    if (Info.si_code == SEGV_ACCERR &&
        copyIn(Address, Registers.uc_mcontext.gregs[REG_ERR] & FaultWasWrite))
      return std::nullopt;
    return Stop::End;
  case SIGSYS:
    return imitateSystemCall(Info.si_syscall, Registers);
  case SIGPROF:
    recordSample(Registers);
    return std::nullopt;
  case SIGILL:
    return Stop::Trap;
  case SIGTRAP:
    return Stop::Yield;
  default:
    return Stop::End;
  }
}

void onSignal(int /*Signal*/, siginfo_t *Info, ucontext_t *Registers) {
  std::optional<Stop> Why = handle(*Info, *Registers);
  if (!Why)
    return;
  if (inReplay()) {
    if (Why != Stop::Yield)
      endReplayThread(*Why);
    sys(SYS_sched_yield);
    return;
  }
  Context &Thread = shared().Current;
  Thread.Registers.uc_mcontext = Registers->uc_mcontext;
  memcpy(Thread.Vectors, Registers->uc_mcontext.fpregs,
         vectorStateBytes(Registers->uc_mcontext.fpregs));
  shared().Stopped = *Why;
  serve();
}

void installHandlers() {
  constexpr unsigned long HasRestorer = 0x04000000;
  struct {
    void (*Handler)(int, siginfo_t *, ucontext_t *);
    unsigned long Flags;
    void (*Restorer)();
    uint64_t Blocked;
  } Action = {onSignal, SA_SIGINFO | SA_ONSTACK | HasRestorer, returnFromSignal,
              UINT64_MAX};
  sys(SYS_rt_sigprocmask, SIG_SETMASK, &Action.Blocked, nullptr,
      sizeof(uint64_t));
  for (int Signal :
       {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF, SIGTERM})
    sys(SYS_rt_sigaction, Signal, &Action, nullptr, sizeof(uint64_t));
}

} // namespace

void enter(Context &Thread, Stack &ForSignals) {
  ucontext_t &Registers = Thread.Registers;
  Registers.uc_stack = {&ForSignals, 0, sizeof(Stack)};
  Registers.uc_sigmask.__val[0] = 0;
  Registers.uc_mcontext.fpregs = reinterpret_cast<fpregset_t>(Thread.Vectors);
  sys(SYS_arch_prctl, ARCH_SET_FS, Thread.ThreadPointer);
  sys(SYS_sigaltstack, &Registers.uc_stack, nullptr);
  asm volatile("mov %0, %%rsp; jmp returnFromSignal"
               :
               : "r"(&Registers)
               : "memory");
  __builtin_unreachable();
}

void startSandbox() {
  // It ends with the examiner, and leaves no core file of the program's data.
  sys(SYS_prctl, PR_SET_PDEATHSIG, SIGKILL);
  sys(SYS_prctl, PR_SET_DUMPABLE, 0);
  // The stack and the vDSO that the kernel gave it may be where the program has
  // its own.
  sys(SYS_munmap, OwnEnd, UserSpaceEnd - OwnEnd);
  if (sys(SYS_mmap, SharedAddress, sizeof(Shared),
          PROT_READ | PROT_WRITE | PROT_EXEC, MAP_FIXED | MAP_SHARED,
          SharedMemory, 0) < 0)
    sys(SYS_exit_group, 1);
  reserveMappings();
  installHandlers();
  shared().Failure = static_cast<int>(-installFilter());
  serve();
}

} // namespace loopreport::sandbox
