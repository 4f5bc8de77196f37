//===- PerfEvent.cpp - A timer that does not wait for a tick --------------===//

#include "runtime/sampling/PerfEvent.h"
#include "runtime/sampling/SampleSignal.h"

#include <linux/perf_event.h>
#include <span>
#include <sys/prctl.h>

namespace loopreport::rt {
namespace {

ReaderWriterLock Opening;
/// What tryPerfEvents found: a negated error number or 0, and whether a seccomp
/// filter was in place.
long Refusal;
bool WasFiltered;

bool isFiltered() { return sys(SYS_prctl, PR_GET_SECCOMP) > 0; }

long openEvent(uint64_t PeriodNs) {
  perf_event_attr Wanted;
  for (char &Byte :
       std::span(reinterpret_cast<char *>(&Wanted), sizeof(Wanted)))
    Byte = 0;
  Wanted.size = sizeof(Wanted);
  Wanted.type = PERF_TYPE_SOFTWARE;
  Wanted.config = PERF_COUNT_SW_TASK_CLOCK;
  Wanted.sample_period = PeriodNs;
  Wanted.exclude_kernel = Wanted.exclude_hv = 1;
  return sys(SYS_perf_event_open, &Wanted, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

long tryOpening() {
  long Fd = openEvent(NsPerSecond);
  if (Fd < 0)
    return Fd == -EMFILE || Fd == -ENFILE ? 0 : Fd;
  sys(SYS_close, Fd);
  return 0;
}

/// A seccomp filter may kill the caller, as systemd's do.
long tryOpeningInChild() {
  long Child = forkUnseen();
  if (Child == 0) {
    sys(SYS_prctl, PR_SET_DUMPABLE, 0);
    sys(SYS_exit_group, -tryOpening());
  }
  if (Child < 0)
    return Child;
  int Status = awaitExit(Child);
  return Status < 0 ? -EPERM : -Status;
}

/// The kernel's number for the perf event; 0 if Fd is not one.
uint64_t eventId(long Fd) {
  uint64_t Id = 0;
  sys(SYS_ioctl, Fd, PERF_EVENT_IOC_ID, &Id);
  return Id;
}

/// Returns the mapping's address, or a negated error number. Another thread may
/// close every descriptor meanwhile, and open a file under this one's number.
long turnIntoMapping(long Fd, long Tid) {
  uint64_t Id = eventId(Fd);
  if (Id == 0)
    return -EBADF;
  f_owner_ex Owner = {F_OWNER_TID, static_cast<pid_t>(Tid)};
  long Result = sys(SYS_fcntl, Fd, F_SETOWN_EX, &Owner);
  if (Result == 0)
    Result = sys(SYS_fcntl, Fd, F_SETSIG, UsualSignal);
  if (Result == 0)
    Result = eventId(Fd) == Id ? sys(SYS_fcntl, Fd, F_SETFL, O_ASYNC) : -EBADF;
  if (Result == 0)
    Result = sys(SYS_mmap, 0, sizeof(PerfEvent), PROT_READ, MAP_SHARED, Fd, 0);
  if (eventId(Fd) == Id) {
    sys(SYS_close, Fd);
    return Result;
  }
  if (Result >= 0)
    unmap(toPointer<PerfEvent>(Result));
  return -EBADF;
}

} // namespace

void tryPerfEvents() {
  WasFiltered = isFiltered();
  Refusal = WasFiltered ? tryOpeningInChild() : tryOpening();
}

long startPerfEvent(long Tid, uint64_t PeriodNs, PerfEvent *&Started) {
  if (Refusal != 0)
    return Refusal;
  // The program's own filter has not been tried.
  if (!WasFiltered && isFiltered())
    return -EPERM;
  Opening.lockShared();
  long Fd = openEvent(PeriodNs);
  long Address = Fd < 0 ? Fd : turnIntoMapping(Fd, Tid);
  Opening.unlockShared();
  if (Address < 0)
    return Address;
  expectPerfSignals(Fd);
  Started = toPointer<PerfEvent>(Address);
  return 0;
}

ReaderWriterLock &perfEventLock() { return Opening; }

} // namespace loopreport::rt
