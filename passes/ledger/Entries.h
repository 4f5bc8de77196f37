//===- Entries.h - Which iterations are the first of an entry ---*- C++ -*-===//

#ifndef LOOPREPORT_PASSES_LEDGER_ENTRIES_H
#define LOOPREPORT_PASSES_LEDGER_ENTRIES_H

#include "passes/ledger/Sheet.h"

#include <set>

namespace loopreport {

struct EntryPlaces {
  /// The entries that follow from how often each place runs.
  Weights Certain;
  /// Places that lead to an entry or not depending on the path before them, as
  /// in a loop that tests its condition first.
  std::set<Sheet::Place> Uncertain;
};

/// \p Effects are all that account \p Id has on \p S.
EntryPlaces findEntries(const Sheet &S, AccountId Id,
                        const EffectsByPlace &Effects);

/// Where the entries of an account are all certain, books them as such and
/// drops its starts. Later passes then cannot blur them.
void settleEntries(Sheet &S);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_ENTRIES_H
