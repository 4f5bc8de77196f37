//===- Sandbox.cpp - The process that runs a copy of the program ----------===//

#include "tools/explain/Sandbox.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"

#include <poll.h>
#include <spawn.h>
#include <unistd.h>

using namespace llvm;

namespace loopreport::explain {
namespace {

/// The sandbox keeps its own deadline, so this is only for one that hangs.
constexpr uint64_t GraceNs = 500 * rt::NsPerMs;

Error sandboxFailure(const Twine &What, int Number) {
  return createStringError("cannot " + What + ": " + sys::StrError(Number));
}

/// Descriptors are in the order of sandbox::Descriptor. The examiner keeps the
/// first four numbers taken, so none of them is overwritten on the way.
int spawn(std::string Program, ArrayRef<long> Descriptors, pid_t &Pid) {
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  for (auto [Number, Descriptor] : enumerate(Descriptors))
    posix_spawn_file_actions_adddup2(&Actions, static_cast<int>(Descriptor),
                                     static_cast<int>(Number));
  char *Words[] = {Program.data(), nullptr};
  int Failure =
      posix_spawn(&Pid, Words[0], &Actions, nullptr, Words, Words + 1);
  posix_spawn_file_actions_destroy(&Actions);
  return Failure;
}

} // namespace

uint64_t spareBytes() {
  uint64_t KiB = 0;
  if (auto Text = MemoryBuffer::getFileAsStream("/proc/meminfo"))
    (*Text)
        ->getBuffer()
        .split("MemAvailable:")
        .second.ltrim()
        .consumeInteger(10, KiB);
  return std::clamp<uint64_t>((KiB << 10) / 4, 64 << 20, 1 << 30);
}

Expected<std::unique_ptr<Sandbox>> Sandbox::start(const std::string &Program,
                                                  const Snapshot &Paused,
                                                  bool HugePages) {
  rt::File Memory(memfd_create("sandbox", MFD_CLOEXEC));
  void *Address = MAP_FAILED;
  int Ends[2];
  if (ftruncate(Memory.fd(), sizeof(sandbox::Shared)) != 0 ||
      (Address = mmap(nullptr, sizeof(sandbox::Shared), PROT_READ | PROT_WRITE,
                      MAP_SHARED, Memory.fd(), 0)) == MAP_FAILED ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, Ends) != 0)
    return sandboxFailure("share memory with the sandbox", errno);
  std::unique_ptr<Sandbox> Result(
      new Sandbox(Ends[0], static_cast<sandbox::Shared *>(Address)));

  sandbox::Shared &State = Result->shared();
  for (const Mapping &Range : Paused.Mappings) {
    if (!Range.Copied)
      continue;
    sandbox::Mapping &Copy = State.Mappings[State.MappingCount++] = Range;
    Copy.HugePages |=
        HugePages && Range.End - Range.Begin >= 2 * sandbox::HugePageBytes;
  }
  State.MostCopiedBytes = spareBytes();
  copy(Paused.Clocks, State.Clocks);
  State.DeadlineNs = nowNs();

  int Failure = spawn(
      Program, {Ends[1], Memory.fd(), Paused.Memory.fd(), Paused.PageMap.fd()},
      Result->Pid);
  close(Ends[1]);
  if (Failure)
    return sandboxFailure("start " + Program, Failure);
  if (!Result->awaitReply())
    return createStringError(Program + " did not start; it needs memory that "
                                       "is both writable and executable");
  if (State.Failure)
    return sandboxFailure("install the sandbox's seccomp filter",
                          State.Failure);
  return Result;
}

Sandbox::~Sandbox() {
  if (Pid > 0) {
    kill(Pid, SIGKILL);
    waitpid(Pid, nullptr, 0);
  }
  rt::unmap(Shared);
}

bool Sandbox::awaitReply() {
  uint64_t LeftNs = Shared->DeadlineNs - std::min(Shared->DeadlineNs, nowNs());
  pollfd Waiting = {static_cast<int>(Socket.fd()), POLLIN, 0};
  char Reply = 0;
  return poll(&Waiting, 1, (LeftNs + GraceNs) / rt::NsPerMs) == 1 &&
         Socket.receive(&Reply, 1);
}

bool Sandbox::run(sandbox::Command Command) {
  Shared->Next = Command;
  return Socket.send(&Command, 1) && awaitReply();
}

} // namespace loopreport::explain
