//===- Folded.cpp - Stacks for flame-graph tools --------------------------===//
//
// A line for each stack, with its microseconds of CPU time:
//
//   main;loop app.c:40;dot;loop dot.c:12 1830000
//
//===----------------------------------------------------------------------===//

#include "tools/report/Stacks.h"
#include "tools/support/Strings.h"
#include "tools/views/Views.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views {

void printFolded(raw_ostream &Out, const Report &Report, const Selection &) {
  for (const auto &[Frames, CpuNs] : foldStacks(Report)) {
    ListSeparator Semicolon(";");
    for (const std::string &Frame : Frames)
      Out << Semicolon << join(split(printable(Frame), ';'), "\\x3b");
    Out << ' ' << divideNearest(CpuNs, 1000U) << '\n';
  }
}

} // namespace loopreport::views
