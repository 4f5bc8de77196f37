//===- Views.h - The output formats -----------------------------*- C++ -*-===//
//
// A view formats the selected part of a Report. It computes nothing and opens
// no file.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_VIEWS_VIEWS_H
#define LOOPREPORT_TOOLS_VIEWS_VIEWS_H

#include "tools/report/Query.h"

#include "llvm/Support/raw_ostream.h"

namespace loopreport::views {

/// In colour if Out has colours enabled.
void printText(llvm::raw_ostream &Out, const report::Report &Report,
               const report::Selection &Chosen);
void printJson(llvm::raw_ostream &Out, const report::Report &Report,
               const report::Selection &Chosen);
void printCsv(llvm::raw_ostream &Out, const report::Report &Report,
              const report::Selection &Chosen);

} // namespace loopreport::views

#endif // LOOPREPORT_TOOLS_VIEWS_VIEWS_H
