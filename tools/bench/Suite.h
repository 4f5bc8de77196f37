//===- Suite.h - What a suite file asks for ---------------------*- C++ -*-===//
//
// docs/bench.md gives the keys.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BENCH_SUITE_H
#define LOOPREPORT_TOOLS_BENCH_SUITE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <string>
#include <vector>

namespace loopreport::bench {

using Words = std::vector<std::string>;

inline constexpr uint64_t MaxSamples = 10'000;

/// Which of a metric's values are better.
enum class Direction : uint8_t { Unknown, Lower, Higher };

/// Empty if it is unknown.
inline llvm::StringRef name(Direction Better) {
  return Better == Direction::Unknown ? ""
         : Better == Direction::Lower ? "lower"
                                      : "higher";
}

struct Metric {
  enum class Source : uint8_t { WallTime, Regex, Csv, GoogleBenchmark };

  /// Empty for a benchmark's only one.
  std::string Name;
  Source From = Source::WallTime;
  /// The regular expression, the column, or Google Benchmark's field.
  std::string Key;
  /// For CSV, a cell that the row has.
  std::string Row;
  /// For a regular expression.
  bool TakesLast = false;
  std::string Unit;
  Direction Better = Direction::Unknown;
};

/// A benchmark takes each setting from the suite, unless it gives its own.
struct Settings {
  uint64_t Warmups = 1;
  uint64_t LeastSamples = 10;
  uint64_t MostSamples = 100;
  /// Sampling stops once the median's interval is within this either way, or
  /// the budget is spent.
  double PrecisionPct = 2;
  double BudgetSeconds = 10;
  double TimeoutSeconds = 600;
  /// The least change that gets a verdict.
  double ThresholdPct = 5;
  /// What the machine may drift by, where a baseline's runs do not show it.
  double DriftPct = 50;
  std::vector<unsigned> Cpus;
  std::map<std::string, std::string> Variables;
};

struct Benchmark {
  std::string Name;
  std::string Group;
  std::string Command;
  std::vector<Metric> Metrics;
  Settings How;
};

struct Suite {
  /// Absolute. Commands run in it.
  std::string Folder;
  std::vector<Benchmark> Benchmarks;
  /// The names of the benchmarks that a filter has removed.
  Words Skipped;
};

/// What a suite is read for, which decides the metrics that need a direction.
enum class Purpose : uint8_t {
  /// Metrics that have a unit need a direction.
  Measuring,
  /// Every metric needs a direction.
  Judging,
  /// No metric needs a direction. This is the other build's suite, and the
  /// judged suite gives the directions.
  Reference
};

/// Overrides maps keys to values from the command line, which replace the
/// file's settings.
llvm::Expected<Suite>
readSuite(llvm::StringRef Path, Purpose Use,
          const std::map<std::string, std::string> &Overrides);

/// Keeps the benchmarks whose name or group has a match of that expression.
llvm::Error filter(Suite &Suite, const std::string &Pattern);

} // namespace loopreport::bench

#endif // LOOPREPORT_TOOLS_BENCH_SUITE_H
