//===- Roles.h - What each instruction of a loop is for ---------*- C++ -*-===//
//
// This is where data is told from loop control and address arithmetic, and a
// packed instruction from a scalar one.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_ROLES_H
#define LOOPREPORT_TOOLS_MACHINE_ROLES_H

#include "tools/machine/DependenceGraph.h"

namespace loopreport::machine {

/// Sets Serves, Packed, Bits, Fusable and ServesLane of nodes that are linked.
void assignRoles(DependenceGraph &All);

/// Whether a node is of InstructionClass::ScalarInteger. Where no data is in
/// the vector unit, integer work on data is the point of the loop, and does not
/// count.
bool isScalarInteger(const DependenceNode &Node, bool HasVectorData);
bool hasVectorData(const DependenceGraph &All);

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_ROLES_H
