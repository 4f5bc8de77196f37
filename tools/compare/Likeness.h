//===- Likeness.h - How alike two loops of different runs are ---*- C++ -*-===//
//
// A profile holds no source, and the file that a run was built from has often
// been edited since. So most of the evidence is the loops' shape and counts.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_COMPARE_LIKENESS_H
#define LOOPREPORT_TOOLS_COMPARE_LIKENESS_H

#include "tools/compare/Compare.h"

namespace loopreport::compare {

/// What matching knows of a loop.
struct Traits {
  uint32_t Index = 0;
  const report::Loop *Loop = nullptr;
  /// Its own place or, in a system header, the user's line that it serves.
  const report::Location *At = nullptr;
  std::string Function;
  /// Within that function.
  uint32_t Depth = 0;
  uint32_t LastLine = 0;
  /// Lines to the loops before and after it in that function; 0 if none.
  uint32_t GapBefore = 0;
  uint32_t GapAfter = 0;
  const report::Loop *FirstInner = nullptr;
  /// Sorted hashes of its pairs of neighbouring tokens; empty without source.
  std::vector<uint64_t> Text;
  /// Its row of the comparison, once it has one.
  std::optional<uint32_t> Row;
};

/// In order of file, line and nesting, and without Text.
std::vector<Traits> traitsOf(const report::Report &Run);
void addText(Traits &To, report::Sources &From);

/// Above 0 if they are more likely one loop than two, given that they stand in
/// the same function.
double likeness(const Traits &A, const Traits &B);

/// Each is empty if it is unknown or says too little.
std::vector<uint64_t> textMark(const Traits &Traits);
std::vector<uint64_t> countsMark(const Traits &Traits);
std::vector<uint64_t> codeMark(const Traits &Traits);

} // namespace loopreport::compare

#endif // LOOPREPORT_TOOLS_COMPARE_LIKENESS_H
