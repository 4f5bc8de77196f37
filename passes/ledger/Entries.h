//===- Entries.h - Which iterations are the first of an entry ---*- C++ -*-===//
//
// An iteration is an entry if a start is pending when it happens, which depends
// on the path before it. In a rotated loop the path is known from one edge:
//
//     %entry [start] -> %body, %done       entries = runs of %entry -> %body
//     %body [iterate] -> %body, %done
//
// A loop that tests its condition first reaches its body by the same edge in
// every iteration. Its entries are uncertain, and need a flag at run time.
//
//===----------------------------------------------------------------------===//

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

/// \p Effects must be all the effects on loop \p Id in \p CFG.
EntryPlaces findEntries(const ShadowCFG &CFG, TrackedId Id,
                        const EffectsByPlace &Effects);

/// For each loop whose entries are all certain, replaces its starts by plain
/// counts of entries. Later passes then cannot make them uncertain.
/// discoverVersions() calls this, before the vectorizer.
void settleEntries(ShadowCFG &CFG);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_ENTRIES_H
