//===- Examiner.cpp - The link to the examiner of --explain ---------------===//

#include "runtime/store/Examiner.h"
#include "runtime/store/Settings.h"
#include "runtime/support/LocalSocket.h"

using namespace loopreport::format;

namespace loopreport::rt {
namespace {

constexpr uint32_t MostTries = 100;

std::atomic<ExaminerState *> State;
std::atomic<uint32_t> Tries;

} // namespace

ExaminerState *examiner() { return State; }

void attachToExaminer() {
  if (*examinerName() == 0 || State || Tries >= MostTries)
    return;
  ++Tries;
  LocalSocket Socket;
  ExaminerRequest Request = {ExaminerRequest::Kind::Attach, 0, 0, 0};
  char Reply = 0;
  long Passed = -1;
  if (Socket.connect(examinerName()) != 0 ||
      !Socket.send(&Request, sizeof(Request)) ||
      !Socket.receive(&Reply, 1, &Passed))
    return;
  File Memory(Passed);
  long Address = sys(SYS_mmap, 0, sizeof(ExaminerState), PROT_READ | PROT_WRITE,
                     MAP_SHARED, Memory.fd(), 0);
  if (Address >= 0)
    State = toPointer<ExaminerState>(Address);
}

uint64_t pausedNs() {
  const ExaminerState *Shared = State;
  return Shared ? Shared->pausedNsAt(readClock(CLOCK_MONOTONIC)) : 0;
}

} // namespace loopreport::rt
