//===- Gcc.cpp - Findings for an editor -----------------------------------===//
//
//   /src/dot.c:13:9: warning: `sum += a[i]` at line 13 is ...
//   [fp-reduction-order] /src/dot.c:13:9: note: add `#pragma omp simd
//   reduction(+:sum)` ...
//
//===----------------------------------------------------------------------===//

#include "tools/support/Strings.h"
#include "tools/views/Views.h"
#include "tools/views/text/Warnings.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views {

void printGcc(raw_ostream &Out, const Report &Report, const Selection &Chosen) {
  for (const text::Warning &Warning : text::warningsOf(Report, Chosen)) {
    if (Warning.Finding->Minor)
      continue;
    const Location &At = Warning.Where;
    std::string Place = At.Line ? (At.File + ":" + Twine(At.Line) + ":" +
                                   Twine(std::max(At.Column, 1U)))
                                      .str()
                                : Warning.In->Module;
    Out << printable(Place + ": warning: " + Warning.Text) << " ["
        << Warning.Finding->Id << "]\n";
    Out << printable(Place + ": note: " + Warning.Finding->advice()) << '\n';
  }
}

} // namespace loopreport::views
