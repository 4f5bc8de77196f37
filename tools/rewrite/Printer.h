//===- Printer.h - From a nest to source ------------------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_REWRITE_PRINTER_H
#define LOOPREPORT_TOOLS_REWRITE_PRINTER_H

#include "tools/rewrite/Nest.h"

namespace loopreport::rewrite {

/// As a C expression. \p Widen is put before each product of symbols, and each
/// symbol that has 32 unsigned bits.
std::string spell(const Nest &Loops, const Polynomial &Value,
                  llvm::StringRef Widen = "");

/// What must hold for the changed nest to run in place of the original.
struct Guard {
  /// Lines that the conditions need before them.
  std::vector<std::string> Declarations;
  std::vector<std::string> Conditions;

  /// Whether the original does nothing unless they hold.
  bool OnlySkips = false;

  bool isEmpty() const { return Conditions.empty(); }
  /// Lines with all the conditions, between \p Before and \p After.
  std::vector<std::string> conjunction(llvm::StringRef Before,
                                       llvm::StringRef After) const;
};

/// The text to put for Nest::Text, with \p Description as its comment. Any \p
/// Source takes the place of the tree.
std::string print(const Nest &Changed, const Guard &Test,
                  llvm::StringRef Description, llvm::StringRef Source = "");

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_PRINTER_H
