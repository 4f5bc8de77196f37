//===- Entries.h - Which iterations are the first of an entry ---*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_COUNTERS_ENTRIES_H
#define LOOPREPORT_PASSES_COUNTERS_ENTRIES_H

#include "passes/counters/FlowTree.h"

namespace loopreport {

struct EntryPlaces {
  /// The entries that follow from how often each place runs.
  Weights Certain;
  /// Iterations that are entries or not depending on the path before them, as
  /// in a loop that tests its condition first.
  std::set<Sheet::Place> Uncertain;
};

/// \p Effects are all that account \p Id has on \p S.
EntryPlaces findEntries(const Sheet &S, AccountId Id,
                        const std::map<Sheet::Place, Effect> &Effects);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_COUNTERS_ENTRIES_H
