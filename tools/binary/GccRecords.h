//===- GccRecords.h - Why GCC did not vectorize a loop ----------*- C++ -*-===//
//
// GCC's optimization records are gzipped JSON: `[generator, passes, records]`.
// Each loop that the vectorizer rejects has these three records in a row:
//
//     scope    === analyze_loop_nest ===    with an attempt for each vector
//     size failure  not vectorized: control flow in loop. failure  couldn't
//     vectorize loop
//
// The reason in the second is that of the last attempt, whose vectors may be
// too small for the loop's elements. The first attempt then has the real one.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BINARY_GCCRECORDS_H
#define LOOPREPORT_TOOLS_BINARY_GCCRECORDS_H

#include "tools/binary/GccRecordFiles.h"

namespace loopreport::binary {

struct GccRejection {
  /// The assembler name of the function that holds the loop.
  std::string Symbol;
  std::string FileName;
  uint32_t Line = 0;
  /// "ControlFlow", "UnknownTripCount", "UnsupportedCycle", "BadDependence",
  /// "TooManyAliasChecks" or "NotVectorized".
  std::string Name;
  std::string Reason;
};

/// Reads each unit's records once.
class GccRecords {
public:
  GccRecords(llvm::StringRef ModulePath, uint64_t BuiltNs)
      : Files(ModulePath, BuiltNs) {}

  /// Gives GCC's reason, as a remark, to each loop that has no vector code.
  void addRemarks(const UnitOrigin &Unit, facts::Function &Facts);

private:
  GccRecordFiles Files;
  std::map<UnitOrigin, std::vector<GccRejection>> ByUnit;
};

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_GCCRECORDS_H
