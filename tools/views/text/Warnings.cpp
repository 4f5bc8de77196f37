//===- Warnings.cpp - Findings as a compiler's warnings -------------------===//

#include "tools/views/text/Warnings.h"

#include "passes/facts/Facts.h"
#include "tools/views/text/Sections.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views::text {

std::vector<Warning> warningsOf(const Report &Report, const Selection &Chosen) {
  std::vector<Warning> All;
  for (uint32_t Index : Chosen.Loops) {
    const Loop &In = Report.Loops[Index];
    for (const Finding &Each : In.Findings) {
      bool IsUsers = Each.Where.Line && !facts::isSystemHeader(Each.Where.File);
      std::string Gain = StringRef(headingOf(Each)).split(": ").second.str();
      All.push_back({&In, &Each,
                     IsUsers ? Each.Where : In.UserSite.value_or(In.Where),
                     Each.Message + " (" + headingOf(In) +
                         (Gain.empty() ? "" : "; gain " + Gain) + ")"});
    }
  }
  return All;
}

} // namespace loopreport::views::text
