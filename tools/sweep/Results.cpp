//===- Results.cpp - From launches to the table ---------------------------===//

#include "tools/sweep/Results.h"

#include "tools/config/Names.h"
#include "tools/stats/Spread.h"
#include "tools/sweep/Code.h"
#include "tools/sweep/Derive.h"
#include "tools/sweep/HotLoop.h"

#include <cmath>
#include <set>

using namespace llvm;

namespace loopreport::sweep {
namespace {

Words measuresOf(const Execution &Of) {
  Words All = {"time"};
  if (Of.Ticks)
    All.emplace_back("tsc");
  append_range(All, Of.Events);
  return All;
}

/// Those within so many of their population's standard deviations of the mean.
std::vector<double> withoutOutliers(ArrayRef<double> Values,
                                    double MostDeviations) {
  double Mean = stats::mean(Values);
  double Limit = MostDeviations * stats::deviation(Values);
  std::vector<double> Kept;
  copy_if(Values, std::back_inserter(Kept),
          [&](double Each) { return std::abs(Each - Mean) <= Limit; });
  return Kept.empty() ? Values.vec() : Kept;
}

/// Makes the same columns whatever it is given, so that an empty table shows
/// what they are.
class Filler {
public:
  Filler(const Spec &Of, ArrayRef<Record> Points, Table &Into)
      : Of(Of), Points(Points), Into(Into) {}

  void fill(bool Profiled) {
    add("status", Role::Detail, [](const Record &Each) {
      return Cell::text(Each.Status.empty() ? "unfinished" : Each.Status);
    });
    if (Of.Run.Enabled)
      addMeasures();
    if (Of.Build.Model)
      for (StringRef Name : ModelColumns)
        addFact(Name, Role::Result);
    if (Of.Build.CountInstructions)
      addInstructions();
    if (Profiled)
      for (StringRef Name : HotLoopColumns)
        addFact(Name, Name == "hot_loop" || Name == "findings" ? Role::Detail
                                                               : Role::Result);
    if (Of.Run.Enabled)
      addDetails();
    if (Of.Build.Model)
      addFact("model_cpu", Role::Detail);
    addFact("error", Role::Detail);
  }

private:
  void add(const Twine &Name, Role Is,
           function_ref<Cell(const Record &)> ValueOf) {
    transform(Points, Into.column(Name.str(), Is).Values.begin(), ValueOf);
  }

  void addFact(StringRef Name, Role Is) {
    add(Name, Is, [&](const Record &Each) {
      auto Found = Each.Facts.find(Name.str());
      return Found == Each.Facts.end() ? Cell() : Found->second;
    });
  }

  /// A point that failed has none, whatever its earlier launches gave.
  static ArrayRef<double> samplesOf(const Record &Each,
                                    const std::string &Measure) {
    auto Found = Each.Samples.find(Measure);
    bool Failed = !Each.Status.empty() && Each.Status != Succeeded;
    return Failed || Found == Each.Samples.end() ? ArrayRef<double>()
                                                 : ArrayRef(Found->second);
  }

  void addStatistic(const Twine &Name, Role Is, const std::string &Measure,
                    function_ref<Cell(ArrayRef<double>)> From) {
    add(Name, Is, [&](const Record &Each) {
      ArrayRef<double> Values = samplesOf(Each, Measure);
      return Values.empty() ? Cell() : From(Values);
    });
  }

  std::vector<double> kept(ArrayRef<double> Values) const {
    return Of.Run.Average && Of.Run.Discards
               ? withoutOutliers(Values, Of.Run.MostDeviations)
               : Values.vec();
  }

  void addMeasures() {
    for (const std::string &Name : measuresOf(Of.Run))
      addStatistic(Name, Role::Result, Name, [&](ArrayRef<double> Values) {
        return Cell::measured(Of.Run.Average ? stats::mean(kept(Values))
                                             : *min_element(Values));
      });
    if (Of.Vary.Flops.Text.empty())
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
    for (const Record &Each : Points)
      for (const std::string &Shape : make_first_range(Each.Instructions))
        Shapes.insert(Shape);
    for (const std::string &Shape : Shapes)
      add(Shape, Role::Detail, [&](const Record &Each) {
        auto Found = Each.Instructions.find(Shape);
        return !Each.Facts.contains("instructions")
                   ? Cell()
                   : Cell::number(
                         Found == Each.Instructions.end() ? 0 : Found->second);
      });
  }

  void addDiscarded(StringRef Kind, const Words &Measures) {
    if (!Measures.empty())
      add("Discarded" + Kind + "Values", Role::Detail, [&](const Record &Each) {
        std::optional<double> Sum;
        for (const std::string &Name : Measures)
          if (ArrayRef<double> Values = samplesOf(Each, Name); !Values.empty())
            Sum = Sum.value_or(0) + Values.size() - kept(Values).size();
        return Cell::number(Sum);
      });
  }

  void addDetails() {
    auto Median = [](ArrayRef<double> Values) {
      return Cell::measured(stats::median(Values));
    };
    for (const std::string &Name : measuresOf(Of.Run)) {
      addStatistic(Name + "_median", Role::Result, Name, Median);
      addStatistic(Name + "_spread_pct", Role::Detail, Name,
                   [](ArrayRef<double> Values) {
                     return Cell::measured(
                         Values.size() > 1
                             ? stats::spreadOf(Values, 0, 1).RangePct
                             : std::nullopt);
                   });
      addStatistic(Name + "_samples", Role::Detail, Name, Cell::numbers);
      if (is_contained(Of.Run.Events, Name))
        continue;
      addStatistic("overhead_" + Name, Role::Detail, "overhead_" + Name,
                   Median);
      addDiscarded(Name, {Name});
    }
    addDiscarded("papi", Of.Run.Events);
    addFact("host", Role::Detail);
    addFact("cpu", Role::Detail);
  }

  const Spec &Of;
  ArrayRef<Record> Points;
  Table &Into;
};

} // namespace

Words measuredColumns(const Spec &Of, bool Profiled) {
  Table Empty;
  Filler(Of, {}, Empty).fill(Profiled);
  std::vector<StringRef> Titles = Empty.titles();
  return {Titles.begin(), Titles.end()};
}

Expected<Table> tabulateResults(const ParameterSpace &Of,
                                ArrayRef<Record> Points, Tools &With) {
  Table Made = Of.Parameters;
  Filler(Of.Asked, Points, Made).fill(With.Profiles);
  size_t Measured = Made.Columns.size();
  if (Error Failure = launch::Pool::interruption()
                          ? Error::success()
                          : deriveLate(Of.Asked, Made, With))
    return Failure;
  // The derived columns go before the details.
  auto First = Made.Columns.begin() + Of.Parameters.Columns.size() + 1;
  auto Details = std::find_if(
      First, Made.Columns.begin() + Measured, [](const Column &Each) {
        return Each.Is == Role::Detail || Each.Name == "time_median";
      });
  std::rotate(Details, Made.Columns.begin() + Measured, Made.Columns.end());
  return Made;
}

void arrange(const Output &How, Table &Results, Tools &With) {
  for (const auto &[Titles, Where] : {std::tie(How.Columns, How.ColumnsWhere),
                                      std::tie(How.SortBy, How.SortByWhere)})
    for (const std::string &Each : Titles)
      if (!Results.find(Each) && Results.find("status"))
        With.Screen.say("warning: " + Where + ": no column is named '" + Each +
                        "'; the nearest is '" +
                        config::nearest(Each, Results.titles()) + "'");
  Results.sortBy(How.SortBy);
  if (!How.Columns.empty())
    for (Column &Each : Results.Columns)
      Each.Shown = Each.Is == Role::Parameter || Each.Name == "status" ||
                   is_contained(How.Columns, Each.Name);
}

} // namespace loopreport::sweep
