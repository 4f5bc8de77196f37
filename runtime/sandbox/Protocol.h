//===- Protocol.h - How the examiner drives the sandbox ---------*- C++ -*-===//
//
// The sandbox is a process that runs a copy of a paused program. It has no
// libc, and lies where programs map nothing, so the copy can have all the
// program's own addresses. Pages are copied from the program when they are
// first touched. A seccomp filter keeps the copy from making system calls, so
// nothing that it does reaches the program, its files or its peers.
//
// The examiner fills in the Shared memory and sends one byte. The sandbox
// carries out the Command and sends one byte back.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SANDBOX_PROTOCOL_H
#define LOOPREPORT_RUNTIME_SANDBOX_PROTOCOL_H

#include <cstdint>
#include <ctime>
#include <ucontext.h>

namespace loopreport::sandbox {

inline constexpr char ProgramName[] = "loopreport-sandbox";

/// The addresses that the sandbox keeps for itself. Its code comes first, as
/// Sandbox.ld says.
inline constexpr uintptr_t OwnBegin = 0x2100'0000'0000;
inline constexpr uintptr_t SharedAddress = OwnBegin + (1 << 30);
inline constexpr uintptr_t OwnEnd = SharedAddress + (1 << 30);

/// The descriptors that it starts with. The last two are the program's
/// /proc/PID/mem and /proc/PID/pagemap, for reading.
enum Descriptor : uint8_t { Socket, SharedMemory, ProgramMemory, PageMap };

inline constexpr uintptr_t PageBytes = 4096;
inline constexpr uintptr_t HugePageBytes = 2 << 20;
inline constexpr uint32_t MaxMappings = 1 << 14;
inline constexpr uint32_t MaxThreads = 256;
inline constexpr uint32_t MaxSamples = 4096;
inline constexpr clockid_t ClockCount = 16;

struct Mapping {
  uintptr_t Begin;
  uintptr_t End;
  /// Whether its pages are zero until the program has touched them.
  bool Anonymous;
  bool HugePages;
};

/// A thread's registers, as a signal handler gets them.
struct Context {
  ucontext_t Registers;
  uint64_t ThreadPointer;
  uint32_t Cpu;
  /// What `xsave` writes.
  alignas(64) uint8_t Vectors[4096];
};

/// The size of a signal frame's vector state, which the kernel writes into the
/// unused bytes of the state's first 512.
inline uint32_t vectorStateBytes(const void *State) {
  constexpr uint32_t Magic = 0x46505853;
  const auto *Words = static_cast<const uint32_t *>(State);
  return Words[116] == Magic ? Words[117] : 512;
}

enum class Command : uint8_t {
  /// Runs Current until it stops, and leaves its registers there.
  Resume,
  /// Puts the memory back as the program has it, and runs the program's own
  /// code on all Threads, until the first has passed the Finish line.
  Replay,
};

enum class Stop : uint8_t {
  /// It came to a `ud2`.
  Trap,
  TraceFull,
  /// It waits for another thread.
  Yield,
  /// It crashed, made a system call that cannot be imitated, or ran out of
  /// time or memory.
  End,
};

/// The place where a replay ends. The instructions at Address are replaced by
/// Jump, which leads to Stub. That counts down a thread's Countdown, to which
/// GS points, and traps at 0.
struct FinishLine {
  /// If not 0, the replay ends instead when it first touches this page.
  uintptr_t WatchedPage;
  uintptr_t Address;
  uint8_t Jump[5];
  /// A page that the program has not mapped.
  uintptr_t StubAddress;
  uint8_t Stub[128];
  uint64_t Passes;
};

struct alignas(128) Countdown {
  uint64_t PassesLeft;
  uint64_t SavedRegister;
};

/// Where translated code keeps the registers that it borrows.
struct Spills {
  uint64_t Registers[16];
};

struct Shared {
  /// The error number that kept the sandbox from starting, or 0.
  int Failure;
  Command Next;
  Stop Stopped;
  /// By the monotonic clock. No page is copied and no replay goes on after it.
  uint64_t DeadlineNs;
  uint64_t MostCopiedBytes;
  uint64_t CopiedBytes;
  /// The part of that which the program has never touched.
  uint64_t UntouchedBytes;
  /// The page whose first touch caused the last copying.
  uintptr_t NewestPage;
  /// In order of address.
  uint32_t MappingCount;
  Mapping Mappings[MaxMappings];
  /// What each clock read when the program paused.
  timespec Clocks[ClockCount];
  Context Current;

  /// These are for a replay.
  uint32_t ThreadCount;
  Context Threads[MaxThreads];
  FinishLine Finish;
  /// The `pause` instructions that are to give the CPU to another thread; 0
  /// for none.
  uintptr_t YieldAt[16];
  /// Whether to read all of the copy first. If the replay touches only a part,
  /// the last replay would otherwise have left that part in the caches.
  bool RereadsMemory;
  uint64_t SamplePeriodNs;
  /// The first thread's CPU time, and where its samples found it.
  uint64_t ReplayNs;
  uint32_t SampleCount;
  uintptr_t Samples[MaxSamples];

  /// The rest is for translated code. A page that cannot be touched follows
  /// Trace.
  Spills Spilled;
  uintptr_t TraceCursor;
  uintptr_t JumpTable[1 << 16];
  alignas(PageBytes) uint8_t Code[32 << 20];
  uint64_t Trace[64 << 10];
};

/// Such a trace would show nothing more, so no more is copied for it.
inline bool fillsFreshPages(const Shared &State) {
  return State.UntouchedBytes > (8 << 20) &&
         2 * State.UntouchedBytes > State.CopiedBytes;
}

} // namespace loopreport::sandbox

#endif // LOOPREPORT_RUNTIME_SANDBOX_PROTOCOL_H
