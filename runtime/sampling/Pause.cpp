//===- Pause.cpp - Pausing the program for the examiner -------------------===//

#include "runtime/sampling/Pause.h"
#include "runtime/store/Examiner.h"
#include "runtime/store/Modules.h"
#include "runtime/store/Settings.h"
#include "runtime/store/Storage.h"
#include "runtime/support/LocalSocket.h"

using namespace loopreport::format;

namespace loopreport::rt {
namespace {

using Phase = ExaminerState::Phase;

/// Code counts as traced if it ran this often, or had this part of a replay's
/// samples. Code that ran only a few times has not shown how it behaves.
constexpr uint64_t LeastExecutions = 1000;
constexpr uint32_t SamplesPerLeastShare = 200;

void makeRelative(ModuleAddress &Place) {
  Image Loaded;
  if (Place.Address == 0 || !findImage(Place.Address, Loaded))
    return;
  Place.Module = moduleId(Loaded);
  Place.Address -= Loaded.Bias;
}

void storeTrace(const LocalSocket &Socket, uint64_t Size,
                ExaminerState &State) {
  auto *Trace = static_cast<TraceRecord *>(storage::allocate(Size));
  if (!Trace || !Socket.receive(Trace, Size))
    return;
  std::span Instructions(reinterpret_cast<TracedInstruction *>(Trace + 1),
                         Trace->Instructions);
  for (TracedInstruction &Instruction : Instructions) {
    makeRelative(Instruction.At);
    if (Instruction.Executions >= LeastExecutions ||
        Instruction.ReplaySamples[0] * SamplesPerLeastShare >
            Trace->ReplaySamples[0])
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
}

/// Returns false if the examiner cannot be reached.
bool waitForExaminer(ExaminerRequest::Kind Role, const ucontext_t &Context,
                     ExaminerState &State) {
  ExaminerRequest Request = {Role, 0, toWord(&Context),
                             toWord(__builtin_thread_pointer())};
  sys(SYS_getcpu, &Request.Cpu, nullptr, nullptr);
  LocalSocket Socket;
  if (Socket.connect(examinerName()) != 0)
    return false;
  if (Role == ExaminerRequest::Kind::Follow) {
    Socket.send(&Request, sizeof(Request));
  } else {
    // A process may open its own memory even where Yama forbids ptrace.
    File Memory("/proc/thread-self/mem", O_RDONLY);
    Socket.send(&Request, sizeof(Request), Memory.fd());
  }
  if (uint64_t Size = 0; Socket.receive(&Size, sizeof(Size)))
    storeTrace(Socket, Size, State);
  return true;
}

bool beginsPause(const ucontext_t &Context, uint64_t SampleNs,
                 ExaminerState &State) {
  State.SampledNs += SampleNs;
  uintptr_t Address = machine::interruptedAt(Context);
  Image Loaded;
  // A trace would end at once in a system call.
  if (SampleNs == 0 || machine::endsSystemCall(Context) ||
      !findImage(Address, Loaded))
    return false;
  std::atomic<bool> &Traced =
      State.Traced[ExaminerState::bucketOf(Address - Loaded.Bias)];
  Phase Expected = Phase::Running;
  if (Traced || (State.UntracedNs += SampleNs) < State.PauseAtNs ||
      !State.Now.compare_exchange_strong(Expected, Phase::Paused))
    return false;
  // If its trace fails, another from here would too.
  Traced = true;
  return true;
}

} // namespace

void pauseIfAsked(const ucontext_t &Context, uint64_t SampleNs) {
  attachToExaminer();
  ExaminerState *State = examiner();
  if (!State || !storage::isOpen())
    return;
  bool Leads = beginsPause(Context, SampleNs, *State);
  if (State->Now != Phase::Paused ||
      waitForExaminer(Leads ? ExaminerRequest::Kind::Lead
                            : ExaminerRequest::Kind::Follow,
                      Context, *State))
    return;
  State->Now = Phase::Ended;
  State->PausedSinceNs = 0;
}

} // namespace loopreport::rt
