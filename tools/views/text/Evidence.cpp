//===- Evidence.cpp - Instances, replays and the roofline -----------------===//
//
//   Roofline  0.083 FLOPs a byte; 71% of the DRAM roof; with full vectors and
//             its data in L1, it could run up to 14x as fast
//   Instances 100.0% of entries have 8,000,000 iterations
//             triad.c:13:12: 1 load of 8 bytes, step 8, 16-byte aligned
//   Limit     memory-bound: 9.1x faster with data in L1
//
//===----------------------------------------------------------------------===//

#include "tools/support/Strings.h"
#include "tools/views/text/Numbers.h"
#include "tools/views/text/Sections.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::views::text {
namespace {

using Phrases = std::vector<std::string>;

/// Unless a loop is shown in full.
constexpr size_t MostStreams = 6;
constexpr double LeastRangePct = 1;
constexpr double MostNotedLineUsePct = 90;

std::string threadsPhrase(uint64_t Threads) {
  return counted(Threads, "thread", "threads");
}

std::string rooflinePhrase(const Placement &At) {
  std::string Text;
  if (At.Intensity > 0.0)
    Text = number(At.Intensity) + (At.Integer ? " operations" : " FLOPs") +
           " a byte; ";
  Text += wholePercentage(At.RoofPct) + " of the " + At.Roof + " roof";
  if (At.Threads > 1)
    Text += " of " + threadsPhrase(At.Threads);
  if (At.TopRoof != At.Roof)
    Text += "; with full vectors and its data in L1, it could run up to " +
            factor(At.Headroom) + " as fast";
  return Text;
}

std::string rangesPhrase(const Instances &Instances, bool InFull) {
  Phrases Parts;
  for (const TripRange &Range : Instances.Ranges) {
    if (!InFull && Range.EntriesPct < LeastRangePct &&
        100.0 * Range.Iterations < LeastRangePct * Instances.Iterations)
      continue;
    std::string Text = percentage(Range.EntriesPct) +
                       (Parts.empty() ? " of entries have " : " ") +
                       grouped(Range.Least);
    if (Range.Most != Range.Least)
      Text += " to " + grouped(Range.Most);
    if (Parts.empty())
      Text += Range.Most == 1 ? " iteration" : " iterations";
    if (Range.Cycles && Instances.Ranges.size() > 1)
      Text +=
          " (" + number(Range.Cycles) + (Parts.empty() ? " cycles each)" : ")");
    Parts.push_back(Text);
  }
  return join(Parts, ", ");
}

std::string streamPhrase(ArrayRef<SeenStream> Alike) {
  const SeenStream &Stream = Alike.front();
  Phrases Steps;
  for (auto [Bytes, Pct] : Stream.StepsPct)
    Steps.push_back(formatv("{0:N}", Bytes).str() +
                    (Pct < 100 ? " (" + percentage(Pct) + ")" : ""));
  std::string Kind = Stream.Stores ? "store" : "load";
  std::string Text = formatv(
      "{0}:{1}: {2} of {3}, step {4}, {5}-byte aligned", Stream.Where.label(),
      Stream.Where.Column, counted(Alike.size(), Kind, Kind + "s"),
      counted(Stream.Bytes, "byte", "bytes"), join(Steps, ", "),
      std::ranges::min_element(Alike, {}, &SeenStream::Alignment)->Alignment);
  if (Stream.AlignedPct && *Stream.AlignedPct < 100)
    Text +=
        formatv("; {0:F0}% of vectors misaligned", 100 - *Stream.AlignedPct);
  return Text;
}

Phrases instancesPhrases(const Instances &Instances, bool InFull) {
  Phrases Lines = {rangesPhrase(Instances, InFull)};
  if (!Instances.Exact)
    Lines.push_back("these are the " +
                    counted(Instances.Iterations, "trip", "trips") + " in " +
                    counted(Instances.Entries, "entry", "entries") +
                    " of the loop that the optimizer left, which are not the "
                    "source's counts");
  if (Instances.Cycles[1])
    Lines.push_back("the median entry takes " + number(Instances.Cycles[1]) +
                    " cycles an iteration, and 80% take " +
                    number(Instances.Cycles[0]) + " to " +
                    number(Instances.Cycles[2]));
  else
    Lines.emplace_back(
        "its entries are too few or too short to time one by one");
  // An inner loop that was unrolled leaves many accesses at one place.
  Phrases Streams;
  for (ArrayRef<SeenStream> Rest = Instances.Streams; !Rest.empty();) {
    ArrayRef<SeenStream> Alike = Rest.take_while([&](const SeenStream &Stream) {
      const SeenStream &First = Rest.front();
      return std::tie(Stream.Where.Line, Stream.Where.Column, Stream.Stores,
                      Stream.Bytes, Stream.StepsPct, Stream.AlignedPct) ==
             std::tie(First.Where.Line, First.Where.Column, First.Stores,
                      First.Bytes, First.StepsPct, First.AlignedPct);
    });
    Streams.push_back(streamPhrase(Alike));
    Rest = Rest.drop_front(Alike.size());
  }
  size_t Shown =
      InFull ? Streams.size() : std::min(Streams.size(), MostStreams);
  append_range(Lines, ArrayRef(Streams).take_front(Shown));
  if (Shown < Streams.size())
    Lines.push_back("... and " + utostr(Streams.size() - Shown) + " more");
  if (Instances.StridesAreUnit == true)
    Lines.emplace_back("every step that is set at run time was one element, so "
                       "unknown-stride does not apply");
  if (Instances.isAligned())
    Lines.emplace_back(
        "its vector loads were aligned, so unaligned-loads does not apply");
  return Lines;
}

Phrases replayPhrases(const Differential &Differential) {
  if (!Differential.Refusal.empty())
    return {"not replayed: " + Differential.Refusal};
  Phrases Parts;
  for (auto [Cycles, Name] :
       {std::pair(Differential.InProgram, " in the program"),
        std::pair(Differential.Original, " replayed"),
        std::pair(Differential.InL1, " in L1"),
        std::pair(Differential.ArithmeticOnly, " arithmetic only"),
        std::pair(Differential.AccessesOnly, " accesses only"),
        std::pair(Differential.Unchained, " in L1 without chains"),
        std::pair(Differential.Undivided, " in L1 without divides")})
    if (Cycles)
      Parts.push_back(number(Cycles) + Name);
  return {Differential.Verdict, "cycles an iteration: " + join(Parts, ", ")};
}

std::string arrayPhrase(const TracedArray &Array, const Loop &Loop) {
  const Traffic &Totals = Array.Totals;
  std::string Text = Array.Name;
  if (Text.empty())
    Text =
        (Totals.Flags & format::TracedAccess::Stores ? "a store" : "a load") +
        onlyIf(Array.Where.Line, " at " + Array.Where.label());
  Text += ": " + Totals.footprintPhrase() + ", ";
  std::optional<unsigned> Level = Totals.level();
  if (Level == 0U)
    Text += Totals.FootprintBytes > Loop.Traced->CacheBytes[0]
                ? "a part at a time in L1"
                : "in L1";
  else
    Text += "from " + (Level ? LevelNames[*Level].str() : "L2, L3 or DRAM");
  if (Figure Rate = Loop.tracedRate(Totals.servedBytes()); Rate && Level != 0U)
    Text += " at " + number(*Rate / 1e9) + " GB/s";
  if (Figure Use = Totals.lineUsePct(); Use && Use < MostNotedLineUsePct)
    Text += ", using " + wholePercentage(Use) + " of each line";
  return Text;
}

Phrases arrayPhrases(const Loop &Loop, bool InFull) {
  Phrases Lines;
  for (const TracedArray &Array :
       ArrayRef(Loop.Memory).take_front(InFull ? SIZE_MAX : MostStreams))
    Lines.push_back(arrayPhrase(Array, Loop));
  if (Lines.size() < Loop.Memory.size())
    Lines.push_back("... and " + utostr(Loop.Memory.size() - Lines.size()) +
                    " more");
  return Lines;
}

std::string ceilingsPhrase(ArrayRef<Ceiling> All) {
  return join(map_range(All,
                        [](const Ceiling &Ceiling) {
                          return Ceiling.Name + " " + number(Ceiling.Rate);
                        }),
              ", ");
}

} // namespace

std::vector<Evidence> evidenceOf(const Loop &Loop, bool InFull) {
  std::vector<Evidence> All;
  if (const std::optional<Estimates> &About = Loop.Estimated) {
    std::vector<std::string> Parts;
    if (About->Iterations)
      Parts.push_back(scaled(About->Iterations) + " iterations");
    if (About->Flops > 0)
      Parts.push_back(scaled(About->Flops) + " FLOPs, " +
                      number(About->GFlops) + " GFLOP/s");
    if (!Parts.empty())
      All.push_back(
          {"Estimate",
           {"about " + join(Parts, ", ") + ", from a trace and not counted"}});
  }
  if (!Loop.Memory.empty())
    All.push_back({"Data", arrayPhrases(Loop, InFull)});
  if (Loop.Roofline)
    All.push_back({"Roofline", {rooflinePhrase(*Loop.Roofline)}});
  if (Loop.Watched)
    All.push_back({"Instances", instancesPhrases(*Loop.Watched, InFull)});
  if (Loop.Replayed)
    All.push_back({"Limit", replayPhrases(*Loop.Replayed)});
  return All;
}

Table rooflineTable(const Report &Report, const Selection &Chosen) {
  if (Chosen.Loops.empty())
    return Table::empty(
        "No loop can be placed. That takes the counts of a build with "
        "`loopreport flags`, 16 samples, most of the loop's time outside "
        "calls, and roofs for as many threads.");
  Table Loops;
  bool Integers = false;
  for (auto [Place, Index] : enumerate(Chosen.Loops)) {
    const Loop &Loop = Report.Loops[Index];
    const Placement &At = *Loop.Roofline;
    Integers |= At.Integer;
    Loops.add({{"#", utostr(Place + 1)},
               placeCell(Loop),
               functionCell(Loop),
               metricCell("coverage_pct", Loop),
               {"Thr", onlyIf(Report.Ran.Threads > 1, utostr(At.Threads))},
               metricCell("intensity", &At),
               rateCell(Loop),
               metricCell("gbytes_per_s", Loop),
               metricCell("roof", &At),
               metricCell("roof_pct", &At),
               metricCell("top_roof", &At),
               metricCell("headroom", &At)});
  }
  if (Integers)
    Loops.note(IntegerRateNote);
  Loops.note("A roof is the most that this machine can do: a peak of its "
             "arithmetic, or the bandwidth of a level of memory times the "
             "loop's FLOPs for each byte that it loads or stores (FLOPs/B).");
  Loops.note("Roof is the nearest one above the loop, and Reached is how much "
             "of it the loop gets. A level of memory limits the loop only if "
             "its data comes from there, which `loopreport run --explain` "
             "finds out.");
  Loops.note("Best roof would hold with full vectors and all data in L1, and "
             "Headroom is how many times faster the loop would then run.");
  for (const Roofs &Roofs : Report.Rooflines)
    if (any_of(Chosen.Loops, [&](uint32_t Index) {
          return Report.Loops[Index].Roofline->Threads == Roofs.Threads;
        }))
      Loops.note("Roofs of " + threadsPhrase(Roofs.Threads) +
                 ", in GFLOP/s: " + ceilingsPhrase(Roofs.Peaks) +
                 "; in GB/s: " + ceilingsPhrase(Roofs.Levels) + ".");
  Loops.note("They were measured on " + Report.Calibrated + ".");
  return Loops;
}

} // namespace loopreport::views::text
