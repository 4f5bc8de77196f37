//===- CoreClock.h - The rate at which the core really runs -----*- C++ -*-===//
//
// The time-stamp counter and /proc/cpuinfo give a nominal rate, and hardware
// counters are often out of reach. This times a known number of cycles instead.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_CORECLOCK_H
#define LOOPREPORT_RUNTIME_CORECLOCK_H

#include <cstdint>

namespace loopreport::rt {

/// In cycles a second; 0 if the system's clock is too coarse to tell. Spends
/// about 160,000 cycles.
uint64_t measureCoreClock();

} // namespace loopreport::rt

#endif // LOOPREPORT_RUNTIME_CORECLOCK_H
