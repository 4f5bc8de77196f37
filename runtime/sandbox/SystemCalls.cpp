//===- SystemCalls.cpp - What the copy may ask of the kernel --------------===//

#include "runtime/sandbox/Sandbox.h"

#include <iterator>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>

namespace loopreport::sandbox {

namespace {

template <typename T>
std::optional<Stop> giveResult(greg_t Address, const T &Value) {
  if (!copyIn(Address, true) || !copyIn(Address + sizeof(T) - 1, true))
    return Stop::End;
  memcpy(toPointer<void>(Address), &Value, sizeof(T));
  return std::nullopt;
}

} // namespace

long installFilter() {
  constexpr uint16_t Load = BPF_LD | BPF_W | BPF_ABS;
  constexpr uint16_t IfEqual = BPF_JMP | BPF_JEQ | BPF_K;
  constexpr uint16_t IfAtLeast = BPF_JMP | BPF_JGE | BPF_K;
  constexpr uint32_t Caller = offsetof(seccomp_data, instruction_pointer);
  // A jump gives the instructions to skip if its test holds, and if not.
  static constexpr sock_filter Filter[] = {
      BPF_STMT(Load, offsetof(seccomp_data, arch)),
      BPF_JUMP(IfEqual, AUDIT_ARCH_X86_64, 0, 4),
      BPF_STMT(Load, Caller + 4),
      BPF_JUMP(IfEqual, OwnBegin >> 32, 0, 2),
      BPF_STMT(Load, Caller),
      BPF_JUMP(IfAtLeast, static_cast<uint32_t>(SharedAddress), 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_TRAP),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  sock_fprog Program = {std::size(Filter), const_cast<sock_filter *>(Filter)};
  if (long Failure = sys(SYS_prctl, PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
    return Failure;
  // Without this flag some kernels turn off store forwarding by prediction,
  // which would slow the replays.
  return sys(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
             SECCOMP_FILTER_FLAG_SPEC_ALLOW, &Program);
}

std::optional<Stop> imitateSystemCall(long Number, ucontext_t &Registers) {
  greg_t *Values = Registers.uc_mcontext.gregs;
  const timespec &Date = shared().Clocks[CLOCK_REALTIME];
  Values[REG_RAX] = 0;
  switch (Number) {
  // A futex may wake its waiter at any time.
  case SYS_futex:
  case SYS_sched_yield:
    return Stop::Yield;
  // Time stands still, so that each replay takes the path of the trace, and a
  // program that runs until some time does not find that it has passed.
  case SYS_clock_gettime:
    return giveResult(Values[REG_RSI],
                      shared().Clocks[Values[REG_RDI] & (ClockCount - 1)]);
  case SYS_gettimeofday:
    return giveResult(Values[REG_RDI],
                      timeval{Date.tv_sec, Date.tv_nsec / 1000});
  case SYS_time:
    Values[REG_RAX] = Date.tv_sec;
    return Values[REG_RDI] ? giveResult(Values[REG_RDI], Date.tv_sec)
                           : std::nullopt;
  case SYS_getrusage:
    return giveResult(Values[REG_RSI], rusage{});
  case SYS_write:
    Values[REG_RAX] = Values[REG_RDX];
    return std::nullopt;
  case SYS_munmap:
    return std::nullopt;
  default:
    return Stop::End;
  }
}

} // namespace loopreport::sandbox
