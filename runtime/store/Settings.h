//===- Settings.h - What the environment asks of the runtime ----*- C++ -*-===//
//
// Read once, at the start. The environment is never changed, and only the rank
// and the event names are stored.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_STORE_SETTINGS_H
#define LOOPREPORT_RUNTIME_STORE_SETTINGS_H

#include "runtime/Format.h"

namespace loopreport::rt {

/// Reads the settings and creates the profile directory. Warns and returns
/// false if it cannot.
bool loadSettings();

/// An absolute path, so that the program may change directory.
const char *profileDirectory();

/// Samples a second per thread; 0 if sampling is off.
uint32_t samplingFrequency();

/// Whether the user asked for that frequency, and it is not 0.
bool isFrequencyChosen();

/// What the launcher's variables say; Size is 0 outside a job of several ranks.
format::RankRecord jobRank();

/// The value of LOOPREPORT_COUNTERS; empty if it is unset.
const char *eventNames();

/// The value of LOOPREPORT_PAPI; empty if it is unset.
const char *papiPath();

/// The name of the examiner's socket; empty unless under `run --explain`.
const char *examinerName();

/// What LOOPREPORT_START asks for; 0 if nothing.
uint64_t startDelayNs();

/// When the kernel created a process, in ticks since boot; 0 if unknown.
uint64_t birthTicks(long Pid);

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_STORE_SETTINGS_H
