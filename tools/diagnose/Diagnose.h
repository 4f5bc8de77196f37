//===- Diagnose.h - What holds each loop back -------------------*- C++ -*-===//
//
// docs/findings.md lists the findings, and says how they are ranked.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_DIAGNOSE_H
#define LOOPREPORT_TOOLS_DIAGNOSE_DIAGNOSE_H

#include "tools/report/Report.h"
#include "tools/report/Source.h"

namespace loopreport::diagnose {

struct Settings {
  /// A loop with more has `many-paths` in place of `few-paths`.
  uint64_t MostPaths = 4;
  uint64_t MostLeads = 5;
};

struct DiagnosisResult {
  /// Those of each of Report::Loops, the most worthwhile first.
  std::vector<std::vector<report::Finding>> Findings;
  /// Their Loop::Memory.
  std::vector<std::vector<report::TracedArray>> Arrays;
  /// Those of each of Report::Functions.
  std::vector<std::vector<report::Finding>> BodyFindings;
  /// The loops whose estimated iterations rest on a guess: the lanes of their
  /// vectors may be parts of one iteration.
  std::vector<uint32_t> UnclearLanes;
  /// See Report.
  std::vector<report::Lead> Leads;
};

/// See RuleContext.h.
struct ReportContext;

DiagnosisResult run(const ReportContext &Context);

/// Whether a loop's run gave the evidence that the finding \p Id rests on.
bool couldHave(const report::Loop &Loop, llvm::StringRef Id);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_DIAGNOSE_H
