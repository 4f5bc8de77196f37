//===- Sections.h - The parts of the text report ----------------*- C++ -*-===//
//
// Each file of this folder shows, at its top, what its part looks like.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_VIEWS_TEXT_SECTIONS_H
#define LOOPREPORT_TOOLS_VIEWS_TEXT_SECTIONS_H

#include "tools/report/Query.h"

#include "llvm/Support/raw_ostream.h"

namespace loopreport::views::text {

void printLoopTable(llvm::raw_ostream &Out, const report::Report &Report,
                    const report::Selection &Chosen);
void printTree(llvm::raw_ostream &Out, const report::Report &Report,
               const report::Selection &Chosen);
void printFunctions(llvm::raw_ostream &Out, const report::Report &Report,
                    const report::Selection &Chosen);

/// Describes the loop at Place in Chosen.Loops.
void printLoop(llvm::raw_ostream &Out, const report::Report &Report,
               const report::Selection &Chosen, size_t Place);

/// Unless InFull, a long loop keeps its start and the lines that remarks name.
void printSource(llvm::raw_ostream &Out, const report::Loop &Of, bool InFull);

/// What usually lifts the obstacles to vectorizing a loop, the likeliest first.
std::vector<llvm::StringRef> hintsFor(const report::Loop &Of);

} // namespace loopreport::views::text

#endif // LOOPREPORT_TOOLS_VIEWS_TEXT_SECTIONS_H
