//===- Metrics.h - The table of metrics -------------------------*- C++ -*-===//
//
// A metric is a figure of a loop, of one of its versions or of a function. Its
// row in Metrics.cpp gives its JSON field, its CSV column, its title, tooltip,
// format and places on the page, and its property in docs/schema.json.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_VIEWS_METRICS_H
#define LOOPREPORT_TOOLS_VIEWS_METRICS_H

#include "tools/views/Fields.h"

#include <tuple>

namespace loopreport::views {

/// Metrics that stand side by side in JSON and CSV, in the table's order.
enum class MetricGroup : uint8_t {
  Timing,
  Calls,
  Work,
  Rates,
  Vectors,
  Model,
  Cycles,
  Inclusive,
  Balance,
  FunctionInclusive,
  Step,
  /// For a new metric of a loop. CSV puts this group last, so that the older
  /// columns keep their places.
  Appended,
  /// In neither JSON nor CSV.
  PageOnly
};

/// What metrics are read from. A part that it lacks is null.
struct MetricSource {
  MetricSource(const report::Loop &Loop);
  MetricSource(const report::Version &Version);
  MetricSource(const report::Function &Function, const report::Report &Whole);

  template <typename Part> const Part *part() const {
    return std::get<const Part *>(Parts);
  }

private:
  void setCode(const std::optional<report::Shape> &Code);
  template <typename Part> void set(const Part *Known) {
    std::get<const Part *>(Parts) = Known;
  }

  std::tuple<const report::Loop *, const report::Version *,
             const report::Time *, const report::Counts *,
             const report::Shape *, const machine::Figures *,
             const machine::Estimate *>
      Parts;
};

struct MetricReader {
  /// JSON Schema's name for the type of a known value.
  llvm::StringRef Type;
  Field::Value (*Read)(const MetricSource &) = nullptr;
};

struct Metric {
  llvm::StringRef Name;
  MetricGroup Group;
  /// Empty for a figure of a run or a thread, which the table only describes.
  MetricReader Value;
  /// These three are empty unless the page shows the metric. Format names a
  /// function of html/numbers.js.
  llvm::StringRef Title = {};
  llvm::StringRef Format = {};
  llvm::StringRef Tip = {};
  /// Where and when the page shows it; Metrics.cpp explains each.
  std::vector<llvm::StringRef> Traits = {};

  /// Whether the page needs it for all loops, and not only for one loop's page.
  bool isInLoopRows() const;
};

llvm::ArrayRef<Metric> metrics();

Fields metricFields(const MetricSource &Source,
                    std::initializer_list<MetricGroup> Groups);

} // namespace loopreport::views

#endif // LOOPREPORT_TOOLS_VIEWS_METRICS_H
