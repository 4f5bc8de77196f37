//===- Hotspots.h - A loop's samples, as evidence ---------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_HOTSPOTS_H
#define LOOPREPORT_TOOLS_DIAGNOSE_HOTSPOTS_H

#include "tools/diagnose/RuleContext.h"

namespace loopreport::diagnose {

/// A cause with this share of a loop's time leaves no other worth mending.
inline constexpr double DominantShare = 0.6;

/// Whether \p Seconds of the loop's self time are at least \p Share of it, and
/// rest on enough samples to say so.
bool takesShare(const RuleContext &C, double Seconds, double Share);

/// \p Seconds over the loop's self time. Some time always remains, so it is at
/// most 0.9.
double shareLost(const RuleContext &C, double Seconds);

/// "74%" of the loop's self time.
std::string percentOfLoop(const RuleContext &C, double Seconds);

/// Whether a function of that name gives memory back.
bool freesMemory(llvm::StringRef Callee);

/// The position of the call that \p Spot is, or else of the loop.
report::Location callSiteOf(const RuleContext &C, const report::Hotspot &Spot);

/// The tokens of the statement on the line of \p Where, without an `if` that
/// stands before it; empty if the source cannot be read.
Span statementTokens(const RuleContext &C, const report::Location &Where);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_HOTSPOTS_H
