//===- AccessNames.h - The source's names for streams -----------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_ACCESSNAMES_H
#define LOOPREPORT_TOOLS_DIAGNOSE_ACCESSNAMES_H

#include "tools/report/Loop.h"

namespace loopreport::diagnose {

class RuleContext;

struct NamedAccess {
  /// As the source writes it, such as `x[ib].qs`; only `x` if no more is known,
  /// and empty if not even that is.
  std::string Name;
  /// In the user's code.
  report::Location Where;
};

/// One for each of the machine streams of \p Version, which is the code of one
/// of the loop's versions. Unrolled copies of an access have the same name.
std::vector<NamedAccess> nameStreams(const RuleContext &C,
                                     const report::Shape &Version);

/// The name of one of the source's streams, `C.Code.Streams`.
NamedAccess nameStream(const RuleContext &C, const report::Stream &Stream);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_ACCESSNAMES_H
