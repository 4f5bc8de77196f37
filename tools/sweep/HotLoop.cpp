//===- HotLoop.cpp - The columns on a point's hottest loop ----------------===//

#include "tools/sweep/HotLoop.h"

#include "tools/pipeline/Study.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::sweep {

Expected<Cells> describeHotLoop(StringRef Directory) {
  Expected<pipeline::Study> Read = pipeline::loadStudy(Directory);
  if (!Read)
    return Read.takeError();
  ArrayRef<report::Loop> Loops = Read->Runs.front()->Result.Loops;
  if (Loops.empty() || !Loops.front().Timing || !Loops.front().Timing->Samples)
    return createStringError("no sample fell in a loop");
  const report::Loop &Hot = Loops.front();
  std::vector<StringRef> Findings;
  for (const report::Finding &Finding : Hot.Findings)
    if (!Finding.Minor)
      Findings.emplace_back(Finding.Id);
  Cell Values[] = {
      Cell::text(Hot.Where.Line ? Hot.Where.label() : Hot.Function),
      Cell::number(Hot.Code ? Hot.Code->VectorRatioPct : std::nullopt),
      Cell::number(Hot.Timing->supportsRates() ? Hot.GFlops : std::nullopt),
      Cell::text(join(Findings, " | "))};
  Cells All;
  for (auto [Name, Value] : zip_equal(HotLoopColumns, Values))
    All.emplace_back(Name, Value);
  return All;
}

} // namespace loopreport::sweep
