//===- JumpTables.h - Where indirect jumps go -------------------*- C++ -*-===//
//
// A table is data that the function refers to, and whose entries lead to its
// instructions: as addresses, or as offsets from the table. This serves both
// `switch` and computed `goto`.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_JUMPTABLES_H
#define LOOPREPORT_TOOLS_MACHINE_JUMPTABLES_H

#include "tools/machine/ControlFlow.h"

#include <map>

namespace loopreport::machine {

class JumpTables {
public:
  JumpTables(const ControlFlow &Function, const Image &In);

  /// Instructions; none if the jump is a tail call.
  Indices targetsOf(uint32_t Jump) const;

private:
  /// What the code before a jump shows.
  struct Origin {
    const Indices *Table = nullptr;
    /// Whether its address was loaded from some array.
    bool Indexed = false;
    bool IsTailCall = false;
  };

  Indices read(uint64_t Begin, uint64_t Limit) const;
  /// Its entries are narrow, and count from an instruction of the function.
  Indices readCompact(const Instruction &Jump) const;
  /// The nearest in the order of addresses; null if there is none.
  const Instruction *writerOf(Reg Written, const Instruction *Before) const;
  const Indices *tableNamedBy(const Instruction &I) const;
  const Indices *lastTableIn(Reg Holder, uint32_t Before) const;
  Origin originOf(uint32_t Jump) const;

  const ControlFlow &Function;
  const Image &In;
  std::map<uint64_t, Indices> Tables;
  /// How many jumps are known to use each table.
  std::map<const Indices *, unsigned> Users;
};

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_JUMPTABLES_H
