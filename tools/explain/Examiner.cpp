//===- Examiner.cpp - The process behind run --explain --------------------===//

#include "tools/explain/Examiner.h"

#include "tools/explain/Bandwidth.h"
#include "tools/explain/Budget.h"
#include "tools/explain/Experiments.h"
#include "tools/launch/Pool.h"
#include "tools/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"

#include <list>
#include <poll.h>
#include <unistd.h>

using namespace llvm;
using namespace loopreport::format;

namespace loopreport::explain {
namespace {

using Phase = ExaminerState::Phase;
using Role = ExaminerRequest::Kind;

constexpr int IdleMs = 10;
/// The other threads pause at their next sample, a tick or two later.
constexpr uint64_t MostGatheringNs = 25 * rt::NsPerMs;
/// The part of a pause that goes to the trace; the experiments get the rest.
constexpr double TracedShare = 0.8;
/// What it may take to measure a bandwidth, and to touch the memory for that.
constexpr uint64_t BandwidthNs = 100 * rt::NsPerMs;
constexpr uint64_t BandwidthNsPerByte = 1;
/// The profile keeps the instructions that ran at least once in this many.
constexpr uint64_t RarestKept = 100'000;

/// A thread that waits until its socket is closed.
struct Waiter {
  explicit Waiter(long Descriptor) : Socket(Descriptor), Pid(Socket.peer()) {
    // Its process may be stopped, or be killed while a child holds its socket.
    timeval Patience = {.tv_sec = 2, .tv_usec = 0};
    for (int Option : {SO_RCVTIMEO, SO_SNDTIMEO})
      setsockopt(static_cast<int>(Descriptor), SOL_SOCKET, Option, &Patience,
                 sizeof(Patience));
  }

  rt::LocalSocket Socket;
  long Pid;
  ExaminerRequest Request = {};
};

bool hasRunningThread(long Pid) {
  std::string Tasks = "/proc/" + itostr(Pid) + "/task/";
  return any_of(namesIn(Tasks), [&](const std::string &Tid) {
    auto Status = MemoryBuffer::getFileAsStream(Tasks + Tid + "/stat");
    return Status &&
           (*Status)->getBuffer().rsplit(") ").second.starts_with("R");
  });
}

/// A Trace chunk's payload.
std::string encodeTrace(Trace Result) {
  uint64_t Least = Result.Executions / RarestKept;
  erase_if(Result.Instructions, [&](const TracedInstruction &Instruction) {
    return Instruction.Executions < Least && !Instruction.ReplaySamples[0];
  });
  erase_if(Result.Accesses,
           [&](const TracedAccess &Access) { return Access.Count < Least; });
  Result.Header.Instructions = Result.Instructions.size();
  Result.Header.Accesses = Result.Accesses.size();
  auto Bytes = []<typename T>(ArrayRef<T> Records) {
    return StringRef(reinterpret_cast<const char *>(Records.data()),
                     Records.size() * sizeof(T));
  };
  return (Bytes(ArrayRef(Result.Header)) +
          Bytes(ArrayRef(Result.Instructions)) +
          Bytes(ArrayRef(Result.Accesses)))
      .str();
}

class Server {
public:
  Server(const rt::LocalSocket &Listener, long SharedMemory,
         ExaminerState &State, std::string SandboxProgram,
         function_ref<void(StringRef)> Tell)
      : Listener(Listener), SharedMemory(SharedMemory), State(State),
        SandboxProgram(std::move(SandboxProgram)), Tell(Tell) {}

  /// Until \p Owner, a pidfd, says that its process has ended.
  void serve(long Owner) {
    pollfd Watched[] = {{static_cast<int>(Owner), POLLIN, 0},
                        {static_cast<int>(Listener.fd()), POLLIN, 0}};
    for (plan(); poll(Watched, 2, IdleMs) >= 0 && !Watched[0].revents; plan()) {
      acceptWaiting(0);
      if (Lead)
        examinePause();
      // A process that was killed as it began a pause must not hold the others.
      if (State.Now == Phase::Running ||
          nowNs() > LastRunningNs + rt::NsPerSecond)
        release();
    }
  }

private:
  Budget budget() const {
    uint64_t PausedNs = State.pausedNsAt(nowNs());
    return {nowNs() - BeganNs - PausedNs, PausedNs, State.SampledNs};
  }

  void plan() {
    if (budget().outgrew(SampledAtReset, State.IsCounted)) {
      SampledAtReset = State.SampledNs;
      for (std::atomic<bool> &Traced : State.Traced)
        Traced.store(false, std::memory_order_relaxed);
    }
    State.PauseAtNs = budget().untracedBeforePause();
  }

  void acceptWaiting(int WaitMs) {
    for (pollfd Waiting = {static_cast<int>(Listener.fd()), POLLIN, 0};
         poll(&Waiting, 1, WaitMs) == 1; WaitMs = 0) {
      Waiter &New = Waiters.emplace_back(
          accept4(Waiting.fd, nullptr, nullptr, SOCK_CLOEXEC));
      long Memory = -1;
      if (New.Socket.error())
        return Waiters.pop_back();
      if (!New.Pid ||
          !New.Socket.receive(&New.Request, sizeof(New.Request), &Memory)) {
        Waiters.pop_back();
      } else if (New.Request.Asks == Role::Attach) {
        New.Socket.send("", 1, SharedMemory);
        Waiters.pop_back();
      } else if (New.Request.Asks == Role::Lead && !Lead) {
        Lead.emplace(New.Pid, Memory);
        Waiters.splice(Waiters.begin(), Waiters, std::prev(Waiters.end()));
      } else if (Memory >= 0) {
        close(static_cast<int>(Memory));
      }
    }
  }

  void release() {
    if (State.Now == Phase::Paused && (Lead || !Waiters.empty()))
      State.Now = Phase::Running;
    Waiters.clear();
    Lead.reset();
    LastRunningNs = nowNs();
  }

  void examinePause() {
    State.Now = Phase::Paused;
    uint64_t AllowedNs = budget().nextPause();
    uint64_t SinceNs = State.PausedSinceNs = nowNs();
    const Waiter &First = Waiters.front();
    while (hasRunningThread(First.Pid) && nowNs() < SinceNs + MostGatheringNs)
      acceptWaiting(1);
    acceptWaiting(0);

    Expected<Trace> Result = examine(AllowedNs);
    if (Result) {
      Result->Header.SampledMs = State.SampledNs / rt::NsPerMs;
      std::string Chunk = encodeTrace(std::move(*Result));
      uint64_t Size = Chunk.size();
      // The lead thread shuts its socket once it has marked the traced code.
      if (char End = 0; First.Socket.send(&Size, sizeof(Size)) &&
                        First.Socket.send(Chunk.data(), Size))
        First.Socket.receive(&End, 1);
    } else if (std::string Problem = toString(Result.takeError());
               Told.insert(Problem).second) {
      Tell("--explain: " + Problem);
    }
    State.UntracedNs = 0;
    State.endPause(nowNs());
    plan();
    release();
  }

  Expected<Trace> examine(uint64_t AllowedNs) {
    uint64_t SinceNs = State.PausedSinceNs;
    std::vector<ExaminerRequest> Threads;
    for (const Waiter &Waiting : Waiters)
      if (Waiting.Pid == Waiters.front().Pid)
        Threads.push_back(Waiting.Request);
    if (Error Failure = Lead->load(Threads))
      return Failure;
    // Turns pass much faster between two processes on one CPU.
    unsigned Cpu = Threads.front().Cpu;
    launch::moveTo(Cpu);
    std::vector<CacheLevel> Caches = cachesOf(Cpu);
    if (Caches.size() < 2)
      return createStringError(NoCacheSizes);
    Expected<std::unique_ptr<Sandbox>> Copy =
        Sandbox::start(SandboxProgram, *Lead);
    if (!Copy)
      return Copy.takeError();
    Trace Result =
        traceCopy(*Lead, **Copy, Caches,
                  SinceNs + static_cast<uint64_t>(TracedShare * AllowedNs));
    if (Result.OnlyFreshPages)
      return Result;
    runExperiments(SandboxProgram, *Lead, std::move(*Copy), SinceNs + AllowedNs,
                   Result);
    // The threads of other processes have paused by now.
    acceptWaiting(0);
    std::set<unsigned> Cpus;
    for (const Waiter &Waiting : Waiters)
      Cpus.insert(Waiting.Request.Cpu);
    Bandwidths.add(Result, std::vector(Cpus.begin(), Cpus.end()), Caches,
                   [&](uint64_t Bytes) {
                     return Bytes <= spareBytes() &&
                            budget().left() >
                                BandwidthNs + (Bytes * BandwidthNsPerByte);
                   });
    return Result;
  }

  const rt::LocalSocket &Listener;
  long SharedMemory;
  ExaminerState &State;
  std::string SandboxProgram;
  function_ref<void(StringRef)> Tell;
  StringSet<> Told;

  uint64_t BeganNs = nowNs();
  uint64_t LastRunningNs = BeganNs;
  uint64_t SampledAtReset = 0;
  /// If there is a Lead, the first is its thread.
  std::list<Waiter> Waiters;
  std::optional<Snapshot> Lead;
  BandwidthTable Bandwidths;
};

/// The examiner must not keep the command's input or output open, nor be the
/// child of a rank that takes this process's place. It is in the terminal's
/// process group, but a program may well outlive a Ctrl-C.
bool detach(int Nothing) {
  pid_t Child = fork();
  if (Child != 0) {
    waitpid(Child, nullptr, 0);
    return false;
  }
  if (fork() != 0)
    _exit(0);
  dup2(Nothing, STDIN_FILENO);
  dup2(Nothing, STDOUT_FILENO);
  // Under a job's memory limit, the kernel must kill the copy before the
  // program.
  rt::File("/proc/self/oom_score_adj", O_WRONLY).write("1000", 4, 0);
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGCHLD, SIG_DFL);
  return true;
}

} // namespace

Error startExaminer(const std::string &Name, FileFinder FindInstalled,
                    function_ref<void(StringRef)> Tell) {
  auto Failed = [](const Twine &What, long Result) {
    return createStringError("--explain cannot " + What + ": " +
                             sys::StrError(static_cast<int>(-Result)));
  };
  std::string SandboxProgram;
  if (Error Failure =
          FindInstalled(sandbox::ProgramName).moveInto(SandboxProgram))
    return Failure;
  // These take the numbers of any standard streams that are closed.
  rt::File Placeholders[] = {
      {"/dev/null", O_RDWR}, {"/dev/null", O_RDWR}, {"/dev/null", O_RDWR}};
  rt::LocalSocket Listener;
  if (long Result = Listener.listen(Name.c_str()))
    return Failed("listen on a local socket", Result);
  rt::File Owner(rt::sys(SYS_pidfd_open, getpid(), 0));
  if (Owner.error())
    return Failed("watch its process, which needs Linux 5.3", Owner.error());
  rt::File Memory(rt::sys(SYS_memfd_create, "examiner", MFD_CLOEXEC));
  void *State = MAP_FAILED;
  if (ftruncate(Memory.fd(), sizeof(ExaminerState)) != 0 ||
      (State = mmap(nullptr, sizeof(ExaminerState), PROT_READ | PROT_WRITE,
                    MAP_SHARED, Memory.fd(), 0)) == MAP_FAILED)
    return Failed("share memory with the program", -errno);
  if (!detach(static_cast<int>(Placeholders[0].fd())))
    return Error::success();
  Server(Listener, Memory.fd(), *static_cast<ExaminerState *>(State),
         SandboxProgram, Tell)
      .serve(Owner.fd());
  _exit(0);
}

} // namespace loopreport::explain
