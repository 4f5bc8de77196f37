//===- Printer.h - The ledger as text ---------------------------*- C++ -*-===//
//
// `print<loopreport-ledger>` and the debug output show a function's tracked
// loops, and then each node of its shadow CFG with that node's successors.
// Events stand in brackets after the node or the edge that has them:
//
//     Ledger of scale:
//       L0: loop 1 of scale
//       2 %entry -> 3 [L0: start]
//       3 %head -> 4, 6
//       4 %body [L0: iterate] -> 5
//       5 %step -> 3
//       6 %done -> exit
//
// `%body+1` would be the part of %body after its first call that may not
// return. The words of an Effect are:
//
//     iterate [xN]    N iterations; the first is an entry if a start is pending
//     iterations=N    N iterations whose entries are counted elsewhere
//     entries=N       N entries
//     start           a start is pending afterwards
//     clear           no start is pending afterwards
//     inexact         a run that gets here has no counts for the loop
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_LEDGER_PRINTER_H
#define LOOPREPORT_PASSES_LEDGER_PRINTER_H

#include "passes/ledger/LabelMap.h"

#include "llvm/Support/raw_ostream.h"

/// Like LLVM_DEBUG, which release builds of LLVM leave out. Runs \p STATEMENT
/// if the variable LOOPREPORT_DEBUG_LEDGER is `all` or the symbol of \p F.
#define LEDGER_DEBUG(F, STATEMENT)                                             \
  do {                                                                         \
    if (::loopreport::isDebugged(F)) {                                         \
      STATEMENT;                                                               \
    }                                                                          \
  } while (false)

namespace loopreport {

bool isDebugged(const llvm::Function &F);

llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Effect &Value);
llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Events &Effects);

/// Prints nothing for a function that has no tracked loops.
void printLedger(llvm::raw_ostream &OS, Ledger &TheLedger,
                 const llvm::Function &F);

/// Prints a line for each pin that the module has had; see versions/Pin.h.
void printPins(llvm::raw_ostream &OS, const Ledger &TheLedger);

/// Prints one line, in which `3=4+5` says that old nodes 4 and 5 start in new
/// node 3.
void printLabelMap(llvm::raw_ostream &OS, const llvm::Function &F,
                   const LabelMap &Map);

} // namespace loopreport

#endif // LOOPREPORT_PASSES_LEDGER_PRINTER_H
