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
      Text.starts_with("-") && all_of(Text, [](char Each) {
        return isAlnum(Each) || StringRef("-+_=.,:/ ").contains(Each);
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
    for (const Field &Each : All) {
      Out << Comma;
      if (IsHeader)
        Out << cell(StringRef((Prefix + Each.Name).str()));
      else if (!IsBlank)
        Out << std::visit([](auto Held) { return cell(Held); }, Each.Held);
    }
  }

private:
  raw_ostream &Out;
  bool IsHeader;
  bool IsBlank = false;
  ListSeparator Comma{","};
};

/// Those that every run has.
void addLoop(Line &To, const Loop &Of, const Report &In) {
  To.add(fieldsOf(Of, In));
  To.add(strideFields(Of.Code), "strides_");
  auto Messages = map_range(
      Of.Remarks, [](const Remark &Each) { return StringRef(Each.Message); });
  To.add({{"remarks", join(Messages, " | ")}});
  auto Ids = map_range(Of.Findings,
                       [](const Finding &Each) { return StringRef(Each.Id); });
  To.add({{"findings", join(Ids, " | ")}});
  To.add(cycleFields(Of));
  To.add(speedupFields(Of.Code), "speedups_");
  To.add(mixFields(Of.Code), "mix_");
  To.add(metricFields(Of, {MetricGroup::Balance, MetricGroup::Inclusive}));
  To.add(fieldsOf(Of.Repeated.Stability), "stability_");
}

void addRow(Line &&To, const Loop &Of, const Report &In) {
  addLoop(To, Of, In);
  if (!In.Ran.Events.empty()) {
    To.add(eventFields(Of.Events, In.Ran), "counters_");
    To.add(ratioFields(Of.Events, In.Ran), "counter_ratios_");
    To.add({{"counters_mixed",
             Of.EventsMixed ? Field::Value(*Of.EventsMixed) : Field::Value()}});
  }
  To.add(fieldsOf(Of.Roofline), "roofline_");
  To.add(fieldsOf(Of.Replayed.get()), "differential_");
  To.add(metricFields(Of, {MetricGroup::Appended}));
}

void addFunction(Line &To, const Function &Of, const Report &In) {
  To.add(fieldsOf(Of, In));
  To.add({{"called_as", join(Of.CalledAs, " | ")}});
  using enum MetricGroup;
  To.add(metricFields({Of, In}, {FunctionInclusive, Inclusive, Balance}));
}

void addRow(Line &&To, const Function &Of, const Report &In) {
  addFunction(To, Of, In);
}

void addRow(Line &&To, const TreeNode &Of, const Report &In) {
  To.add(fieldsOf(Of, In.Loops.empty() ? Loop() : In.Loops[Of.Loop]));
}

template <typename T>
void printTable(raw_ostream &Out, const std::vector<T> &All,
                ArrayRef<uint32_t> Chosen, const Report &In) {
  addRow(Line(Out, /*IsHeader=*/true), T(), In);
  for (uint32_t Index : Chosen)
    addRow(Line(Out, /*IsHeader=*/false), All[Index], In);
}

void printWorkers(raw_ostream &Out, const Report &In, const Selection &Chosen) {
  bool OfRanks = Chosen.Shown == View::Ranks;
  auto AddRow = [&](Line &&To, const Worker &Of) {
    To.add(fieldsOf(Of, OfRanks, In));
    To.add(categoryFields(Of), "categories_s_");
    auto Cpus = map_range(Of.Cpus, [](uint32_t Cpu) { return utostr(Cpu); });
    To.add({{"cpus", join(Cpus, " | ")}});
    To.add(eventFields(Of.Events, In.Ran), "counters_");
    To.add(ratioFields(Of.Events, In.Ran), "counter_ratios_");
  };
  AddRow(Line(Out, /*IsHeader=*/true), Worker());
  for (uint32_t Index : Chosen.Workers)
    AddRow(Line(Out, /*IsHeader=*/false),
           (OfRanks ? In.Ranks : In.Threads)[Index]);
}

/// One run's cell of a comparison's row.
void addCell(Line &&To, const compare::Comparison &In, const compare::Row &Of,
             uint64_t Place, size_t Run, bool IsFunction, StringRef Kind) {
  const compare::Cell &Own = Of.Cells[Run];
  auto Messages = map_range(Own.Changes, [](const compare::Change &Each) {
    return StringRef(Each.Message);
  });
  To.add({{"row", Place + 1},
          {"run", In.Runs[Run].Label},
          {"present", Own.Index.has_value()}});
  To.add(fieldsOf(Own));
  To.add({{IsFunction ? "inlined_into" : "changes",
           IsFunction ? join(Own.InlinedInto, " | ") : join(Messages, " | ")}});
  if (!Own.Index)
    To.blank();
  const Report &Whole = *In.Runs[Run].Of;
  if (IsFunction)
    addFunction(To, Own.Index ? *In.function(Of, Run) : Function(), Whole);
  else
    addLoop(To, Own.Index ? *In.loop(Of, Run) : Loop(), Whole);
  // The row of a wait is present in no run.
  if (!Of.Cells[Of.Namer].Index)
    To.blank(false);
  To.add({{"kind", Kind}});
  To.add(fieldsOf(In.Runs[Run].Cpu), "run_cpu_");
  if (!IsFunction)
    To.add(metricFields(Own.Index ? *In.loop(Of, Run) : Loop(),
                        {MetricGroup::Appended}));
}

} // namespace

void printComparisonCsv(raw_ostream &Out, const compare::Comparison &Of,
                        const compare::Selection &Chosen) {
  bool OfFunctions = Chosen.Shown == View::Functions;
  addCell(Line(Out, /*IsHeader=*/true), Of, {{compare::Cell()}}, 0, 0,
          OfFunctions, "");
  uint64_t Place = 0;
  auto AddRow = [&](const compare::Row &Row, StringRef Kind) {
    for (size_t Run = 0; Run < Of.Runs.size(); ++Run)
      addCell(Line(Out, /*IsHeader=*/false), Of, Row, Place, Run, OfFunctions,
              Kind);
    ++Place;
  };
  for (uint32_t Index : OfFunctions ? Chosen.Functions : Chosen.Loops)
    AddRow((OfFunctions ? Of.Functions : Of.Loops)[Index],
           OfFunctions ? "function" : "loop");
  using compare::Cause;
  using compare::Contender;
  for (auto [Source, Seconds] :
       {std::pair(Cause::Kind::Waiting, &Contender::Waiting),
        std::pair(Cause::Kind::OffCpu, &Contender::OffCpu)}) {
    compare::Row Idle;
    bool IsCause = false;
    for (const Contender &Run : Of.Runs) {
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

void printSweepCsv(raw_ostream &Out, const sweep::Table &Of,
                   const sweep::Summary & /*About*/) {
  auto Shown = make_filter_range(
      Of.Columns, [](const sweep::Column &Each) { return Each.Shown; });
  interleave(
      Shown, Out,
      [&](const sweep::Column &Each) { Out << cell(StringRef(Each.Name)); },
      ",");
  for (size_t Point = 0; Point < Of.Points; ++Point)
    interleave(
        Shown, Out << '\n',
        [&](const sweep::Column &Each) { Out << cell(Each.Values[Point]); },
        ",");
  Out << '\n';
}

void printBenchCsv(raw_ostream &Out, const bench::Assessment &Of) {
  auto Print = [&](const bench::Row &Each, bool IsHeader) {
    Line Next(Out, IsHeader);
    const bench::Result &Own = Each.Own;
    Next.add({{"name", Own.Name},
              {"group", Own.Group},
              {"unit", Own.Unit},
              {"better", name(Own.Better)}});
    Next.add(fieldsOf(Each));
    Next.add({{"samples", join(map_range(Own.Samples, exactDigits), " ")},
              {"error", Own.Problem}});
    for (auto [Judged, Against] : zip(Each.By, Of.Baselines)) {
      Next.add(fieldsOf(Judged), Against.Name + "_");
      Next.add({{"causes", join(Judged.Causes, " | ")}}, Against.Name + "_");
    }
    for (auto [Judged, Against] : zip(Each.By, Of.Baselines))
      Next.add({{"inconclusive", Judged.isInconclusive()}}, Against.Name + "_");
  };
  Print(Of.Rows.front(), /*IsHeader=*/true);
  for (const bench::Row &Each : Of.Rows)
    Print(Each, /*IsHeader=*/false);
}

void printTuneCsv(raw_ostream &Out, const tune::TuneResult &Of) {
  auto Print = [&](const tune::Trial &Each, bool IsHeader) {
    withTrialFields(Each, Of,
                    [&](const Fields &All) { Line(Out, IsHeader).add(All); });
  };
  Print({}, /*IsHeader=*/true);
  for (const tune::Trial &Each : Of.Trials)
    Print(Each, /*IsHeader=*/false);
}

} // namespace loopreport::views
