//===- Launchers.h - Processes that only start others -----------*- C++ -*-===//
//
// Under `loopreport run`, shells, mpirun and their like write to the profile
// too. They are no part of the program, and are left out of every figure.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_PROFILE_LAUNCHERS_H
#define LOOPREPORT_TOOLS_PROFILE_LAUNCHERS_H

#include "tools/profile/ProcessFile.h"

namespace loopreport::profile {

/// Whether Program is the file of mpirun, srun or one of their daemons.
bool startsRanks(llvm::StringRef Program);

/// Keeps at least one process. Shells are kept if they did most of the work.
void dropLaunchers(std::vector<ProcessFile> &Files);

} // namespace loopreport::profile

#endif // LOOPREPORT_TOOLS_PROFILE_LAUNCHERS_H
