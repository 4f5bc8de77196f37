//===- Rewrites.h - Asking for rewritten nests ------------------*- C++ -*-===//
//
// Runs loopreport-rewrite, which parses a file with the command that compiled
// it, and prints proved rewrites of the nests around the given loops as JSON,
// or where those loops take a pragma.
// It is a program of its own so that no other command loads Clang's libraries.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_TUNE_REWRITES_H
#define LOOPREPORT_TOOLS_TUNE_REWRITES_H

#include "tools/tune/Overlay.h"
#include "tools/tune/Request.h"

namespace loopreport::tune {

/// A line to rewrite the nests around, and the vectors that its build can use.
struct RewriteSite {
  report::Location Where;
  uint32_t VectorBits = 0;
  uint32_t VectorRegisters = 0;
};

struct Rewrite {
  Replacement Edit;
  std::string Description;
  std::optional<report::Safety> Safety;
  /// The share of the loop's time that it might save.
  double Promise = 0;
  /// The ids of the findings whose cause it removes.
  Words Remedies = {};
};

struct LoopRewrites {
  /// The most promising first.
  std::vector<Rewrite> Rewrites;
  /// A clause that says why there are none.
  std::string Reason;
};

/// Returns one entry for each of Sites.
std::vector<LoopRewrites> findRewrites(llvm::ArrayRef<RewriteSite> Sites,
                                       const CompilationLog &Log,
                                       const Request &Asked, Context &Ctx);

/// Where a loop takes a pragma.
struct PragmaPlace {
  /// Its text is the white space around the pragma, which goes at Position.
  /// Absent if the loop takes none.
  std::optional<Replacement> Spacing;
  size_t Position = 0;
  /// A clause that says why it takes none.
  std::string Reason = {};

  Replacement with(llvm::StringRef Pragma) const;
};

/// Returns one entry for each of Loops.
std::vector<PragmaPlace>
findPragmaPlaces(llvm::ArrayRef<report::Location> Loops,
                 const CompilationLog &Log, const Request &Asked, Context &Ctx);

/// What the rewriter's Output has for Loop, whose file holds Source.
LoopRewrites parseRewrites(llvm::StringRef Output, const report::Location &Loop,
                           llvm::StringRef Source);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_REWRITES_H
