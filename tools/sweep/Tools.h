//===- Tools.h - What every step of a sweep uses ----------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_SWEEP_TOOLS_H
#define LOOPREPORT_TOOLS_SWEEP_TOOLS_H

#include "tools/launch/Pool.h"
#include "tools/launch/Progress.h"
#include "tools/support/Files.h"
#include "tools/sweep/Table.h"

namespace loopreport::sweep {

struct Tools {
  /// The installation's lib/loopreport.
  std::string Library;
  launch::Pool &Jobs;
  launch::Progress &Screen;
  /// Whether each point is also profiled.
  bool Profiles = false;
};

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_TOOLS_H
