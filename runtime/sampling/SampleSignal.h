//===- SampleSignal.h - The signal that timers send -------------*- C++ -*-===//
//
// Timers send SIGURG until the program installs a handler for it. The kernel
// would merge the program's SIGURG with a pending one of ours, so timers then
// move to a real-time signal, which is queued. The program's handlers of both
// signals get its own signals and none of the timers'.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_SAMPLING_SAMPLESIGNAL_H
#define LOOPREPORT_RUNTIME_SAMPLING_SAMPLESIGNAL_H

#include "runtime/support/System.h"

namespace loopreport::rt {

enum class Trigger : uint8_t { Tick, PerfEvent };

/// Few programs use it, and it is ignored by default: it cannot kill a program
/// that calls exec or resets its handlers.
inline constexpr int UsualSignal = SIGURG;

/// Has our timers' signals call OnSample. OnMove is called in the thread that
/// takes UsualSignal for the program; the others get a sample soon after. Both
/// run with all signals blocked.
void installSampleHandler(void (*OnSample)(Trigger, const ucontext_t &),
                          void (*OnMove)());

/// The signal for new timers.
int sampleSignal();

/// `sigaction`, as the program sees it.
int exchangeAction(int Signal, const struct sigaction *New,
                   struct sigaction *Old);

/// Does nothing. Calling it has a static link take our `sigaction` and its kin,
/// though the program's references to them come after the runtime's library.
void linkSignalFunctions();

/// A UsualSignal from descriptor Fd is from the calling thread's perf event.
void expectPerfSignals(long Fd);

/// Takes back the samples that are pending as UsualSignal in this thread.
void discardPendingSamples();

/// Whether a tick in a system call signals only once the call has ended. If
/// not, timers count only the ticks in user code.
bool ticksWaitForSystemCalls();

/// Sends Signal to thread Tid at the first tick after each PeriodNs that it has
/// run. Returns the timer, or a negated error number.
long startSampleTimer(long Tid, int Signal, uint64_t PeriodNs);
void changeSampleTimer(long Timer, uint64_t PeriodNs);

/// Signals every other thread once, when it next runs for a while.
void requestSamples();

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_SAMPLING_SAMPLESIGNAL_H
