//===- Entries.h - Which iterations are the first of an entry ---*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_LEDGER_ENTRIES_H
#define LOOPREPORT_PASSES_LEDGER_ENTRIES_H

#include "passes/ledger/ShadowCFG.h"

#include <set>

namespace loopreport {

struct EntryPlaces {
  /// The entries that follow from how often each place runs.
  Weights Certain;
  /// Places that lead to an entry or not depending on the path before them, as
  /// in a loop that tests its condition first.
  std::set<ShadowCFG::Place> Uncertain;
};

/// \p Effects are all that tracked loop \p Id has on \p CFG.
EntryPlaces findEntries(const ShadowCFG &CFG, TrackedId Id,
                        const EffectsByPlace &Effects);

/// Where the entries of a tracked loop are all certain, records them as such
/// and drops its starts. Later passes then cannot blur them.
void settleEntries(ShadowCFG &CFG);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_ENTRIES_H
