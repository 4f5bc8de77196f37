//===- Sandbox.h - What the parts of the sandbox share ----------*- C++ -*-===//

#ifndef LOOPREPORT_RUNTIME_SANDBOX_SANDBOX_H
#define LOOPREPORT_RUNTIME_SANDBOX_SANDBOX_H

#include "runtime/sandbox/Protocol.h"
#include "runtime/support/System.h"

#include <cstring>
#include <optional>

namespace loopreport::sandbox {

using rt::sys;
using rt::toPointer;
using rt::toWord;

inline Shared &shared() { return *toPointer<Shared>(SharedAddress); }

/// A stack for signal handlers, since the copy's own may not be there yet.
struct alignas(PageBytes) Stack {
  uint8_t Bytes[32 << 10];
};

// Memory.cpp: the copy of the program's memory.

/// Takes the addresses of all the program's mappings.
void reserveMappings();
/// Makes Address readable, or also writable. Returns false if the program has
/// no such memory, or the copy is out of time or room.
bool copyIn(uintptr_t Address, bool ForWriting);
/// Undoes all that the copy has written.
void restoreMemory();

// SystemCalls.cpp: what the copy may ask of the kernel.

/// From now on, system calls from outside the sandbox's own code raise SIGSYS.
/// Returns 0 or a negated error number.
long installFilter();
/// Gives such a call a result, if it can do without the kernel. Returns nothing
/// if the thread may simply go on.
std::optional<Stop> imitateSystemCall(long Number, ucontext_t &Registers);

// Replay.cpp: runs at full speed.

void replay();
/// Whether the caller is a signal handler of one of the replay's threads.
bool inReplay();
/// Whether such a thread has faulted on the page that ends the replay.
bool reachesFinish(uintptr_t Address);
void recordSample(const ucontext_t &Registers);
[[noreturn]] void endReplayThread(Stop Why);

// Sandbox.cpp

/// Switches the calling thread to Thread's registers.
[[noreturn]] void enter(Context &Thread, Stack &ForSignals);

} // namespace loopreport::sandbox

#endif // LOOPREPORT_RUNTIME_SANDBOX_SANDBOX_H
