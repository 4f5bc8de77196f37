//===- NativeEvents.h - Events from the kernel's raw counts -----*- C++ -*-===//
//
// PAPI gives a multiplexed event's total times a scale that it has cut to whole
// percents. When that scale steps, the difference of two totals is out by 1% of
// the whole run. Nor does PAPI say when an event has stood still on a hybrid
// CPU. In both cases the kernel's counts and times are read instead, and each
// preset is worked out here, as a weighted sum of native events.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_RUNTIME_EVENTS_NATIVEEVENTS_H
#define LOOPREPORT_RUNTIME_EVENTS_NATIVEEVENTS_H

#include "runtime/Format.h"
#include "runtime/events/Descriptors.h"
#include "runtime/support/Papi.h"

#include <span>

namespace loopreport::rt::events {

/// A zeroed object has no events.
class NativeEvents {
public:
  /// Adds an event of the user's. Returns null, or why it cannot be added.
  const char *add(const papi::Library &Papi, int Code);
  void clear() { NativeCount = EventCount = 0; }

  /// What to have PAPI open, each native event once.
  std::span<const int> codes() const { return {Codes, NativeCount}; }

  /// Takes two readings of codes(), and gives what happened in between, laid
  /// out as format::timedEventValues says.
  void subtract(const RawCount *Later, const RawCount *Earlier,
                int64_t *Values) const;

private:
  struct Sum {
    unsigned Terms;
    /// Indices into Codes.
    unsigned Natives[papi::MaxTerms];
    double Weights[papi::MaxTerms];
  };

  bool addTerm(Sum &Event, int Code, double Weight);

  int Codes[Descriptors::Capacity];
  unsigned NativeCount;
  Sum Events[format::MaxEvents];
  unsigned EventCount;
};

} // namespace loopreport::rt::events

#endif // LOOPREPORT_RUNTIME_EVENTS_NATIVEEVENTS_H
