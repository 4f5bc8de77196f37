//===- Pause.cpp - Pausing the program for the examiner -------------------===//

#include "runtime/sampling/Pause.h"
#include "runtime/store/Examiner.h"
#include "runtime/store/Modules.h"
#include "runtime/store/Settings.h"
#include "runtime/store/Storage.h"
#include "runtime/support/LocalSocket.h"
#include "runtime/support/Warning.h"

using namespace loopreport::format;

namespace loopreport::rt {
namespace {

using Phase = ExaminerState::Phase;

/// Code counts as traced if it ran this often, or had this many samples in the
/// replays. Code that ran only a few times has not shown how it behaves.
constexpr uint64_t LeastExecutions = 4000;
constexpr uint32_t LeastReplaySamples = 2;

void makeRelative(ModuleAddress &Place) {
  Image Loaded;
  if (Place.Address == 0 || !findImage(Place.Address, Loaded))
    return;
  Place.Module = moduleId(Loaded);
  Place.Address -= Loaded.Bias;
}

/// Returns whether the trace has any instruction.
bool storeTrace(const LocalSocket &Socket, uint64_t Size,
                ExaminerState &State) {
  auto *Trace = static_cast<TraceRecord *>(storage::allocate(Size));
  if (!Trace || !Socket.receive(Trace, Size))
    return false;
  std::span Instructions(reinterpret_cast<TracedInstruction *>(Trace + 1),
                         Trace->Instructions);
  for (TracedInstruction &Instruction : Instructions) {
    makeRelative(Instruction.At);
    if (Instruction.Executions >= LeastExecutions ||
        Instruction.ReplaySamples[0] >= LeastReplaySamples)
      State.Traced[ExaminerState::bucketOf(Instruction.At.Address)] = true;
  }
  for (TracedAccess &Access :
       std::span(reinterpret_cast<TracedAccess *>(
                     std::to_address(Instructions.end())),
                 Trace->Accesses)) {
    makeRelative(Access.At);
    makeRelative(Access.Data);
    makeRelative(Access.BlockingStore);
  }
  storage::publish(Trace, ChunkKind::Trace);
  return !Instructions.empty();
}

uint64_t inodeOf(const File &Open) {
  struct stat Status;
  return sys(SYS_fstat, Open.fd(), &Status) == 0 ? Status.st_ino : 0;
}

/// The program's handlers must wait for the pause to end, but Ctrl-C need not.
/// The mask is put back when the sample's handler returns.
void unblockFatalSignals(const ucontext_t &Context) {
  uint64_t Fatal = 0;
  for (int Signal : {SIGHUP, SIGINT, SIGQUIT, SIGTERM})
    if (struct sigaction Action; sigaction(Signal, nullptr, &Action) == 0 &&
                                 Action.sa_handler == SIG_DFL)
      Fatal |= signalBit(Signal);
  Fatal &= ~Context.uc_sigmask.__val[0];
  sys(SYS_rt_sigprocmask, SIG_UNBLOCK, &Fatal, nullptr, sizeof(Fatal));
}

/// \p Led is null unless this thread began the pause; see beginPause(). Returns
/// false if the examiner cannot be reached.
bool waitForExaminer(std::atomic<bool> *Led, const ucontext_t &Context,
                     ExaminerState &State) {
  auto Role = Led ? ExaminerRequest::Kind::Lead : ExaminerRequest::Kind::Follow;
  ExaminerRequest Request = {Role, 0, toWord(&Context),
                             toWord(__builtin_thread_pointer())};
  sys(SYS_getcpu, &Request.Cpu, nullptr, nullptr);
  LocalSocket Socket;
  if (Socket.connect(examinerName()) != 0)
    return false;
  if (!Led) {
    Socket.send(&Request, sizeof(Request));
  } else {
    // A process may open its own memory even where Yama forbids ptrace.
    File Memory("/proc/thread-self/mem", O_RDONLY);
    Socket.send(&Request, sizeof(Request), Memory.fd());
  }
  unblockFatalSignals(Context);
  uint64_t Inode = inodeOf(Socket);
  uint64_t Size = 0;
  bool Answered = Socket.receive(&Size, sizeof(Size));
  // A thread that woke in the pause may have closed it, and opened a file.
  if (inodeOf(Socket) != Inode) {
    Socket.disown();
    return true;
  }
  bool Stored = Answered && storeTrace(Socket, Size, State);
  // A child that was forked in the pause would keep the socket from closing.
  sys(SYS_shutdown, Socket.fd(), SHUT_RDWR);
  // Another trace from here would fail too.
  if (Led && !Stored)
    *Led = true;
  return true;
}

/// If this sample begins a pause, returns whether its code is Traced; or null.
std::atomic<bool> *beginPause(const ucontext_t &Context, uint64_t SampleNs,
                              ExaminerState &State) {
  State.SampledNs += SampleNs;
  uintptr_t Address = machine::interruptedAt(Context);
  Image Loaded;
  // A trace would end at once in a system call.
  if (SampleNs == 0 || machine::endsSystemCall(Context) ||
      !findImage(Address, Loaded))
    return nullptr;
  std::atomic<bool> &Traced =
      State.Traced[ExaminerState::bucketOf(Address - Loaded.Bias)];
  Phase Expected = Phase::Running;
  bool Begins = !Traced && (State.UntracedNs += SampleNs) >= State.PauseAtNs &&
                State.Now.compare_exchange_strong(Expected, Phase::Paused);
  return Begins ? &Traced : nullptr;
}

} // namespace

void pauseIfAsked(const ucontext_t &Context, uint64_t SampleNs) {
  attachToExaminer();
  ExaminerState *State = examiner();
  if (!State || !storage::isOpen())
    return;
  std::atomic<bool> *Led = beginPause(Context, SampleNs, *State);
  if (State->Now != Phase::Paused || waitForExaminer(Led, Context, *State))
    return;
  if (State->Now.exchange(Phase::Ended) == Phase::Ended)
    return;
  State->endPause(readClock(CLOCK_MONOTONIC));
  warnOnce("cannot reach the process that serves ", "--explain", 0,
           "no more loops will be traced");
}

} // namespace loopreport::rt
