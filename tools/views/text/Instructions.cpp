//===- Instructions.cpp - A loop's machine code ---------------------------===//
//
//   Mix       5 instructions: 2 loads, 1 FMA
//   Model     4 cycles per iteration on znver3, set by a chain through ...
//
//   scalar version in dot, app+0x1150
//   Offset  Time  Lat  Busy  Instruction                     Notes  Source
//   > 1150    2%    8  0.50  vmovss (%rdi,%rax,4), %xmm1            13: sum +=
//
//===----------------------------------------------------------------------===//

#include "tools/report/Projections.h"
#include "tools/support/Strings.h"
#include "tools/views/text/Layout.h"
#include "tools/views/text/Numbers.h"
#include "tools/views/text/Sections.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace loopreport::report;
using loopreport::machine::InstructionClass;

namespace loopreport::views::text {
namespace {

using enum InstructionClass;

struct Noun {
  InstructionClass Class;
  StringLiteral One;
  StringLiteral Many;
};

constexpr Noun Nouns[] = {
    {Load, "load", "loads"},
    {Store, "store", "stores"},
    {StackLoad, "reload from the stack", "reloads from the stack"},
    {StackStore, "spill", "spills"},
    {FpAdd, "add", "adds"},
    {FpMultiply, "multiply", "multiplies"},
    {Fma, "FMA", "FMAs"},
    {ExpensiveFp, "divide or root", "divides or roots"},
    {FpConversion, "conversion", "conversions"},
    {PackedInteger, "packed integer", "packed integer"},
    {DotProduct, "dot product", "dot products"},
    {Matrix, "matrix", "matrix"},
    {ScalarInteger, "scalar integer", "scalar integer"},
    {IntegerDivide, "integer divide", "integer divides"},
    {Shuffle, "shuffle", "shuffles"},
    {Gather, "gather", "gathers"},
    {Scatter, "scatter", "scatters"},
    {Masked, "masked", "masked"},
    {Call, "call", "calls"}};

constexpr double LeastSpeedup = 1.05;

std::string mixPhrase(const Loop &Loop) {
  const machine::Figures &Code = *Loop.Code->Machine;
  uint64_t Step = Loop.Versions.front().IterationsPerTrip.value_or(1);
  std::vector<std::string> Parts;
  for (const Noun &Noun : Nouns)
    if (uint32_t Count = Code.count(Noun.Class))
      Parts.push_back(counted(Count, Noun.One, Noun.Many));
  return counted(Code.Instructions, "instruction", "instructions") +
         (Step > 1 ? " for " + grouped(Step) + " iterations" : "") +
         (Parts.empty() ? "" : ": " + join(Parts, ", "));
}

std::string cycles(double Number) {
  std::string Digits = number(Number);
  return Digits + (Digits == "1" ? " cycle" : " cycles");
}

std::string cyclesPhrase(const Shape &Code, const Loop &Loop) {
  if (Loop.IsBody)
    return cycles(Code.model()->Cycles) + " per call";
  return Code.ModelledCycles ? cycles(*Code.ModelledCycles) + " per iteration"
                             : cycles(Code.model()->Cycles) +
                                   " per pass through its machine code";
}

std::string limitPhrase(const machine::Estimate &Model) {
  return Model.limit().str() +
         (Model.chainBound() ? " through " + Model.Chain->At.Mnemonic : "");
}

std::string modelPhrase(const Loop &Loop) {
  const machine::Estimate *Model = Loop.Code->model();
  if (!Model)
    return "n/a: " + Loop.Code->Machine->WhyNoModel;
  std::string Text =
      "about " + cyclesPhrase(*Loop.Code, Loop) + " on " + Model->Cpu;
  if (Loop.Code->Paths > 1U)
    Text += " along its main path";
  Text += ", limited by " + limitPhrase(*Model);
  if (std::string Measured = rate(Loop.MeasuredCycles, Loop.Timing);
      Measured != number({}) && Loop.Code->ModelledCycles)
    Text += "; measured " + Measured;
  return Text;
}

std::string sourceCell(const AssemblyLine &AssemblyLine, const Loop &Loop) {
  const machine::InstructionLocation &At = AssemblyLine.Code.At;
  std::string Text = utostr(At.Line);
  if (At.File != Loop.Where.File)
    Text = sys::path::filename(At.File).str() + ":" + Text;
  SmallVector<StringRef> Words;
  SplitString(AssemblyLine.Source, Words);
  return Words.empty() ? Text : Text + ": " + join(Words, " ");
}

void printListing(raw_ostream &Out, const Version &Version, const Loop &Loop) {
  using enum Table::Kind;
  Table Lines(/*Indent=*/1);
  constexpr size_t LongestInstruction = 48;
  const machine::InstructionLocation *Last = nullptr;
  for (const AssemblyLine &AssemblyLine : Version.Listing) {
    const machine::Line &Line = AssemblyLine.Code;
    if (Line.AfterGap)
      Lines.add({{"Offset", "..."}});
    bool NewLine = Line.At.Line && (!Last || Last->Line != Line.At.Line ||
                                    Last->File != Line.At.File);
    Last = NewLine ? &Line.At : Last;
    Lines.add(
        {{"Offset",
          (Line.IsTarget ? "> " : "") + utohexstr(Line.At.Address, true)},
         {"Time", AssemblyLine.SamplesPct
                      ? wholePercentage(AssemblyLine.SamplesPct)
                      : ""},
         {"Lat", Line.Latency ? number(Line.Latency) : ""},
         {"Busy",
          Line.Pressure > 0.0 ? formatv("{0:f2}", *Line.Pressure).str() : ""},
         {"Instruction", elideEnd(printable(Line.Text), LongestInstruction),
          Word},
         {"Notes", join(Line.Notes, ","), Word, Style::Warning},
         {"Source", NewLine ? sourceCell(AssemblyLine, Loop) : "", Name}});
  }
  Lines.print(Out);
}

} // namespace

std::string projectionsPhrase(function_ref<Figure(size_t)> SpeedupOf,
                              function_ref<std::string(size_t)> Suffix) {
  std::vector<std::string> Parts;
  for (auto [Index, Words] : enumerate(Suppositions))
    if (Figure Speedup = SpeedupOf(Index); Speedup >= LeastSpeedup)
      Parts.push_back(factor(Speedup) + " " + Words.str() + Suffix(Index));
  return join(Parts, ", ");
}

void printMachineCode(raw_ostream &Out, const Loop &Loop, bool InFull) {
  if (!Loop.Code || !Loop.Code->Machine)
    return;
  item(Out, "Mix", mixPhrase(Loop));
  item(Out, "Model", modelPhrase(Loop));
  if (const machine::Estimate *Model = InFull ? Loop.Code->model() : nullptr)
    item(Out, "Projected",
         projectionsPhrase(
             [&](size_t Index) {
               return speedupOf(static_cast<machine::Change>(Index), *Model,
                                Loop);
             },
             [](size_t) { return std::string(); }));
}

void printAssembly(raw_ostream &Out, const Loop &Loop) {
  const machine::Estimate *Modelled = nullptr;
  for (const Version &Version : Loop.Versions) {
    if (Version.Listing.empty())
      continue;
    std::string Title = (Loop.IsBody ? "" : kindOf(Version) + " version in ") +
                        shortFunctionName(Version.Function);
    if (!Version.InlinedAt.empty())
      Title += ", inlined at " + Version.InlinedAt.front().label();
    if (const machine::Estimate *Model = Version.Code->model()) {
      Modelled = Model;
      Title += ": " + cyclesPhrase(*Version.Code, Loop);
      if (Version.IterationsPerTrip > 1U)
        Title += ", unrolled to " + grouped(Version.IterationsPerTrip) +
                 " iterations";
      Title += ", limited by " + limitPhrase(*Model);
    }
    Out << '\n';
    paragraph(Out, " ", Title, Style::Plain, Style::Strong);
    printListing(Out, Version, Loop);
  }
  if (Modelled)
    paragraph(
        Out, "",
        formatv(
            "Time is the share of that {0}'s samples, which land on or "
            "just after a slow instruction. Lat is the modelled latency, and "
            "Busy the cycles that it takes of the units that limit the {1}, "
            "along the main path.",
            Loop.IsBody ? "function" : "version", Loop.noun())
            .str());
}

} // namespace loopreport::views::text
