//===- System.h - The kernel, without going through libc --------*- C++ -*-===//
//
// Direct system calls leave errno alone, are no cancellation points, are safe
// in a signal handler, and are not intercepted by sanitizers. Failures are
// negated error numbers.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SUPPORT_SYSTEM_H
#define LOOPREPORT_RUNTIME_SUPPORT_SYSTEM_H

#if defined(__x86_64__)
#include "runtime/support/x86_64/Machine.h" // IWYU pragma: export
#elif defined(__aarch64__)
#include "runtime/support/aarch64/Machine.h" // IWYU pragma: export
#else
#error "the loopreport runtime supports only x86-64 and AArch64"
#endif

#include <atomic>
#include <cstddef>
#include <ctime>
#include <dirent.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <type_traits>

/// Null unless the program was built with it.
extern "C" [[gnu::weak]] void threadSanitizer() asm("__tsan_init");

namespace loopreport::rt {

inline constexpr uint64_t NsPerSecond = 1'000'000'000;
inline constexpr uint64_t NsPerMs = 1'000'000;

template <typename T> T *toPointer(uintptr_t Address) {
  return reinterpret_cast<T *>(Address);
}

template <typename T> uintptr_t toWord(T Value) {
  if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>)
    return reinterpret_cast<uintptr_t>(Value);
  else
    return static_cast<uintptr_t>(Value);
}

template <typename... Ts> long sys(long Number, Ts... Arguments) {
  return machine::systemCall(Number, static_cast<long>(toWord(Arguments))...);
}

/// 0 if the clock cannot be read, as when its thread has ended or a seccomp
/// filter refuses the call.
inline uint64_t readClock(clockid_t Clock) {
  timespec Time = {};
  // The date names a profile, and tells which one is the newest.
  if (timeval Date = {}; sys(SYS_clock_gettime, Clock, &Time) != 0 &&
                         Clock == CLOCK_REALTIME &&
                         sys(SYS_gettimeofday, &Date, nullptr) == 0)
    Time = {Date.tv_sec, Date.tv_usec * 1000};
  return Time.tv_sec * NsPerSecond + Time.tv_nsec;
}

/// A step of a short wait. Spinning would be CPU time of the program's.
inline constexpr uint64_t NapNs = 50'000;
inline void nap() {
  timespec Time = {0, NapNs};
  sys(SYS_nanosleep, &Time, nullptr);
}

/// The first two advance by whole ticks.
enum class CpuClock : uint8_t { UserAndSystem = 0, User = 1, Exact = 2 };

/// A clock of a thread of this process, as the kernel encodes it.
inline clockid_t threadClock(long Tid, CpuClock Clock = CpuClock::Exact) {
  constexpr unsigned PerThread = 4;
  return static_cast<clockid_t>(~static_cast<unsigned>(Tid) << 3 | PerThread |
                                static_cast<unsigned>(Clock));
}

inline uint64_t kernelTickNs() {
  timespec Tick = {0, 4 * NsPerMs};
  sys(SYS_clock_getres, CLOCK_MONOTONIC_COARSE, &Tick);
  return Tick.tv_nsec;
}

/// Most kernels add a whole tick to it for each that finds the thread in them.
inline uint64_t systemTimeNs(long Tid) {
  uint64_t UserNs = readClock(threadClock(Tid, CpuClock::User));
  return readClock(threadClock(Tid, CpuClock::UserAndSystem)) - UserNs;
}

inline uint64_t resourceLimit(int Resource) {
  rlimit Limit = {RLIM_INFINITY, RLIM_INFINITY};
  sys(SYS_prlimit64, 0, Resource, nullptr, &Limit);
  return Limit.rlim_cur;
}

/// Zeroed pages that cost nothing until they are touched; null on failure.
template <typename T> T *mapZeroed(int Sharing = MAP_PRIVATE) {
  long Address = sys(SYS_mmap, 0, sizeof(T), PROT_READ | PROT_WRITE,
                     Sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return Address < 0 ? nullptr : toPointer<T>(Address);
}

template <typename T> void unmap(T *Object) {
  sys(SYS_munmap, Object, sizeof(T));
}

inline void raiseTo(uint64_t &Shared, uint64_t Value) {
  std::atomic_ref<uint64_t> Atomic(Shared);
  uint64_t Old = Atomic.load();
  while (Old < Value && !Atomic.compare_exchange_weak(Old, Value)) {
  }
}

/// A descriptor for the length of a scope. The runtime keeps none open, since
/// the program may close them all and reuse their numbers.
class File {
public:
  File(const char *Path, int Flags, mode_t Mode = 0, long Directory = AT_FDCWD)
      : Fd(sys(SYS_openat, Directory, Path, Flags | O_CLOEXEC, Mode)) {}
  /// Takes over a descriptor, or a negated error number.
  explicit File(long Fd) : Fd(Fd) {}
  File(const File &) = delete;
  File &operator=(const File &) = delete;
  ~File() {
    if (Fd >= 0)
      sys(SYS_close, Fd);
  }

  long fd() const { return Fd; }
  long error() const { return Fd < 0 ? Fd : 0; }
  /// Leaves the descriptor open, for one that is no longer ours.
  void disown() { Fd = -EBADF; }

  /// Returns the number of bytes, which is Size unless the file ends first.
  long read(void *Data, size_t Size, uint64_t Offset = 0) const {
    return transfer(SYS_pread64, toWord(Data), Size, Offset);
  }

  /// Returns 0 once all is written.
  long write(const void *Data, size_t Size, uint64_t Offset) const {
    long Done = transfer(SYS_pwrite64, toWord(Data), Size, Offset);
    if (Done < 0)
      return Done;
    return static_cast<size_t>(Done) == Size ? 0 : -ENOSPC;
  }

  /// Calls Stops with each name in a directory but those that start with a dot,
  /// until it returns true. Returns whether it came to the end.
  template <typename Visitor> bool forEachNameUntil(Visitor Stops) const {
    alignas(dirent64) char Entries[1024];
    long Size = 0;
    while ((Size = sys(SYS_getdents64, Fd, Entries, sizeof(Entries))) > 0)
      for (long Offset = 0; Offset < Size;) {
        const auto *Entry = reinterpret_cast<dirent64 *>(Entries + Offset);
        Offset += Entry->d_reclen;
        if (Entry->d_name[0] != '.' && Stops(Entry->d_name))
          return false;
      }
    return Size == 0;
  }

  template <typename Visitor> bool forEachName(Visitor Visit) const {
    return forEachNameUntil([&](const char *Name) {
      Visit(Name);
      return false;
    });
  }

private:
  long transfer(long Call, uintptr_t Data, size_t Size, uint64_t Offset) const {
    size_t Done = 0;
    while (Done < Size) {
      long Step = sys(Call, Fd, Data + Done, Size - Done, Offset + Done);
      if (Step < 0)
        return Step;
      if (Step == 0)
        break;
      Done += Step;
    }
    return static_cast<long>(Done);
  }

  long Fd;
};

/// Like fork, but no handler runs, the child's end sends no signal, and the
/// program's `wait` does not see it.
inline long forkUnseen() { return sys(SYS_clone, 0, 0, 0, 0, 0); }

/// The exit status of such a child; -1 if it was killed.
inline int awaitExit(long Child) {
  int Status = 0;
  long Ended = -EINTR;
  while (Ended == -EINTR)
    Ended = sys(SYS_wait4, Child, &Status, __WALL, nullptr);
  return Ended == Child && WIFEXITED(Status) ? WEXITSTATUS(Status) : -1;
}

/// A signal's place in the kernel's masks.
inline uint64_t signalBit(int Signal) { return uint64_t{1} << (Signal - 1); }

/// Takes a blocked signal out of those that are pending, if it is among them.
inline bool takePending(int Signal, siginfo_t *Info = nullptr) {
  uint64_t Set = signalBit(Signal);
  timespec NoWait = {};
  return sys(SYS_rt_sigtimedwait, &Set, Info, &NoWait, sizeof(Set)) == Signal;
}

/// Keeps every signal handler, ours and the program's, out of a scope. All of
/// the runtime runs under one or in its handler, so it is never reentered.
class SignalBlock {
public:
  SignalBlock() {
    uint64_t All = UINT64_MAX;
    sys(SYS_rt_sigprocmask, SIG_BLOCK, &All, &Saved, sizeof(Saved));
  }
  SignalBlock(const SignalBlock &) = delete;
  SignalBlock &operator=(const SignalBlock &) = delete;
  ~SignalBlock() {
    sys(SYS_rt_sigprocmask, SIG_SETMASK, &Saved, nullptr, sizeof(Saved));
  }

private:
  uint64_t Saved = 0;
};

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SUPPORT_SYSTEM_H
