//===- Differences.cpp - The parts of a comparison ------------------------===//
//
//   Loop      Function     old                    new
//   dot.c:12  dot       1.83 s  918 ms, 1.99x faster
//
//   dot.c:12 in dot
//      Run    Time  Verdict       Speed-up       Self  Iters  Vector  Pack/use
//      old  1.83 s  reference                   61.0%  2.15G  no         0/12%
//      new  918 ms  1.99x faster  1.55 to 2.57  43.9%  2.15G  8 wide  100/100%
//      Changes   new: now vectorized, 8 wide
//
//===----------------------------------------------------------------------===//

#include "tools/views/text/Differences.h"

#include "tools/support/Strings.h"
#include "tools/views/text/Numbers.h"
#include "tools/views/text/Sections.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>
#include <map>

using namespace llvm;
using namespace loopreport::compare;
using namespace loopreport::report;

namespace loopreport::views::text {
namespace {

using enum Table::Kind;

/// How many runs stand beside the reference in one overview table.
constexpr size_t MostRunsAbreast = 3;
constexpr size_t LongestLabel = 18;

std::string ratio(double Value) {
  return Value >= 0.1 && Value < 10 ? formatv("{0:f2}", Value).str()
                                    : number(Value);
}

std::string interval(Figure Low, Figure High, StringRef Unit) {
  // A bound beyond this factor, either way, is left out as uninformative.
  constexpr double Farthest = 1000;
  Low = Low > 1 / Farthest ? Low : std::nullopt;
  High = High < Farthest ? High : std::nullopt;
  if (Low && High)
    return ratio(*Low) + Unit.str() + " to " + ratio(*High) + Unit.str();
  if (Low || High)
    return (Low ? "over " + ratio(*Low) : "under " + ratio(*High)) + Unit.str();
  return "";
}

Figure inverse(Figure Value) { return Value ? Figure(1 / *Value) : Value; }

/// "2.10x faster", "1.30x slower" or "same".
Table::Cell outcomeCell(const Speedup &Gain) {
  if (!Gain.showsChange())
    return {"Verdict", name(Gain.Verdict), Word};
  bool Faster = Gain.Verdict == Verdict::Faster;
  Figure Figure = Faster ? Gain.Ratio : inverse(Gain.Ratio);
  return {"Verdict",
          (Figure ? ratio(*Figure) + "x " : "") + name(Gain.Verdict).str(),
          Word, Faster ? Style::Good : Style::Warning};
}

/// A row of a table of runs: the columns that each has, and then Own.
void addGain(Table &To, const Comparison &Comparison, size_t Run,
             const Cell &Cell, StringRef IfUntimed,
             std::vector<Table::Cell> Own) {
  bool Judged = Run != Comparison.Reference && Cell.Gain;
  Own.insert(
      Own.begin(),
      {{"Run", Comparison.Runs[Run].Label, Path},
       {"Time", Cell.Seconds ? sampledTime(Cell.Seconds) : IfUntimed.str()},
       Judged ? outcomeCell(*Cell.Gain)
              : Table::Cell("Verdict", "reference", Word)
                    .onlyIf(Run == Comparison.Reference),
       {"Speed-up", Judged ? interval(Cell.Gain->Low, Cell.Gain->High, "") : "",
        Word},
       {"Effic.",
        Cell.EfficiencyPct ? wholePercentage(Cell.EfficiencyPct) : ""}});
  To.add(std::move(Own));
}

StringRef whyUntimed(const Cell &Cell, bool IsFunction) {
  if (Cell.Index)
    return "n/a";
  if (!IsFunction)
    return "absent";
  return Cell.InlinedInto.empty() ? "no samples" : "inlined";
}

std::string loopTitle(const Loop &Loop) {
  return placeOf(Loop) +
         (Loop.Where.Line ? " in " + shortFunctionName(Loop.Function) : "");
}

/// An item for each different text, after the runs that it is true of.
void addItems(std::vector<Item> &To, std::string Label,
              const Comparison &Comparison,
              function_ref<std::vector<std::string>(size_t Run)> TextsOf) {
  using Runs = std::vector<StringRef>;
  MapVector<std::string, Runs, std::map<std::string, unsigned>> ByText;
  for (auto [Run, Contender] : enumerate(Comparison.Runs))
    for (const std::string &Text : TextsOf(Run))
      ByText[Text].push_back(Contender.Label);
  MapVector<Runs, std::vector<StringRef>, std::map<Runs, unsigned>> ByRuns;
  for (const auto &[Text, Labels] : ByText)
    ByRuns[Labels].push_back(Text);
  for (const auto &[Labels, Texts] : ByRuns)
    To.emplace_back(
        std::exchange(Label, ""),
        (Labels.size() == Comparison.Runs.size() ? "all" : join(Labels, ", ")) +
            ": " + join(Texts, "; "));
}

std::string packingPhrase(const std::optional<Shape> &Code) {
  if (!Code || !Code->VectorRatioPct)
    return "";
  return number(std::round(*Code->VectorRatioPct)) + "/" +
         (Code->VectorLengthUsePct ? wholePercentage(Code->VectorLengthUsePct)
                                   : "");
}

Detail loopDetail(const Comparison &Comparison, const Row &Row, bool InFull) {
  const Loop &Named = *Comparison.loop(Row, Row.Namer);
  bool Parallel = any_of(Comparison.Runs, [](const Contender &Contender) {
    return Contender.Report->Ran.Threads > 1;
  });
  Detail Detail{.Title = loopTitle(Named)};
  for (auto [Run, Own] : enumerate(Row.Cells)) {
    std::vector<Table::Cell> Cells;
    if (const Loop *Loop = Comparison.loop(Row, Run))
      Cells = {
          metricCell("coverage_pct", *Loop).onlyIf(Loop->Timing.has_value()),
          metricCell("threads", *Loop).onlyIf(Loop->Timing && Parallel),
          metricCell("iterations", *Loop)
              .onlyIf(Loop->Work.Iterations.has_value()),
          rateCell(*Loop).onlyIf(Loop->GFlops || Loop->Estimated),
          vectorCell(*Loop),
          {"Pack/use", packingPhrase(Loop->Code)}};
    addGain(Detail.Figures, Comparison, Run, Own, whyUntimed(Own, false),
            Cells);
  }

  using Texts = std::vector<std::string>;
  auto Add = [&](const char *Label,
                 function_ref<Texts(const Loop &, size_t)> TextsOf) {
    addItems(Detail.Items, Label, Comparison, [&](size_t Run) {
      const Loop *Loop = Comparison.loop(Row, Run);
      return Loop ? TextsOf(*Loop, Run) : Texts();
    });
  };
  Add("Place", [&](const Loop &Loop, size_t) {
    bool Moved =
        Loop.Where.Line != Named.Where.Line || Loop.UserSite ||
        bareFunctionName(Loop.Function) != bareFunctionName(Named.Function);
    return Texts(Moved && loopTitle(Loop) != Detail.Title, loopTitle(Loop));
  });
  Add("Changes", [&](const Loop &, size_t Run) {
    Texts All;
    for (const Change &Change : Row.Cells[Run].Changes)
      All.push_back(Change.Message);
    return All;
  });
  Add("Counts", [&](const Loop &Loop, size_t) {
    if (Loop.Repeated.CountsVary)
      return Texts{"they differ between its repeats"};
    return Texts(InFull && Loop.Entries && Loop.Work.Iterations,
                 formatv("{0} entries, {1} iterations, {2} FLOPs, {3} bytes",
                         grouped(Loop.Entries), grouped(Loop.Work.Iterations),
                         grouped(Loop.Work.Flops), grouped(Loop.Work.Bytes)));
  });
  Add("Findings", [&](const Loop &Loop, size_t) {
    Texts All;
    for (const Finding &Found : Loop.Findings)
      if ((InFull || !Found.Minor) && !Row.Unchecked.contains(Found.Id))
        All.push_back(Found.Id);
    return All;
  });
  if (!Row.Unchecked.empty())
    Detail.Items.emplace_back("Unknown", "not every run could show " +
                                             join(Row.Unchecked, " or "));
  return Detail;
}

Detail functionDetail(const Comparison &Comparison, const Row &Row) {
  const Function &Named = *Comparison.function(Row, Row.Namer);
  Detail Detail{.Title =
                    Named.Name + ", " +
                    (Named.Where.Line ? Named.Where.label() : Named.Module)};
  for (auto [Run, Own] : enumerate(Row.Cells)) {
    std::vector<Table::Cell> Cells;
    if (const Function *Function = Comparison.function(Row, Run)) {
      Cells = {metricCell("coverage_pct", &Function->Timing)};
      if (Comparison.Runs[Run].Report->Ran.Threads > 1)
        for (StringRef Name : {"total_wall_s", "threads", "deviation_s",
                               "deviation_coverage_pct"})
          Cells.push_back(metricCell(Name, &Function->Timing));
    }
    addGain(Detail.Figures, Comparison, Run, Own, whyUntimed(Own, true), Cells);
  }
  addItems(Detail.Items, "Inlined", Comparison, [&](size_t Run) {
    const Cell &Own = Row.Cells[Run];
    return std::vector<std::string>(!Own.InlinedInto.empty(),
                                    (Own.Index ? "also into " : "into ") +
                                        join(Own.InlinedInto, ", "));
  });
  return Detail;
}

Table::Cell overviewCell(const Comparison &Comparison, size_t Run,
                         const Cell &Cell, bool IsFunction) {
  Table::Cell Result(
      elideStart(printable(Comparison.Runs[Run].Label), LongestLabel),
      Cell.Seconds ? sampledTime(Cell.Seconds)
                   : whyUntimed(Cell, IsFunction).str(),
      Run == Comparison.Reference ? Number : Word);
  if (!Cell.Seconds || Run == Comparison.Reference || !Cell.Gain)
    return Result;
  if (Cell.EfficiencyPct) {
    Result.Text += ", " + onlyIf(Cell.Gain->isInconclusive(), "~") +
                   ratio(*Cell.Gain->Ratio) + "x, " +
                   wholePercentage(Cell.EfficiencyPct);
  } else {
    Table::Cell Outcome = outcomeCell(*Cell.Gain);
    Result.Text += ", " + Outcome.Text;
    Result.As = Outcome.As;
  }
  return Result;
}

/// Overloads differ only in their full names, and static functions in their
/// files.
std::string functionTitle(const Comparison &Comparison,
                          const compare::Selection &Chosen, const Row &Titled) {
  const Function &Own = *Comparison.function(Titled, Titled.Namer);
  std::string Title = shortFunctionName(Own.Name);
  for (uint32_t Place : Chosen.Functions) {
    const Row &Row = Comparison.Functions[Place];
    StringRef Name = Comparison.function(Row, Row.Namer)->Name;
    if (&Row != &Titled && shortFunctionName(Name) == Title)
      return Name == Own.Name
                 ? Own.Name + " in " + pathEnd(Own.Where.File, 2).str()
                 : Own.Name;
  }
  return Title;
}

/// The interval of the speed-up or, for a slower run, of the slow-down.
std::string boundsPhrase(const Speedup &Gain) {
  return Gain.Verdict == Verdict::Slower
             ? interval(inverse(Gain.High), inverse(Gain.Low), "x")
             : interval(Gain.Low, Gain.High, "x");
}

std::string signedDuration(double Seconds) {
  return (Seconds < 0 ? "-" : "+") + duration(std::abs(Seconds));
}

} // namespace

std::string answerPhrase(const Comparison &Comparison, size_t Run) {
  const Contender &Own = Comparison.Runs[Run];
  const Speedup &Gain = *Own.Whole.Gain;
  std::string Times = duration(Comparison.reference().Whole.Seconds) + " to " +
                      duration(Own.Whole.Seconds);
  for (const Contender *Contender : {&Comparison.reference(), &Own})
    if (Contender->Report->Ran.Failure || !Contender->Report->Ran.Complete)
      Times += ", but " + Contender->Label +
               (Contender->Report->Ran.Failure ? " failed" : " is incomplete");
  std::string Bounds = boundsPhrase(Gain);
  if (Gain.showsChange())
    return formatv("{0} is {1} than {2} ({3}): {4}", Own.Label,
                   outcomeCell(Gain).Text, Comparison.reference().Label, Bounds,
                   Times);
  return formatv(Gain.isInconclusive()
                     ? "{0} against {1} is inconclusive{2}: {3}"
                     : "{0} is the same as {1}, within the noise{2}: {3}",
                 Own.Label, Comparison.reference().Label,
                 onlyIf(!Bounds.empty(), " (" + Bounds + ")"), Times);
}

std::string cpuTimePhrase(const Comparison &Comparison, size_t Run) {
  const Contender &Own = Comparison.Runs[Run];
  const Speedup &Gain = *Own.Cpu.Gain;
  std::string Bounds = boundsPhrase(Gain);
  std::string Text = formatv(
      "In CPU time it is {0}{1}: {2} to {3}",
      Gain.Verdict == Verdict::Same ? "the same" : outcomeCell(Gain).Text,
      onlyIf(!Bounds.empty(), " (" + Bounds + ")"),
      duration(Comparison.reference().Cpu.Seconds), duration(Own.Cpu.Seconds));
  // Threads that spin change the CPU time, even if they hold nothing up.
  constexpr double LeastWaitPct = 5;
  const std::optional<Share> &Before =
      Comparison.reference().Report->Totals.Wait;
  const std::optional<Share> &After = Own.Report->Totals.Wait;
  if (Before && After && std::max(Before->Pct, After->Pct) >= LeastWaitPct)
    Text += ", of which waiting " + duration(Before->Seconds) + " to " +
            duration(After->Seconds);
  return Text;
}

std::vector<Item> causeItems(const Comparison &Comparison, size_t Run) {
  const Contender &Own = Comparison.Runs[Run];
  std::vector<Item> All;
  for (const Cause &Cause : Own.Causes) {
    std::string Title =
        Cause.Source == Cause::Kind::Waiting ? "waiting" : "off the CPU";
    if (Cause.Row) {
      const Row &Row = Comparison.Loops[*Cause.Row];
      const Loop *Named = Comparison.loop(Row, Comparison.Reference);
      Title = loopTitle(Named ? *Named : *Comparison.loop(Row, Run));
    }
    All.emplace_back(signedDuration(Cause.To - Cause.From),
                     formatv("{0}, {1} to {2}: {3}", Title,
                             duration(Cause.From), duration(Cause.To),
                             Cause.Why));
  }
  if (!All.empty() || Own.Whole.Gain->showsChange())
    All.emplace_back(signedDuration(Own.Unexplained),
                     All.empty() ? "in no one loop" : "everything else");
  return All;
}

std::string methodPhrase(const Comparison &Comparison) {
  std::string Text =
      "A loop's time is its busiest thread's, with the loops and functions "
      "inside it. ";
  if (all_of(Comparison.Runs, [](const Contender &Contender) {
        return Contender.Report->Ran.repeats() >= LeastRepeats;
      }))
    return Text +
           formatv("Times are medians, and intervals are 95% or more, from "
                   "the spread of the repeats and {0}% for drift.",
                   number(Comparison.RepeatedNoisePct))
               .str();
  return Text +
         formatv("Intervals are 95% or more, from the samples and a noise "
                 "floor of {0}%; `loopreport run --repeat 5` measures the "
                 "noise instead.",
                 number(Comparison.NoisePct))
             .str();
}

Table runTable(const Comparison &Comparison) {
  Table Runs;
  bool Repeated = any_of(Comparison.Runs, [](const Contender &Contender) {
    return Contender.Report->Ran.Stability.has_value();
  });
  for (auto [Run, Contender] : enumerate(Comparison.Runs)) {
    const report::Run &Ran = Contender.Report->Ran;
    addGain(Runs, Comparison, Run, Contender.Whole, "",
            {{"Runs", onlyIf(Repeated, grouped(Ran.repeats()))},
             {"Threads", onlyIf(Comparison.Scales || Ran.Threads > 1,
                                grouped(Ran.Threads))},
             {"Build", Contender.Build, Name}});
  }
  return Runs;
}

std::vector<Table> overviewTables(const Comparison &Comparison,
                                  const compare::Selection &Chosen) {
  bool OfFunctions = Chosen.Shown == View::Functions;
  std::vector<size_t> Others;
  for (size_t Run = 0; Run < Comparison.Runs.size(); ++Run)
    if (Run != Comparison.Reference)
      Others.push_back(Run);
  // The rows were chosen by their self time, but show the time of all in them.
  ArrayRef<Row> AllRows = OfFunctions ? Comparison.Functions : Comparison.Loops;
  std::vector<uint32_t> Places = OfFunctions ? Chosen.Functions : Chosen.Loops;
  std::ranges::sort(Places, {}, [&](uint32_t Place) {
    return std::pair(
        -AllRows[Place].Cells[Comparison.Reference].Seconds.value_or(0), Place);
  });
  std::vector<Table> All;
  for (size_t First = 0; All.empty() || First < Others.size();
       First += MostRunsAbreast) {
    std::vector<size_t> Shown = {Comparison.Reference};
    append_range(
        Shown, ArrayRef(Others).drop_front(First).take_front(MostRunsAbreast));
    Table &Rows = All.emplace_back();
    for (uint32_t Place : Places) {
      const Row &Row = AllRows[Place];
      const Loop *Named =
          OfFunctions ? nullptr : Comparison.loop(Row, Row.Namer);
      std::vector<Table::Cell> Cells = {
          {"Loop", Named ? placeOf(*Named) : "", Path},
          Named ? functionCell(*Named).onlyIf(Shown.size() <= MostRunsAbreast)
                : Table::Cell("Function",
                              functionTitle(Comparison, Chosen, Row), Name)};
      for (size_t Run : Shown)
        Cells.push_back(
            overviewCell(Comparison, Run, Row.Cells[Run], OfFunctions));
      Rows.add(std::move(Cells));
    }
  }

  Table &Last = All.back();
  size_t More = OfFunctions ? Chosen.MoreFunctions : Chosen.MoreLoops;
  if (Comparison.Scales && !Last.body().empty())
    Last.note(
        "Each cell has the time, the speed-up (~ if inconclusive) and the "
        "efficiency.");
  if (More)
    Last.note("... and " +
              (OfFunctions ? counted(More, "more function", "more functions")
                           : counted(More, "more loop", "more loops")) +
              onlyIf(!OfFunctions && Chosen.MoreThatChanged,
                     " (" + grouped(Chosen.MoreThatChanged) +
                         " with other counts or code)") +
              "; --top N lists more.");
  else if (Last.body().empty())
    Last.note((OfFunctions ? Comparison.Functions : Comparison.Loops).empty()
                  ? "None is known."
                  : "Nothing passes the filters.");
  return All;
}

std::vector<Detail> detailsOf(const Comparison &Comparison,
                              const compare::Selection &Chosen) {
  std::vector<Detail> All;
  if (Chosen.Shown == View::Functions)
    for (uint32_t Place :
         ArrayRef(Chosen.Functions).take_front(Chosen.Described))
      All.push_back(functionDetail(Comparison, Comparison.Functions[Place]));
  else
    for (uint32_t Place : ArrayRef(Chosen.Loops).take_front(Chosen.Described))
      All.push_back(
          loopDetail(Comparison, Comparison.Loops[Place], Chosen.InFull));
  return All;
}

} // namespace loopreport::views::text
