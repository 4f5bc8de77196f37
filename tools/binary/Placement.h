//===- Placement.h - Which statement a machine loop is ----------*- C++ -*-===//
//
// DWARF does not describe loops. A loop's test is on its statement's line, in
// the function, inlined or not, that holds both that test and most of the body.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BINARY_PLACEMENT_H
#define LOOPREPORT_TOOLS_BINARY_PLACEMENT_H

#include "tools/binary/DebugInfo.h"

namespace loopreport::binary {

struct Placement {
  uint32_t Scope = 0;
  /// Line is 0 if unknown. Column is that of the test, not of the statement.
  facts::Site Where;
  /// False if the test has no line of its own, so that Where is a guess.
  bool Sure = false;
  /// The lines of the loop's body, in Where's file.
  uint32_t FirstLine = 0;
  uint32_t LastLine = 0;
};

/// Loops has each loop before those inside it.
std::vector<Placement> placeLoops(llvm::ArrayRef<machine::AnalysedLoop> Loops,
                                  const FunctionSource &Source);

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_PLACEMENT_H
