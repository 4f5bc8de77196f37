//===- DebugInfo.h - The source of one function's code ----------*- C++ -*-===//
//
// A copy of what DWARF says of a function, so that no lock is held while it is
// used.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BINARY_DEBUGINFO_H
#define LOOPREPORT_TOOLS_BINARY_DEBUGINFO_H

#include "passes/facts/Facts.h"
#include "tools/binary/Producer.h"
#include "tools/machine/Function.h"

#include "llvm/ADT/DenseMap.h"

#include <mutex>

namespace llvm {
class DWARFContext;
} // namespace llvm

namespace loopreport::binary {

class SourcePaths;

/// The function itself, or one copy of a function that was inlined into it.
struct Scope {
  /// An index into FunctionSource::Scopes, where the function itself is 0.
  uint32_t Parent = 0;
  uint32_t Depth = 0;
  /// Demangled; empty if unknown.
  std::string Name;
  /// The position, in Parent, of the call that was inlined.
  facts::Site Call;
};

/// Holds up to the next row's address. GCC also marks the start of a statement
/// with a row that holds nothing.
struct SourceRow {
  uint64_t Address = 0;
  facts::Site Where;
  uint32_t Scope = 0;
  bool StartsStatement = false;
  bool Empty = false;

  /// Tells apart the inlined copies of one position in the source.
  std::pair<uint32_t, facts::Site> position() const { return {Scope, Where}; }
};

/// A block that declares one variable, as `for (int i = 0; ...)` does.
struct Declaration {
  facts::Site Where;
  uint32_t Scope = 0;
  std::vector<machine::Range> Code;
};

/// Where a variable is from Address on, or the address of a Fortran array.
struct VariableLocation {
  llvm::StringRef Name;
  uint32_t Scope = 0;
  uint64_t Address = 0;
  /// DWARF's number; absent for an argument that is passed in the stack.
  std::optional<unsigned> Register;
  /// Present if it is in memory: from where the register points, or from the
  /// first argument in the stack.
  std::optional<int64_t> Offset;
};

struct FunctionSource {
  std::vector<facts::SourceFile> Files;
  std::vector<Scope> Scopes = {Scope()};
  /// Empty without debug information.
  std::vector<SourceRow> Rows;
  std::vector<Declaration> Declarations;
  /// Only if asked for.
  std::vector<VariableLocation> Locations;

  /// The row that covers an address; a row of line 0 if there is none.
  const SourceRow &rowAt(uint64_t Address) const;
  /// The row of Code's first instruction, and then the rows that start in Code.
  llvm::ArrayRef<SourceRow> rowsIn(machine::Range Code) const;

  bool holds(uint32_t Outer, uint32_t Inner) const;
  /// The row's own position, or that of the call in In that led to it. Line is
  /// 0 if it is not in In.
  facts::Site project(const SourceRow &Row, uint32_t In) const;
  /// The innermost position of Where, in In, that is not in a system header.
  facts::Site userSite(facts::Site Where, uint32_t In) const;
  /// The same for the instruction at Address.
  facts::SourcePosition userPosition(uint64_t Address) const;
  facts::SourcePosition positionOf(facts::Site Where) const;
  /// The user's lines in Code that were inlined into Within, by function.
  std::vector<facts::Region> regions(llvm::ArrayRef<machine::Range> Code,
                                     uint32_t Within, bool WithItsOwn) const;
};

/// A compilation unit, as its DWARF names it.
struct UnitOrigin {
  std::string Source;
  /// The folder in which the compiler ran.
  std::string Directory;
  std::string Producer;

  auto operator<=>(const UnitOrigin &) const = default;
};

/// Several threads may share one DebugInfo.
class DebugInfo {
public:
  DebugInfo(llvm::DWARFContext &Dwarf, const SourcePaths &Paths)
      : Dwarf(Dwarf), Paths(Paths) {}

  FunctionSource sourceOf(machine::Range Code, bool WithLocations = false);
  /// Of the function that starts there; empty unless it is Fortran.
  std::string fortranNameAt(uint64_t Address, llvm::StringRef Symbol);
  Producer producerAt(uint64_t Address);
  UnitOrigin unitAt(uint64_t Address);

private:
  llvm::DWARFContext &Dwarf;
  const SourcePaths &Paths;
  std::mutex Lock;
  /// By the offset of a unit.
  llvm::DenseMap<uint64_t, Producer> Producers;
};

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_DEBUGINFO_H
