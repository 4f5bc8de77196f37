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

/// Beside the reference, in one overview.
constexpr size_t MostRunsAbreast = 3;
constexpr size_t LongestLabel = 18;

std::string ratio(double Value) {
  return Value >= 0.1 && Value < 10 ? formatv("{0:f2}", Value).str()
                                    : number(Value);
}

std::string interval(Figure Low, Figure High, StringRef Unit) {
  // Such an end says nothing.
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
    return name(Gain.Verdict);
  bool Faster = Gain.Verdict == Verdict::Faster;
  Figure By = Faster ? Gain.Ratio : inverse(Gain.Ratio);
  return {(By ? ratio(*By) + "x " : "") + name(Gain.Verdict).str(),
          Faster ? Style::Good : Style::Warning};
}

/// Each table of runs starts with these, and then has its own.
Table gainTable(std::vector<Table::Column> Own, size_t Indent) {
  Own.insert(Own.begin(), {{"Run", Path},
                           {"Time"},
                           {"Verdict", Word},
                           {"Speed-up", Word},
                           {"Effic."}});
  return Table(Own, Indent);
}

std::string known(Figure Pct) {
  return Pct ? formatv("{0:f0}%", *Pct).str() : "";
}

void addGain(Table &To, const Comparison &In, size_t Run, const Cell &Of,
             StringRef IfUntimed, std::vector<Table::Cell> Own) {
  bool Judged = Run != In.Reference && Of.Gain;
  Own.insert(Own.begin(),
             {In.Runs[Run].Label,
              Of.Seconds ? sampledTime(Of.Seconds) : IfUntimed.str(),
              Judged ? outcomeCell(*Of.Gain)
                     : onlyIf(Run == In.Reference, "reference"),
              Judged ? interval(Of.Gain->Low, Of.Gain->High, "") : "",
              known(Of.EfficiencyPct)});
  Own.resize(To.header().size(), StringRef());
  To.add(std::move(Own));
}

StringRef whyUntimed(const Cell &Of, bool IsFunction) {
  if (Of.Index)
    return "n/a";
  if (!IsFunction)
    return "absent";
  return Of.InlinedInto.empty() ? "no samples" : "inlined";
}

std::string loopTitle(const Loop &Of) {
  return placeOf(Of) +
         (Of.Where.Line ? " in " + shortFunctionName(Of.Function) : "");
}

/// An item for each different text, after the runs that it is true of.
void addItems(std::vector<Item> &To, std::string Label, const Comparison &In,
              function_ref<std::vector<std::string>(size_t Run)> TextsOf) {
  using Runs = std::vector<StringRef>;
  MapVector<std::string, Runs, std::map<std::string, unsigned>> ByText;
  for (auto [Run, Each] : enumerate(In.Runs))
    for (const std::string &Text : TextsOf(Run))
      ByText[Text].push_back(Each.Label);
  MapVector<Runs, std::vector<StringRef>, std::map<Runs, unsigned>> ByRuns;
  for (const auto &[Text, Labels] : ByText)
    ByRuns[Labels].push_back(Text);
  for (const auto &[Labels, Texts] : ByRuns)
    To.emplace_back(
        std::exchange(Label, ""),
        (Labels.size() == In.Runs.size() ? "all" : join(Labels, ", ")) + ": " +
            join(Texts, "; "));
}

Detail loopDetail(const Comparison &In, const Row &Of, bool InFull) {
  const Loop &Named = *In.loop(Of, Of.Namer);
  bool Parallel = any_of(
      In.Runs, [](const Contender &Each) { return Each.Of->Ran.Threads > 1; });
  Detail Made{loopTitle(Named),
              gainTable({{"Self"},
                         {"Thr"},
                         {"Iters"},
                         {"GFLOP/s"},
                         {"Vector", Word},
                         {"Pack/use"}},
                        2),
              {}};
  for (auto [Run, Own] : enumerate(Of.Cells)) {
    std::vector<Table::Cell> Cells;
    if (const Loop *Each = In.loop(Of, Run))
      Cells = {Each->Timing ? percentage(Each->Timing->CoveragePct) : "",
               Each->Timing ? onlyIf(Parallel, utostr(Each->Timing->Threads))
                            : "",
               onlyIf(Each->Work.Iterations.has_value(),
                      scaled(Each->Work.Iterations)),
               onlyIf(Each->GFlops.has_value(), rateCell(*Each)),
               vectorCell(*Each),
               Each->Code && Each->Code->VectorRatioPct
                   ? number(std::round(*Each->Code->VectorRatioPct)) + "/" +
                         known(Each->Code->VectorLengthUsePct)
                   : ""};
    addGain(Made.Figures, In, Run, Own, whyUntimed(Own, false), Cells);
  }

  using Texts = std::vector<std::string>;
  auto Add = [&](const char *Label,
                 function_ref<Texts(const Loop &, size_t)> TextsOf) {
    addItems(Made.Items, Label, In, [&](size_t Run) {
      const Loop *Each = In.loop(Of, Run);
      return Each ? TextsOf(*Each, Run) : Texts();
    });
  };
  Add("Place", [&](const Loop &Each, size_t) {
    bool Moved =
        Each.Where.Line != Named.Where.Line || Each.UserSite ||
        bareFunctionName(Each.Function) != bareFunctionName(Named.Function);
    return Texts(Moved && loopTitle(Each) != Made.Title, loopTitle(Each));
  });
  Add("Changes", [&](const Loop &, size_t Run) {
    Texts All;
    for (const Change &Each : Of.Cells[Run].Changes)
      All.push_back(Each.Message);
    return All;
  });
  Add("Counts", [&](const Loop &Each, size_t) {
    if (Each.Repeated.CountsVary)
      return Texts{"they differ between its repeats"};
    return Texts(InFull && Each.Entries && Each.Work.Iterations,
                 formatv("{0} entries, {1} iterations, {2} FLOPs, {3} bytes",
                         grouped(Each.Entries), grouped(Each.Work.Iterations),
                         grouped(Each.Work.Flops), grouped(Each.Work.Bytes)));
  });
  Add("Findings", [&](const Loop &Each, size_t) {
    Texts All;
    for (const Finding &Found : Each.Findings)
      if (InFull || !Found.Minor)
        All.push_back(Found.Id);
    return All;
  });
  return Made;
}

Detail functionDetail(const Comparison &In, const Row &Of) {
  const Function &Named = *In.function(Of, Of.Namer);
  Detail Made{Named.Name + ", " +
                  (Named.Where.Line ? Named.Where.label() : Named.Module),
              gainTable({{"Self"}, {"Incl"}, {"Thr"}, {"Dev"}, {"Dev %"}}, 2),
              {}};
  for (auto [Run, Own] : enumerate(Of.Cells)) {
    std::vector<Table::Cell> Cells;
    if (const Function *Each = In.function(Of, Run)) {
      const Time &Spent = Each->Timing;
      Cells = {percentage(Spent.CoveragePct)};
      if (In.Runs[Run].Of->Ran.Threads > 1)
        Cells.insert(Cells.end(),
                     {sampledTime(Spent.TotalWall), utostr(Spent.Threads),
                      duration(Spent.Deviation),
                      percentage(Spent.DeviationCoveragePct)});
    }
    addGain(Made.Figures, In, Run, Own, whyUntimed(Own, true), Cells);
  }
  addItems(Made.Items, "Inlined", In, [&](size_t Run) {
    const Cell &Own = Of.Cells[Run];
    return std::vector<std::string>(!Own.InlinedInto.empty(),
                                    (Own.Index ? "also into " : "into ") +
                                        join(Own.InlinedInto, ", "));
  });
  return Made;
}

Table::Cell overviewCell(const Comparison &In, size_t Run, const Cell &Of,
                         bool IsFunction) {
  if (!Of.Seconds)
    return whyUntimed(Of, IsFunction);
  std::string Time = sampledTime(Of.Seconds);
  if (Run == In.Reference || !Of.Gain)
    return Time;
  if (Of.EfficiencyPct)
    return Time + ", " + onlyIf(Of.Gain->isInconclusive(), "~") +
           ratio(*Of.Gain->Ratio) + "x, " + known(Of.EfficiencyPct);
  Table::Cell Made = outcomeCell(*Of.Gain);
  Made.Text = Time + ", " + Made.Text;
  return Made;
}

/// Overloads differ only in their full names, and static functions in their
/// files.
std::string functionTitle(const Comparison &In,
                          const compare::Selection &Chosen, const Row &Of) {
  const Function &Own = *In.function(Of, Of.Namer);
  std::string Title = shortFunctionName(Own.Name);
  for (uint32_t Place : Chosen.Functions) {
    const Row &Each = In.Functions[Place];
    StringRef Name = In.function(Each, Each.Namer)->Name;
    if (&Each != &Of && shortFunctionName(Name) == Title)
      return Name == Own.Name
                 ? Own.Name + " in " + pathEnd(Own.Where.File, 2).str()
                 : Own.Name;
  }
  return Title;
}

/// Of the factor that the verdict names.
std::string boundsPhrase(const Speedup &Gain) {
  return Gain.Verdict == Verdict::Slower
             ? interval(inverse(Gain.High), inverse(Gain.Low), "x")
             : interval(Gain.Low, Gain.High, "x");
}

std::string signedDuration(double Seconds) {
  return (Seconds < 0 ? "-" : "+") + duration(std::abs(Seconds));
}

} // namespace

std::string answerPhrase(const Comparison &Of, size_t Run) {
  const Contender &Own = Of.Runs[Run];
  const Speedup &Gain = *Own.Whole.Gain;
  std::string Times = duration(Of.reference().Whole.Seconds) + " to " +
                      duration(Own.Whole.Seconds);
  for (const Contender *Each : {&Of.reference(), &Own})
    if (Each->Of->Ran.Failure || !Each->Of->Ran.Complete)
      Times += ", but " + Each->Label +
               (Each->Of->Ran.Failure ? " failed" : " is incomplete");
  std::string Bounds = boundsPhrase(Gain);
  if (Gain.showsChange())
    return formatv("{0} is {1} than {2} ({3}): {4}", Own.Label,
                   outcomeCell(Gain).Text, Of.reference().Label, Bounds, Times);
  return formatv(Gain.isInconclusive()
                     ? "{0} against {1} is inconclusive{2}: {3}"
                     : "{0} is the same as {1}, within the noise{2}: {3}",
                 Own.Label, Of.reference().Label,
                 onlyIf(!Bounds.empty(), " (" + Bounds + ")"), Times);
}

std::string cpuTimePhrase(const Comparison &Of, size_t Run) {
  const Contender &Own = Of.Runs[Run];
  const Speedup &Gain = *Own.Cpu.Gain;
  std::string Bounds = boundsPhrase(Gain);
  std::string Text = formatv(
      "In CPU time it is {0}{1}: {2} to {3}",
      Gain.Verdict == Verdict::Same ? "the same" : outcomeCell(Gain).Text,
      onlyIf(!Bounds.empty(), " (" + Bounds + ")"),
      duration(Of.reference().Cpu.Seconds), duration(Own.Cpu.Seconds));
  // Threads that spin change the CPU time, even if they hold nothing up.
  constexpr double LeastWaitPct = 5;
  const std::optional<Share> &Before = Of.reference().Of->Totals.Wait;
  const std::optional<Share> &After = Own.Of->Totals.Wait;
  if (Before && After && std::max(Before->Pct, After->Pct) >= LeastWaitPct)
    Text += ", of which waiting " + duration(Before->Seconds) + " to " +
            duration(After->Seconds);
  return Text;
}

std::vector<Item> causeItems(const Comparison &Of, size_t Run) {
  const Contender &Own = Of.Runs[Run];
  std::vector<Item> All;
  for (const Cause &Each : Own.Causes) {
    std::string Title =
        Each.Source == Cause::Kind::Waiting ? "waiting" : "off the CPU";
    if (Each.Row) {
      const Row &In = Of.Loops[*Each.Row];
      const Loop *Named = Of.loop(In, Of.Reference);
      Title = loopTitle(Named ? *Named : *Of.loop(In, Run));
    }
    All.emplace_back(signedDuration(Each.To - Each.From),
                     formatv("{0}, {1} to {2}: {3}", Title, duration(Each.From),
                             duration(Each.To), Each.Why));
  }
  if (!All.empty() || Own.Whole.Gain->showsChange())
    All.emplace_back(signedDuration(Own.Unexplained),
                     All.empty() ? "in no one loop" : "everything else");
  return All;
}

std::string methodPhrase(const Comparison &Of) {
  std::string Text =
      "A loop's time is its busiest thread's, with the loops and functions "
      "inside it. ";
  if (all_of(Of.Runs, [](const Contender &Each) {
        return Each.Of->Ran.repeats() >= LeastRepeats;
      }))
    return Text +
           formatv("Times are medians, and intervals are 95% or more, from "
                   "the spread of the repeats and {0}% for drift.",
                   number(Of.RepeatedNoisePct))
               .str();
  return Text +
         formatv("Intervals are 95% or more, from the samples and a noise "
                 "floor of {0}%; `loopreport run --repeat 5` measures the "
                 "noise instead.",
                 number(Of.NoisePct))
             .str();
}

Table runTable(const Comparison &Of) {
  Table Runs = gainTable({{"Runs"}, {"Threads"}, {"Build", Name}}, 0);
  bool Repeated = any_of(Of.Runs, [](const Contender &Each) {
    return Each.Of->Ran.Stability.has_value();
  });
  for (auto [Run, Each] : enumerate(Of.Runs)) {
    const report::Run &Ran = Each.Of->Ran;
    addGain(Runs, Of, Run, Each.Whole, "",
            {onlyIf(Repeated, grouped(Ran.repeats())),
             onlyIf(Of.Scales || Ran.Threads > 1, grouped(Ran.Threads)),
             Each.Build});
  }
  return Runs;
}

std::vector<Table> overviewTables(const Comparison &Of,
                                  const compare::Selection &Chosen) {
  bool OfFunctions = Chosen.Shown == View::Functions;
  std::vector<size_t> Others;
  for (size_t Run = 0; Run < Of.Runs.size(); ++Run)
    if (Run != Of.Reference)
      Others.push_back(Run);
  std::vector<Table> All;
  for (size_t First = 0; All.empty() || First < Others.size();
       First += MostRunsAbreast) {
    std::vector<size_t> Shown = {Of.Reference};
    append_range(
        Shown, ArrayRef(Others).drop_front(First).take_front(MostRunsAbreast));
    std::vector<Table::Column> Columns = {{"Loop", Path}, {"Function", Name}};
    for (size_t Run : Shown)
      Columns.push_back(
          {elideStart(printable(Of.Runs[Run].Label), LongestLabel),
           Run == Of.Reference ? Number : Word});
    Table &Rows = All.emplace_back(Columns);
    for (uint32_t Place : OfFunctions ? Chosen.Functions : Chosen.Loops) {
      const Row &Each = (OfFunctions ? Of.Functions : Of.Loops)[Place];
      const Loop *Named = OfFunctions ? nullptr : Of.loop(Each, Each.Namer);
      std::vector<Table::Cell> Cells = {
          Named ? placeOf(*Named) : "",
          !Named ? functionTitle(Of, Chosen, Each)
                 : onlyIf(Shown.size() <= MostRunsAbreast,
                          shortFunctionName(Named->Function))};
      for (size_t Run : Shown)
        Cells.push_back(overviewCell(Of, Run, Each.Cells[Run], OfFunctions));
      Rows.add(std::move(Cells));
    }
  }

  Table &Last = All.back();
  size_t More = OfFunctions ? Chosen.MoreFunctions : Chosen.MoreLoops;
  if (Of.Scales && !Last.body().empty())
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
    Last.note((OfFunctions ? Of.Functions : Of.Loops).empty()
                  ? "None is known."
                  : "Nothing passes the filters.");
  return All;
}

std::vector<Detail> detailsOf(const Comparison &Of,
                              const compare::Selection &Chosen) {
  std::vector<Detail> All;
  if (Chosen.Shown == View::Functions)
    for (uint32_t Place :
         ArrayRef(Chosen.Functions).take_front(Chosen.Described))
      All.push_back(functionDetail(Of, Of.Functions[Place]));
  else
    for (uint32_t Place : ArrayRef(Chosen.Loops).take_front(Chosen.Described))
      All.push_back(loopDetail(Of, Of.Loops[Place], Chosen.InFull));
  return All;
}

} // namespace loopreport::views::text
