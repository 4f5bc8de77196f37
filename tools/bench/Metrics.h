//===- Metrics.h - Taking figures from a launch's output --------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_BENCH_METRICS_H
#define LOOPREPORT_TOOLS_BENCH_METRICS_H

#include "tools/bench/Suite.h"

namespace loopreport::bench {

struct Figure {
  /// Google Benchmark's name for it; otherwise empty.
  std::string Case;
  /// Always positive, so that ratios exist.
  double Value = 0;
  /// Why this case has no value.
  std::string Problem = "";
  /// Present if the case chose not to run, which is no failure.
  std::optional<std::string> SkipMessage = std::nullopt;
};

struct Launch {
  double Seconds = 0;
  llvm::StringRef Output;
  llvm::StringRef Errors;
};

/// Returns at least one figure, or an error that says why the output has none.
llvm::Expected<std::vector<Figure>> extract(const Metric &Wanted,
                                            const Launch &From);

} // namespace loopreport::bench

#endif // LOOPREPORT_TOOLS_BENCH_METRICS_H
