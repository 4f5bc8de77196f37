//===- Measure.h - Launching the benchmarks ---------------------*- C++ -*-===//
//
// In rounds, each in a new order. The builds of one benchmark run back to back,
// so that whatever disturbs the machine disturbs them alike.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BENCH_MEASURE_H
#define LOOPREPORT_TOOLS_BENCH_MEASURE_H

#include "tools/bench/Baselines.h"
#include "tools/launch/Pool.h"
#include "tools/launch/Progress.h"

namespace loopreport::bench {

/// A checkout to measure, and the directory for its profiles.
struct Side {
  Suite Asked;
  std::string Keep;
};

struct Context {
  launch::Pool &Jobs;
  launch::Progress &Screen;
  /// Directories for the launches' output, and for the profiles' modules.
  std::string Scratch;
  std::string Modules;
};

/// Returns a Run for each side. It takes enough samples to tell the first side
/// from every other side and from each Saved baseline, unless only counts are
/// to be compared.
std::vector<Run> measure(llvm::ArrayRef<Side> Sides,
                         llvm::ArrayRef<Baseline> Saved, bool OnlyCounts,
                         Context &Ctx);

} // namespace loopreport::bench

#endif // LOOPREPORT_TOOLS_BENCH_MEASURE_H
