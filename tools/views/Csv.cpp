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

using enum MetricGroup;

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

/// Compiler options get a leading space in place of the quote: a spreadsheet
/// takes them as text, and they can still be pasted into a shell.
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

/// One cell for several things: what TextOf gives for each of All.
template <typename Range, typename Getter>
std::string listed(const Range &All, Getter TextOf) {
  return join(map_range(All,
                        [&](const auto &Element) -> std::string {
                          return std::invoke(TextOf, Element);
                        }),
              " | ");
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
        Out << cell((Prefix + Field.Name).str());
      else if (!IsBlank)
        Out << std::visit([](const auto &Held) { return cell(Held); },
                          Field.Held);
    }
  }

private:
  raw_ostream &Out;
  bool IsHeader;
  bool IsBlank = false;
  ListSeparator Comma{","};
};

/// The columns of a loop that a report and a comparison share.
void addLoop(Line &To, const Loop &Loop, const Report &Report) {
  To.add(fieldsOf(Loop, Report));
  To.add(strideFields(Loop.Code), "strides_");
  To.add({{"remarks", listed(Loop.Remarks, &Remark::Message)},
          {"findings", listed(Loop.Findings, &Finding::Id)}});
  To.add(cycleFields(Loop));
  To.add(speedupFields(Loop.Code), "speedups_");
  To.add(mixFields(Loop.Code), "mix_");
  To.add(metricFields(Loop, {Balance, Inclusive}));
  To.add(metricFields(Loop.Repeated.Stability, {Repeats}), "stability_");
}

void addWholeLoop(Line &To, const Loop &Loop, const Report &Report) {
  addLoop(To, Loop, Report);
  if (!Report.Ran.Events.empty()) {
    To.add(eventFields(Loop.Events, Report.Ran), "counters_");
    To.add(ratioFields(Loop.Events, Report.Ran), "counter_ratios_");
    To.add({{"counters_mixed", Loop.EventsMixed}});
  }
  To.add(metricFields(Loop.Roofline, {Roofline}), "roofline_");
  To.add(fieldsOf(Loop.Replayed.get()), "differential_");
  To.add(metricFields(Loop, {Appended}));
}

void addFunction(Line &To, const Function &Function, const Report &Report) {
  To.add(fieldsOf(Function, Report));
  To.add({{"called_as", join(Function.CalledAs, " | ")}});
  To.add(metricFields({Function, Report},
                      {FunctionInclusive, Inclusive, Balance}));
}

void addNode(Line &To, const TreeNode &TreeNode, const Report &Report) {
  To.add(fieldsOf(TreeNode,
                  Report.Loops.empty() ? Loop() : Report.Loops[TreeNode.Loop]));
}

template <bool IsRank>
void addWorker(Line &To, const Worker &Worker, const Report &Report) {
  To.add(fieldsOf(Worker, IsRank, Report));
  To.add(categoryFields(Worker), "categories_s_");
  To.add({{"cpus",
           listed(Worker.Cpus, [](uint32_t Cpu) { return utostr(Cpu); })}});
  To.add(eventFields(Worker.Events, Report.Ran), "counters_");
  To.add(ratioFields(Worker.Events, Report.Ran), "counter_ratios_");
}

void printCallers(raw_ostream &Out, const Report &Report,
                  const Selection &Chosen) {
  auto Print = [&](StringRef Id, StringRef Function, const Caller &Call,
                   bool IsHeader) {
    Line Next(Out, IsHeader);
    Next.add({{"id", unlessEmpty(Id)}, {"function", Function}});
    Next.add(fieldsOf(Call), "caller_");
  };
  Print("", "", {}, /*IsHeader=*/true);
  for (uint32_t Index : Chosen.Loops)
    for (const Loop &Called = Report.Loops[Index];
         const Caller &Call : Called.Callers)
      Print(Called.Id, Called.Function, Call, /*IsHeader=*/false);
  for (uint32_t Index : Chosen.Functions)
    for (const Caller &Call : Report.Functions[Index].Callers)
      Print("", Report.Functions[Index].Name, Call, /*IsHeader=*/false);
}

/// One run's cell of a comparison's row.
void addCell(Line &&To, const compare::Comparison &Comparison,
             const compare::Row &Row, uint64_t Place, size_t Run,
             bool IsFunction, StringRef Kind) {
  const compare::Cell &Own = Row.Cells[Run];
  To.add({{"row", Place + 1},
          {"run", Comparison.Runs[Run].Label},
          {"present", Own.Index.has_value()}});
  To.add(fieldsOf(Own));
  To.add({{IsFunction ? "inlined_into" : "changes",
           IsFunction ? join(Own.InlinedInto, " | ")
                      : listed(Own.Changes, &compare::Change::Message)}});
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
                        {Appended}));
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
  auto Print = [&]<typename T>(const std::vector<T> &All,
                               ArrayRef<uint32_t> Indices, auto AddRow) {
    auto PrintLine = [&](const T &Row, bool IsHeader) {
      Line Next(Out, IsHeader);
      AddRow(Next, Row, Report);
    };
    PrintLine(T(), /*IsHeader=*/true);
    for (uint32_t Index : Indices)
      PrintLine(All[Index], /*IsHeader=*/false);
  };
  switch (Chosen.Shown) {
  case View::Loops:
  case View::Roofline:
    return Print(Report.Loops, Chosen.Loops, addWholeLoop);
  case View::Tree:
    return Print(Report.Tree, Chosen.Tree, addNode);
  case View::Functions:
    return Print(Report.Functions, Chosen.Functions, addFunction);
  case View::Callers:
    return printCallers(Out, Report, Chosen);
  case View::Threads:
    return Print(Report.Threads, Chosen.Workers, addWorker</*IsRank=*/false>);
  case View::Ranks:
    return Print(Report.Ranks, Chosen.Workers, addWorker</*IsRank=*/true>);
  }
}

void printSweepCsv(raw_ostream &Out, const sweep::Table &Table,
                   const sweep::Summary & /*About*/) {
  auto Shown = make_filter_range(
      Table.Columns, [](const sweep::Column &Column) { return Column.Shown; });
  interleave(
      Shown, Out,
      [&](const sweep::Column &Column) { Out << cell(Column.Name); }, ",");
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
  Line(Out, /*IsHeader=*/true).add(fieldsOf(tune::Trial(), TuneResult));
  for (const tune::Trial &Trial : TuneResult.Trials)
    Line(Out, /*IsHeader=*/false).add(fieldsOf(Trial, TuneResult));
}

} // namespace loopreport::views
