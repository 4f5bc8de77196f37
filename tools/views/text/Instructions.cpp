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

struct Noun {
  InstructionClass Of;
  StringLiteral One;
  StringLiteral Many;
};

constexpr Noun Nouns[] = {
    {InstructionClass::Load, "load", "loads"},
    {InstructionClass::Store, "store", "stores"},
    {InstructionClass::StackLoad, "reload from the stack",
     "reloads from the stack"},
    {InstructionClass::StackStore, "spill", "spills"},
    {InstructionClass::FpAdd, "add", "adds"},
    {InstructionClass::FpMultiply, "multiply", "multiplies"},
    {InstructionClass::Fma, "FMA", "FMAs"},
    {InstructionClass::ExpensiveFp, "divide or root", "divides or roots"},
    {InstructionClass::FpConversion, "conversion", "conversions"},
    {InstructionClass::PackedInteger, "packed integer", "packed integer"},
    {InstructionClass::DotProduct, "dot product", "dot products"},
    {InstructionClass::Matrix, "matrix", "matrix"},
    {InstructionClass::ScalarInteger, "scalar integer", "scalar integer"},
    {InstructionClass::IntegerDivide, "integer divide", "integer divides"},
    {InstructionClass::Shuffle, "shuffle", "shuffles"},
    {InstructionClass::Gather, "gather", "gathers"},
    {InstructionClass::Scatter, "scatter", "scatters"},
    {InstructionClass::Masked, "masked", "masked"},
    {InstructionClass::Call, "call", "calls"}};

constexpr StringLiteral Suppositions[] = {
    "without scalar integer work", "with arithmetic vectorized",
    "fully vectorized", "with arithmetic only"};
constexpr double LeastSpeedup = 1.05;

std::string mixPhrase(const Loop &Of) {
  const machine::Figures &Code = *Of.Code->Machine;
  uint64_t Step = Of.Versions.front().IterationsPerTrip.value_or(1);
  std::vector<std::string> Parts;
  for (const Noun &Each : Nouns)
    if (uint32_t Count = Code.count(Each.Of))
      Parts.push_back(counted(Count, Each.One, Each.Many));
  return counted(Code.Instructions, "instruction", "instructions") +
         (Step > 1 ? " for " + grouped(Step) + " iterations" : "") +
         (Parts.empty() ? "" : ": " + join(Parts, ", "));
}

std::string cycles(double Number) {
  std::string Digits = number(Number);
  return Digits + (Digits == "1" ? " cycle" : " cycles");
}

std::string cyclesPhrase(const Shape &Code) {
  return Code.ModelledCycles ? cycles(*Code.ModelledCycles) + " per iteration"
                             : cycles(Code.model()->Cycles) + " per trip";
}

std::string limitPhrase(const machine::Estimate &Model) {
  if (Model.chainBound())
    return "a dependency chain through " + Model.Chain->At.Mnemonic;
  if (Model.ChainCycles > Model.ThroughputCycles)
    return "its counter";
  return Model.ResourceUse + " (" + Model.Resource + ")";
}

std::string modelPhrase(const Loop &Of) {
  const machine::Estimate *Model = Of.Code->model();
  if (!Model)
    return "n/a: " + Of.Code->Machine->WhyNoModel;
  std::string Text = "about " + cyclesPhrase(*Of.Code) + " on " + Model->Cpu;
  if (Of.Code->Paths > 1U)
    Text += " along its main path";
  Text += ", limited by " + limitPhrase(*Model);
  if (std::string Measured = rate(Of.MeasuredCycles, Of.Timing);
      Measured != number({}) && Of.Code->ModelledCycles)
    Text += "; measured " + Measured;
  return Text;
}

std::string sourceCell(const AssemblyLine &Of, const Loop &In) {
  const machine::InstructionLocation &At = Of.Code.At;
  std::string Text = utostr(At.Line);
  if (At.File != In.Where.File)
    Text = sys::path::filename(At.File).str() + ":" + Text;
  SmallVector<StringRef> Words;
  SplitString(Of.Source, Words);
  return Words.empty() ? Text : Text + ": " + join(Words, " ");
}

void printListing(raw_ostream &Out, const Version &Of, const Loop &In) {
  using enum Table::Kind;
  Table Lines({{"Offset"},
               {"Time"},
               {"Lat"},
               {"Busy"},
               {"Instruction", Word},
               {"Notes", Word},
               {"Source", Name}},
              1);
  constexpr size_t LongestInstruction = 48;
  const machine::InstructionLocation *Last = nullptr;
  for (const AssemblyLine &Each : Of.Listing) {
    const machine::Line &Line = Each.Code;
    if (Line.AfterGap)
      Lines.add(std::vector<Table::Cell>{StringRef("..."), StringRef(),
                                         StringRef(), StringRef(), StringRef(),
                                         StringRef(), StringRef()});
    bool NewLine = Line.At.Line && (!Last || Last->Line != Line.At.Line ||
                                    Last->File != Line.At.File);
    Last = NewLine ? &Line.At : Last;
    Lines.add(
        {(Line.IsTarget ? "> " : "") + utohexstr(Line.At.Address, true),
         Each.SamplesPct ? formatv("{0:f0}%", *Each.SamplesPct).str() : "",
         Line.Latency ? number(Line.Latency) : "",
         Line.Pressure > 0.0 ? formatv("{0:f2}", *Line.Pressure).str() : "",
         elideEnd(printable(Line.Text), LongestInstruction),
         {join(Line.Notes, ","), Style::Warning},
         NewLine ? sourceCell(Each, In) : ""});
  }
  Lines.print(Out);
}

} // namespace

std::string projectionsPhrase(function_ref<Figure(size_t)> SpeedupOf,
                              function_ref<std::string(size_t)> Suffix) {
  std::vector<std::string> Parts;
  for (auto [Index, Words] : enumerate(Suppositions))
    if (Figure Speedup = SpeedupOf(Index); Speedup >= LeastSpeedup)
      Parts.push_back(factor(*Speedup) + " " + Words.str() + Suffix(Index));
  return join(Parts, ", ");
}

void printMachineCode(raw_ostream &Out, const Loop &Of, bool InFull) {
  if (!Of.Code || !Of.Code->Machine)
    return;
  item(Out, "Mix", mixPhrase(Of));
  item(Out, "Model", modelPhrase(Of));
  if (const machine::Estimate *Model = InFull ? Of.Code->model() : nullptr)
    item(Out, "Projected",
         projectionsPhrase([&](size_t Index) { return Model->Speedups[Index]; },
                           [](size_t) { return std::string(); }));
}

void printAssembly(raw_ostream &Out, const Loop &Of) {
  const machine::Estimate *Modelled = nullptr;
  for (const Version &Each : Of.Versions) {
    if (Each.Listing.empty())
      continue;
    std::string Title =
        (Each.Kind == facts::VersionKind::Scalar && Each.Code->vectorized()
             ? "packed"
             : kindOf(Each)) +
        " version in " + shortFunctionName(Each.Function);
    if (!Each.InlinedAt.empty())
      Title += ", inlined at " + Each.InlinedAt.front().label();
    if (const machine::Estimate *Model = Each.Code->model()) {
      Modelled = Model;
      Title += ": " + cycles(Model->Cycles) + " per trip, limited by " +
               limitPhrase(*Model);
    }
    Out << '\n';
    paragraph(Out, " ", Title, Style::Plain, Style::Strong);
    printListing(Out, Each, Of);
  }
  if (Modelled)
    paragraph(Out, "",
              "Time is the share of that version's samples, which land on or "
              "just after a slow instruction. Lat is the modelled latency, and "
              "Busy the cycles on the busiest ports, along the main path.");
}

} // namespace loopreport::views::text
