//===- Warnings.h - Findings as a compiler's warnings -----------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_VIEWS_TEXT_WARNINGS_H
#define LOOPREPORT_TOOLS_VIEWS_TEXT_WARNINGS_H

#include "tools/report/Query.h"

namespace loopreport::views::text {

struct Warning {
  const report::Loop *In;
  const report::Finding *Finding;
  /// The user's line; its Line is 0 without debug information.
  report::Location Where;
  /// The evidence, with the loop's share of the time and what a fix would gain.
  std::string Text;
};

std::vector<Warning> warningsOf(const report::Report &Report,
                                const report::Selection &Chosen);

} // namespace loopreport::views::text

#endif // LOOPREPORT_TOOLS_VIEWS_TEXT_WARNINGS_H
