//===- Metrics.h - The table of metrics -------------------------*- C++ -*-===//
//
// A metric is a figure of a loop, a version, a function, a thread or a run. Its
// row in Metrics.cpp gives its JSON field, its CSV column, its column in the
// text report, its title, tooltip, format and places on the page, and its
// property in docs/schema.json.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_VIEWS_METRICS_H
#define LOOPREPORT_TOOLS_VIEWS_METRICS_H

#include "tools/views/Fields.h"
#include "tools/views/text/Layout.h"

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
  Unexported,
  // The groups from here on are not of loops, versions or functions.
  Roofline,
  Repeats,
  Scaling,
  ThreadTime,
  ThreadDetail,
  WholeRun,
  RunSummary
};

/// What metrics are read from. A part that it lacks is null.
struct MetricSource {
  MetricSource(const report::Loop &Loop);
  MetricSource(const report::Version &Version);
  MetricSource(const report::Function &Function, const report::Report &Whole);
  template <typename... Part> MetricSource(const Part *...Known) {
    (set(Known), ...);
  }
  template <typename Part> MetricSource(const std::optional<Part> &Known) {
    set(Known ? &*Known : nullptr);
  }

  template <typename Part> const Part *part() const {
    return std::get<const Part *>(Parts);
  }

private:
  void setCode(const std::optional<report::Shape> &Code);
  template <typename Part> void set(const Part *Known) {
    std::get<const Part *>(Parts) = Known;
  }

  std::tuple<
      const report::Loop *, const report::Version *, const report::Time *,
      const report::Counts *, const report::Shape *, const machine::Figures *,
      const machine::Estimate *, const report::Placement *,
      const stats::Spread *, const compare::Cell *, const report::Worker *,
      const report::Run *, const report::Summary *>
      Parts;
};

struct MetricReader {
  /// JSON Schema's name for the type of a known value.
  llvm::StringRef Type;
  Field::Value (*Read)(const MetricSource &) = nullptr;
};

struct MetricFormat {
  /// A function of html/numbers.js.
  llvm::StringRef Name;
  /// Its twin in text/Numbers.h; null if the values are text.
  std::string (*Print)(report::Figure) = nullptr;
};

struct Metric {
  llvm::StringRef Name;
  MetricGroup Group;
  MetricReader Value;
  /// These three are empty unless the page shows the metric.
  llvm::StringRef Title = {};
  MetricFormat Format = {};
  llvm::StringRef Tip = {};
  /// Where and when the page shows it; Metrics.cpp explains each.
  std::vector<llvm::StringRef> Traits = {};
  /// Of its column in the text report, if it has one.
  llvm::StringRef Heading = {};

  Field::Value read(const MetricSource &Source) const;
  /// Whether the page needs it for all loops, and not only for one loop's page.
  bool isInLoopRows() const;
  /// A run's metrics start with `run_` there, as loops have some of their
  /// names.
  std::string nameOnPage() const;
};

llvm::ArrayRef<Metric> metrics();

Fields metricFields(const MetricSource &Source,
                    std::initializer_list<MetricGroup> Groups);

/// The cell of the metric that has that name and a Heading.
text::Table::Cell metricCell(llvm::StringRef Name, const MetricSource &Source);

} // namespace loopreport::views

#endif // LOOPREPORT_TOOLS_VIEWS_METRICS_H
