//===- Warnings.cpp - Findings as a compiler's warnings -------------------===//

#include "tools/views/text/Warnings.h"

#include "passes/facts/Facts.h"
#include "tools/views/text/Sections.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views::text {

std::vector<Warning> warningsOf(const Report &Report, const Selection &Chosen) {
  std::vector<Warning> All;
  auto Add = [&](const Loop &Loop) {
    for (const Finding &Finding : Loop.Findings) {
      bool IsUsers =
          Finding.Where.Line && !facts::isSystemHeader(Finding.Where.File);
      std::string Gain =
          StringRef(headingOf(Finding, Loop)).split(": ").second.str();
      All.push_back(
          {&Loop, &Finding,
           IsUsers ? Finding.Where : Loop.servedLine().value_or(Loop.Where),
           Finding.Message + " (" + headingOf(Loop) +
               (Gain.empty() ? "" : "; gain " + Gain) + ")"});
    }
  };
  for (uint32_t Index : Chosen.Loops)
    Add(Report.Loops[Index]);
  for (uint32_t Index : Chosen.Functions)
    if (const Loop *Body = Report.Functions[Index].Body.get();
        Body && !Chosen.InFull)
      Add(*Body);
  return All;
}

} // namespace loopreport::views::text
