//===- Csv.cpp - The report for spreadsheets ------------------------------===//
//
// One table, of the view that was asked for, with JSON's names as its header
// and an empty cell for what is unknown:
//
//   id,parent,file,line,column,function,...
//
// A comparison has a line for each run of each of its rows.
//
//===----------------------------------------------------------------------===//

#include "tools/support/Strings.h"
#include "tools/views/Metrics.h"
#include "tools/views/Views.h"
#include "tools/views/json/Objects.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views {
namespace {

std::string cell(std::monostate) { return ""; }
std::string cell(bool Held) { return Held ? "true" : "false"; }
std::string cell(uint64_t Held) { return utostr(Held); }
std::string cell(double Held) { return exactDigits(Held); }

std::string quoted(const std::string &Text) {
  if (Text.find_first_of(",;\"") == std::string::npos)
    return Text;
  return '"' + join(split(Text, '"'), "\"\"") + '"';
}

std::string cell(StringRef Held) {
  std::string Text = printable(Held);
  // A spreadsheet would run such a cell as a formula.
  if (StringRef(Text).ltrim(' ').find_first_of("=+-@") == 0)
    Text.insert(0, "'");
  return quoted(Text);
}

/// A space keeps compiler options text too, and leaves them fit for a shell.
/// They could call no function even without it.
std::string cell(const sweep::Cell &Held) {
  StringRef Text = Held.Text;
  if (Held.Holds == sweep::Cell::Kind::Number)
    return Held.Text;
  bool AreOptions =
      Text.starts_with("-") && all_of(Text, [](char Char) {
        return isAlnum(Char) || StringRef("-+_=.,:/ ").contains(Char);
      });
  return AreOptions ? quoted(" " + Held.Text) : cell(Text);
}

/// A line of the table: its names, or its values.
class Line {
public:
  Line(raw_ostream &Out, bool IsHeader) : Out(Out), IsHeader(IsHeader) {}
  ~Line() { Out << '\n'; }

  /// The cells that follow stay empty.
  void blank(bool Blank = true) { IsBlank = Blank; }

  void add(const Fields &All, StringRef Prefix = "") {
    for (const Field &Field : All) {
      Out << Comma;
      if (IsHeader)
        Out << cell(StringRef((Prefix + Field.Name).str()));
      else if (!IsBlank)
        Out << std::visit([](auto Held) { return cell(Held); }, Field.Held);
    }
  }

private:
  raw_ostream &Out;
  bool IsHeader;
  bool IsBlank = false;
  ListSeparator Comma{","};
};

/// Those that every run has.
void addLoop(Line &To, const Loop &Loop, const Report &Report) {
  To.add(fieldsOf(Loop, Report));
  To.add(strideFields(Loop.Code), "strides_");
  auto Messages = map_range(Loop.Remarks, [](const Remark &Remark) {
    return StringRef(Remark.Message);
  });
  To.add({{"remarks", join(Messages, " | ")}});
  auto Ids = map_range(Loop.Findings, [](const Finding &Finding) {
    return StringRef(Finding.Id);
  });
  To.add({{"findings", join(Ids, " | ")}});
  To.add(cycleFields(Loop));
  To.add(speedupFields(Loop.Code), "speedups_");
  To.add(mixFields(Loop.Code), "mix_");
  To.add(metricFields(Loop, {MetricGroup::Balance, MetricGroup::Inclusive}));
  To.add(fieldsOf(Loop.Repeated.Stability), "stability_");
}

void addRow(Line &&To, const Loop &Loop, const Report &Report) {
  addLoop(To, Loop, Report);
  if (!Report.Ran.Events.empty()) {
    To.add(eventFields(Loop.Events, Report.Ran), "counters_");
    To.add(ratioFields(Loop.Events, Report.Ran), "counter_ratios_");
    To.add(
        {{"counters_mixed", Loop.EventsMixed ? Field::Value(*Loop.EventsMixed)
                                             : Field::Value()}});
  }
  To.add(fieldsOf(Loop.Roofline), "roofline_");
  To.add(fieldsOf(Loop.Replayed.get()), "differential_");
  To.add(metricFields(Loop, {MetricGroup::Appended}));
}

void addFunction(Line &To, const Function &Function, const Report &Report) {
  To.add(fieldsOf(Function, Report));
  To.add({{"called_as", join(Function.CalledAs, " | ")}});
  using enum MetricGroup;
  To.add(metricFields({Function, Report},
                      {FunctionInclusive, Inclusive, Balance}));
}

void addRow(Line &&To, const Function &Function, const Report &Report) {
  addFunction(To, Function, Report);
}

void addRow(Line &&To, const TreeNode &TreeNode, const Report &Report) {
  To.add(fieldsOf(TreeNode,
                  Report.Loops.empty() ? Loop() : Report.Loops[TreeNode.Loop]));
}

template <typename T>
void printTable(raw_ostream &Out, const std::vector<T> &All,
                ArrayRef<uint32_t> Chosen, const Report &Report) {
  addRow(Line(Out, /*IsHeader=*/true), T(), Report);
  for (uint32_t Index : Chosen)
    addRow(Line(Out, /*IsHeader=*/false), All[Index], Report);
}

void printWorkers(raw_ostream &Out, const Report &Report,
                  const Selection &Chosen) {
  bool OfRanks = Chosen.Shown == View::Ranks;
  auto AddRow = [&](Line &&To, const Worker &Worker) {
    To.add(fieldsOf(Worker, OfRanks, Report));
    To.add(categoryFields(Worker), "categories_s_");
    auto Cpus =
        map_range(Worker.Cpus, [](uint32_t Cpu) { return utostr(Cpu); });
    To.add({{"cpus", join(Cpus, " | ")}});
    To.add(eventFields(Worker.Events, Report.Ran), "counters_");
    To.add(ratioFields(Worker.Events, Report.Ran), "counter_ratios_");
  };
  AddRow(Line(Out, /*IsHeader=*/true), Worker());
  for (uint32_t Index : Chosen.Workers)
    AddRow(Line(Out, /*IsHeader=*/false),
           (OfRanks ? Report.Ranks : Report.Threads)[Index]);
}

/// One run's cell of a comparison's row.
void addCell(Line &&To, const compare::Comparison &Comparison,
             const compare::Row &Row, uint64_t Place, size_t Run,
             bool IsFunction, StringRef Kind) {
  const compare::Cell &Own = Row.Cells[Run];
  auto Messages = map_range(Own.Changes, [](const compare::Change &Change) {
    return StringRef(Change.Message);
  });
  To.add({{"row", Place + 1},
          {"run", Comparison.Runs[Run].Label},
          {"present", Own.Index.has_value()}});
  To.add(fieldsOf(Own));
  To.add({{IsFunction ? "inlined_into" : "changes",
           IsFunction ? join(Own.InlinedInto, " | ") : join(Messages, " | ")}});
  if (!Own.Index)
    To.blank();
  const Report &Whole = *Comparison.Runs[Run].Report;
  if (IsFunction)
    addFunction(To, Own.Index ? *Comparison.function(Row, Run) : Function(),
                Whole);
  else
    addLoop(To, Own.Index ? *Comparison.loop(Row, Run) : Loop(), Whole);
  // The row of a wait is present in no run.
  if (!Row.Cells[Row.Namer].Index)
    To.blank(false);
  To.add({{"kind", Kind}});
  To.add(fieldsOf(Comparison.Runs[Run].Cpu), "run_cpu_");
  if (!IsFunction)
    To.add(metricFields(Own.Index ? *Comparison.loop(Row, Run) : Loop(),
                        {MetricGroup::Appended}));
}

} // namespace

void printComparisonCsv(raw_ostream &Out, const compare::Comparison &Comparison,
                        const compare::Selection &Chosen) {
  bool OfFunctions = Chosen.Shown == View::Functions;
  addCell(Line(Out, /*IsHeader=*/true), Comparison, {{compare::Cell()}}, 0, 0,
          OfFunctions, "");
  uint64_t Place = 0;
  auto AddRow = [&](const compare::Row &Row, StringRef Kind) {
    for (size_t Run = 0; Run < Comparison.Runs.size(); ++Run)
      addCell(Line(Out, /*IsHeader=*/false), Comparison, Row, Place, Run,
              OfFunctions, Kind);
    ++Place;
  };
  for (uint32_t Index : OfFunctions ? Chosen.Functions : Chosen.Loops)
    AddRow((OfFunctions ? Comparison.Functions : Comparison.Loops)[Index],
           OfFunctions ? "function" : "loop");
  using compare::Cause;
  using compare::Contender;
  for (auto [Source, Seconds] :
       {std::pair(Cause::Kind::Waiting, &Contender::Waiting),
        std::pair(Cause::Kind::OffCpu, &Contender::OffCpu)}) {
    compare::Row Idle;
    bool IsCause = false;
    for (const Contender &Run : Comparison.Runs) {
      Idle.Cells.emplace_back().Seconds = Run.*Seconds;
      IsCause |= std::ranges::count(Run.Causes, Source, &Cause::Source) > 0;
    }
    if (IsCause && !Chosen.InFull)
      AddRow(Idle, name(Source));
  }
}

void printCsv(raw_ostream &Out, const Report &Report, const Selection &Chosen) {
  switch (Chosen.Shown) {
  case View::Loops:
  case View::Roofline:
    return printTable(Out, Report.Loops, Chosen.Loops, Report);
  case View::Tree:
    return printTable(Out, Report.Tree, Chosen.Tree, Report);
  case View::Functions:
    return printTable(Out, Report.Functions, Chosen.Functions, Report);
  case View::Threads:
  case View::Ranks:
    return printWorkers(Out, Report, Chosen);
  }
}

void printSweepCsv(raw_ostream &Out, const sweep::Table &Table,
                   const sweep::Summary & /*About*/) {
  auto Shown = make_filter_range(
      Table.Columns, [](const sweep::Column &Column) { return Column.Shown; });
  interleave(
      Shown, Out,
      [&](const sweep::Column &Column) { Out << cell(StringRef(Column.Name)); },
      ",");
  for (size_t Point = 0; Point < Table.Points; ++Point)
    interleave(
        Shown, Out << '\n',
        [&](const sweep::Column &Column) { Out << cell(Column.Values[Point]); },
        ",");
  Out << '\n';
}

void printBenchCsv(raw_ostream &Out, const bench::Assessment &Assessment) {
  auto Print = [&](const bench::Row &Row, bool IsHeader) {
    Line Next(Out, IsHeader);
    const bench::Result &Own = Row.Own;
    Next.add({{"name", Own.Name},
              {"group", Own.Group},
              {"unit", Own.Unit},
              {"better", name(Own.Better)}});
    Next.add(fieldsOf(Row));
    Next.add({{"samples", join(map_range(Own.Samples, exactDigits), " ")},
              {"error", Own.Problem}});
    for (auto [Judged, Against] : zip(Row.By, Assessment.Baselines)) {
      Next.add(fieldsOf(Judged), Against.Name + "_");
      Next.add({{"causes", join(Judged.Causes, " | ")}}, Against.Name + "_");
    }
    for (auto [Judged, Against] : zip(Row.By, Assessment.Baselines))
      Next.add({{"inconclusive", Judged.isInconclusive()}}, Against.Name + "_");
  };
  Print(Assessment.Rows.front(), /*IsHeader=*/true);
  for (const bench::Row &Row : Assessment.Rows)
    Print(Row, /*IsHeader=*/false);
}

void printTuneCsv(raw_ostream &Out, const tune::TuneResult &TuneResult) {
  auto Print = [&](const tune::Trial &Trial, bool IsHeader) {
    withTrialFields(Trial, TuneResult,
                    [&](const Fields &All) { Line(Out, IsHeader).add(All); });
  };
  Print({}, /*IsHeader=*/true);
  for (const tune::Trial &Trial : TuneResult.Trials)
    Print(Trial, /*IsHeader=*/false);
}

} // namespace loopreport::views
