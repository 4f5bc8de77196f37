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
  for (const text::Warning &Each : text::warningsOf(Report, Chosen)) {
    if (Each.Of->Minor)
      continue;
    const Location &At = Each.Where;
    std::string Place = At.Line ? (At.File + ":" + Twine(At.Line) + ":" +
                                   Twine(std::max(At.Column, 1U)))
                                      .str()
                                : Each.In->Module;
    Out << printable(Place + ": warning: " + Each.Text) << " [" << Each.Of->Id
        << "]\n";
    Out << printable(Place + ": note: " + Each.Of->advice()) << '\n';
  }
}

} // namespace loopreport::views
