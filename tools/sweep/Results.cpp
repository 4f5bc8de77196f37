//===- Results.cpp - From launches to the table ---------------------------===//

#include "tools/sweep/Results.h"

#include "tools/stats/Spread.h"
#include "tools/support/Strings.h"
#include "tools/sweep/Code.h"
#include "tools/sweep/Derive.h"
#include "tools/sweep/HotLoop.h"

#include <cmath>
#include <set>

using namespace llvm;

namespace loopreport::sweep {
namespace {

Words measuresOf(const Execution &Execution) {
  Words All = {"time"};
  if (Execution.Ticks)
    All.emplace_back("tsc");
  append_range(All, Execution.Events);
  return All;
}

/// Those within so many of their population's standard deviations of the mean.
std::vector<double> withoutOutliers(ArrayRef<double> Values,
                                    double MostDeviations) {
  double Mean = stats::mean(Values);
  double Limit = MostDeviations * stats::deviation(Values);
  std::vector<double> Kept;
  copy_if(Values, std::back_inserter(Kept),
          [&](double Value) { return std::abs(Value - Mean) <= Limit; });
  return Kept.empty() ? Values.vec() : Kept;
}

/// Makes the same columns whatever it is given, so that an empty table shows
/// what they are.
class Filler {
public:
  Filler(const Spec &Sweep, ArrayRef<Record> Points, Table &Into)
      : Sweep(Sweep), Points(Points), Into(Into) {}

  void fill(bool Profiled) {
    add("status", Role::Detail, [](const Record &Record) {
      return Cell::text(Record.Status.empty() ? "unfinished" : Record.Status);
    });
    if (Sweep.Run.Enabled)
      addMeasures();
    if (Sweep.Build.Model)
      for (StringRef Name : ModelColumns)
        addFact(Name, Role::Result);
    if (Sweep.Build.CountInstructions)
      addInstructions();
    if (Profiled)
      for (StringRef Name : HotLoopColumns)
        addFact(Name, Name == "hot_loop" || Name == "findings" ? Role::Detail
                                                               : Role::Result);
    if (Sweep.Run.Enabled)
      addDetails();
    if (Sweep.Build.Model)
      addFact("model_cpu", Role::Detail);
    addFact("error", Role::Detail);
  }

private:
  void add(const Twine &Name, Role Role,
           function_ref<Cell(const Record &)> ValueOf) {
    transform(Points, Into.column(Name.str(), Role).Values.begin(), ValueOf);
  }

  void addFact(StringRef Name, Role Role) {
    add(Name, Role, [&](const Record &Record) {
      auto Found = Record.Facts.find(Name.str());
      return Found == Record.Facts.end() ? Cell() : Found->second;
    });
  }

  /// A point that failed has none, whatever its earlier launches gave.
  static ArrayRef<double> samplesOf(const Record &Record,
                                    const std::string &Measure) {
    auto Found = Record.Samples.find(Measure);
    bool Failed = !Record.Status.empty() && Record.Status != Succeeded;
    return Failed || Found == Record.Samples.end() ? ArrayRef<double>()
                                                   : ArrayRef(Found->second);
  }

  void addStatistic(const Twine &Name, Role Role, const std::string &Measure,
                    function_ref<Cell(ArrayRef<double>)> From) {
    add(Name, Role, [&](const Record &Record) {
      ArrayRef<double> Values = samplesOf(Record, Measure);
      return Values.empty() ? Cell() : From(Values);
    });
  }

  std::vector<double> kept(ArrayRef<double> Values) const {
    return Sweep.Run.Average && Sweep.Run.Discards
               ? withoutOutliers(Values, Sweep.Run.MostDeviations)
               : Values.vec();
  }

  void addMeasures() {
    for (const std::string &Name : measuresOf(Sweep.Run))
      addStatistic(Name, Role::Result, Name, [&](ArrayRef<double> Values) {
        return Cell::measured(Sweep.Run.Average ? stats::mean(kept(Values))
                                                : *min_element(Values));
      });
    if (Sweep.Vary.Flops.Text.empty())
      return;
    std::vector<Cell> &Rates = Into.column("FLOPSs", Role::Result).Values;
    for (size_t Point = 0; Point < Into.Points; ++Point)
      Rates[Point] = Cell::number(
          Into.find(FlopsColumn)->Values[Point].asNumber().value_or(NAN) /
          Into.find("time")->Values[Point].asNumber().value_or(NAN));
  }

  void addInstructions() {
    addFact("instructions", Role::Result);
    std::set<std::string> Shapes;
    for (const Record &Record : Points)
      for (const std::string &Shape : make_first_range(Record.Instructions))
        Shapes.insert(Shape);
    for (const std::string &Shape : Shapes)
      add(Shape, Role::Detail, [&](const Record &Record) {
        auto Found = Record.Instructions.find(Shape);
        return !Record.Facts.contains("instructions")
                   ? Cell()
                   : Cell::number(Found == Record.Instructions.end()
                                      ? 0
                                      : Found->second);
      });
  }

  void addDiscarded(StringRef Kind, const Words &Measures) {
    if (!Measures.empty())
      add("Discarded" + Kind + "Values", Role::Detail,
          [&](const Record &Record) {
            std::optional<double> Sum;
            for (const std::string &Name : Measures)
              if (ArrayRef<double> Values = samplesOf(Record, Name);
                  !Values.empty())
                Sum = Sum.value_or(0) + Values.size() - kept(Values).size();
            return Cell::number(Sum);
          });
  }

  void addDetails() {
    auto Median = [](ArrayRef<double> Values) {
      return Cell::measured(stats::median(Values));
    };
    for (const std::string &Name : measuresOf(Sweep.Run)) {
      addStatistic(Name + "_median", Role::Result, Name, Median);
      addStatistic(Name + "_spread_pct", Role::Detail, Name,
                   [](ArrayRef<double> Values) {
                     return Cell::measured(
                         Values.size() > 1
                             ? stats::spreadOf(Values, 0, 1).RangePct
                             : std::nullopt);
                   });
      addStatistic(Name + "_samples", Role::Detail, Name, Cell::numbers);
      if (is_contained(Sweep.Run.Events, Name))
        continue;
      addStatistic("overhead_" + Name, Role::Detail, "overhead_" + Name,
                   Median);
      addDiscarded(Name, {Name});
    }
    addDiscarded("papi", Sweep.Run.Events);
    addFact("host", Role::Detail);
    addFact("cpu", Role::Detail);
  }

  const Spec &Sweep;
  ArrayRef<Record> Points;
  Table &Into;
};

} // namespace

Words measuredColumns(const Spec &Spec, bool Profiled) {
  Table Empty;
  Filler(Spec, {}, Empty).fill(Profiled);
  std::vector<StringRef> Titles = Empty.titles();
  return {Titles.begin(), Titles.end()};
}

Expected<Table> tabulateResults(const ParameterSpace &Space,
                                ArrayRef<Record> Points, Tools &With) {
  Table Table = Space.Parameters;
  Filler(Space.Asked, Points, Table).fill(With.Profiles);
  size_t Measured = Table.Columns.size();
  if (Error Failure = launch::Pool::interruption()
                          ? Error::success()
                          : deriveLate(Space.Asked, Table, With))
    return Failure;
  // The derived columns go before the details.
  auto First = Table.Columns.begin() + Space.Parameters.Columns.size() + 1;
  auto Details = std::find_if(
      First, Table.Columns.begin() + Measured, [](const Column &Column) {
        return Column.Purpose == Role::Detail || Column.Name == "time_median";
      });
  std::rotate(Details, Table.Columns.begin() + Measured, Table.Columns.end());
  return Table;
}

void arrange(const Output &Output, Table &Results, Tools &With) {
  for (const auto &[Titles, Where] :
       {std::tie(Output.Columns, Output.ColumnsWhere),
        std::tie(Output.SortBy, Output.SortByWhere)})
    for (const std::string &Title : Titles)
      if (!Results.find(Title) && Results.find("status"))
        With.Screen.say("warning: " + Where + ": no column is named '" + Title +
                        "'; the nearest is '" +
                        nearest(Title, Results.titles()) + "'");
  Results.sortBy(Output.SortBy);
  if (!Output.Columns.empty())
    for (Column &Column : Results.Columns)
      Column.Shown = Column.Purpose == Role::Parameter ||
                     Column.Name == "status" ||
                     is_contained(Output.Columns, Column.Name);
}

} // namespace loopreport::sweep
