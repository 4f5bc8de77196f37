//===- Scenario.cpp - Made-up runs for the report's tests -----------------===//
//
// A function takes 0x1000 bytes of addresses, and each of its tags 0x10.
//
//===----------------------------------------------------------------------===//

#include "test/unit/Scenario.h"

#include "runtime/Format.h"

#include "llvm/ADT/STLExtras.h"

#include <gtest/gtest.h>

using namespace llvm;

namespace loopreport::test {
namespace {

constexpr uint64_t FunctionSize = 0x1000;
constexpr uint64_t TagSize = 0x10;
constexpr uint64_t SlotsPerFunction = 64;

uint64_t addSymbol(binary::Binary &To, StringRef Name) {
  uint64_t Begin = (To.Symbols.size() + 1) * FunctionSize;
  To.Symbols.push_back({Begin, Begin + FunctionSize, Name.str(), "", 0});
  return Begin;
}

} // namespace

Scenario::Scenario() {
  module("/bin/app");
  process();
}

profile::Process &Scenario::process(size_t Index) {
  while (Profile.Processes.size() <= Index) {
    profile::Process &Added = Profile.Processes.emplace_back();
    Added.Command = {"./app"};
    Added.VectorBits = 512;
    Added.Frequency = 1000;
    Added.Complete = true;
    Added.WallNs = 1000 * Millisecond;
    Added.Threads.emplace_back();
  }
  return Profile.Processes[Index];
}

uint32_t Scenario::module(StringRef Path) {
  Profile.Modules.push_back({Path.str(), "", ""});
  Binaries.emplace_back();
  return Binaries.size() - 1;
}

std::vector<uint64_t> &Scenario::counters(uint32_t Module) {
  std::vector<profile::CounterBlock> &Blocks = process().Threads[0].Counters;
  for (profile::CounterBlock &Block : Blocks)
    if (Block.Module == Module)
      return Block.Values;
  Blocks.push_back({Module, {}});
  return Blocks.back().Values;
}

Place Scenario::function(StringRef Symbol, StringRef File, uint32_t Module) {
  binary::Binary &Binary = Binaries[Module];
  Binary.IsUsers = true;
  uint32_t Index = Binary.Functions.size();
  binary::Function &Added = Binary.Functions.emplace_back();
  Added.Facts.Symbol = Symbol;
  Added.Facts.OptLevel = "O3";
  Added.Facts.TargetVectorBits = 512;
  Added.Facts.Files.push_back({File.str(), ""});
  Added.Address = addSymbol(Binary, Symbol);
  Added.FirstSlot = Index * SlotsPerFunction;
  Added.Tagged = Binary.Symbols.back().Analysed = true;
  counters(Module).resize((Index + 1) * SlotsPerFunction);
  for (uint32_t Tag = format::OutsideLoopsTag; Tag < SlotsPerFunction; ++Tag)
    Binary.Tags.push_back({Added.Address + Tag * TagSize,
                           Added.Address + (Tag + 1) * TagSize, Index, Tag});
  return {Module, Index};
}

facts::Formula Scenario::counter(Place Place, uint64_t Value,
                                 int64_t Coefficient) {
  binary::Function &Function = functionAt(Place);
  uint32_t Index = Function.Facts.NumCounters++;
  counters(Place.Module).at(*Function.FirstSlot + Index) = Value;
  return {{Index, Coefficient}};
}

Place Scenario::loop(Place Place, uint32_t Line, uint64_t Entries,
                     uint64_t Iterations) {
  facts::Function &Function = functionAt(Place).Facts;
  Place.Loop = Function.Loops.size();
  facts::Loop &Added = Function.Loops.emplace_back();
  Added.Id = "L" + std::to_string(Line);
  Added.Where = {0, Line, 3};
  Added.SourceFunction = Function.Symbol;
  Added.Ordinal = Place.Loop + 1;
  Added.Regions = {{0, Line, Line + 4}};
  Added.Entries = counter(Place, Entries);
  Added.Iterations.emplace();
  return version(Place, facts::VersionKind::Scalar, Iterations);
}

Place Scenario::innerLoop(Place Parent, uint32_t Line) {
  Place Inner = loop(Parent, Line);
  loopAt(Inner).Parent = Parent.Loop;
  return Inner;
}

Place Scenario::version(Place Place, facts::VersionKind Kind,
                        uint64_t Iterations) {
  facts::Version Added;
  Added.Kind = Kind;
  Added.Iterations = counter(Place, Iterations);
  uint32_t Counter = Added.Iterations->begin()->first;
  Added.Tag = format::FirstVersionTag + Counter;
  Added.Flops = {{Counter, 2}};
  Added.IntOps.emplace();
  Added.Bytes = {{Counter, 8}};
  if (Kind == facts::VersionKind::Vector) {
    Added.VectorizedBy = facts::Vectorizer::Loop;
    Added.Lanes = 8;
  }
  if (Kind >= facts::VersionKind::Unrolled) {
    Added.Tag = format::NoTag;
    Added.Flops = Added.Bytes = facts::Formula();
  }
  facts::Loop &Loop = loopAt(Place);
  (*Loop.Iterations)[Counter] = 1;
  Place.Version = Loop.Versions.size();
  Loop.Versions.push_back(Added);
  return Place;
}

binary::Function &Scenario::functionAt(Place At) {
  return Binaries[At.Module].Functions[At.Function];
}
facts::Loop &Scenario::loopAt(Place At) {
  return functionAt(At).Facts.Loops[At.Loop];
}
facts::Version &Scenario::versionAt(Place At) {
  return loopAt(At).Versions[At.Version];
}

profile::Frame Scenario::in(Place Version) {
  return {Version.Module,
          functionAt(Version).Address + versionAt(Version).Tag * TagSize};
}

profile::Frame Scenario::outsideLoops(Place Function) {
  return {Function.Module,
          functionAt(Function).Address + format::OutsideLoopsTag * TagSize};
}

profile::Frame Scenario::symbol(uint32_t Module, StringRef Name) {
  return {Module, addSymbol(Binaries[Module], Name) + 1};
}

void Scenario::sample(const std::vector<profile::Frame> &Frames,
                      uint64_t Samples, size_t Thread, size_t Process) {
  profile::Process &Sampled = process(Process);
  Sampled.Threads.resize(std::max(Sampled.Threads.size(), Thread + 1));
  std::vector<profile::Frame> &Tree = Sampled.Threads[Thread].Frames;
  std::optional<uint32_t> Leaf;
  for (const profile::Frame &Frame : reverse(Frames)) {
    Tree.push_back({Frame.Module, Frame.Address, Leaf});
    Leaf = Tree.size() - 1;
  }
  Sampled.Threads[Thread].Stacks.push_back(
      {Leaf.value(), Samples, Samples * Millisecond});
  Sampled.Threads[Thread].CpuNs += Samples * Millisecond;
  Sampled.CpuNs += Samples * Millisecond;
}

report::Report Scenario::build() const {
  report::Report Result =
      report::build(Profile, Binaries, binary::settingsFor(Profile, {}));
  const report::Summary &Totals = Result.Totals;
  if (!Totals.Loops)
    return Result;
  EXPECT_NEAR(Totals.Loops->Seconds + Totals.Outside->Seconds +
                  Totals.Unsampled.Seconds,
              Result.Ran.Cpu, 1e-9);
  double Self = 0;
  for (const report::Loop &Loop : Result.Loops)
    Self += Loop.Timing ? Loop.Timing->Self : 0;
  EXPECT_NEAR(Self, Totals.Loops->Seconds, 1e-9);
  return Result;
}

const report::Loop &loopOn(const report::Report &Report, uint32_t Line) {
  auto Found = find_if(Report.Loops, [&](const report::Loop &Loop) {
    return Loop.Where.Line == Line;
  });
  return Report.Loops.at(Found - Report.Loops.begin());
}

const report::Function &functionNamed(const report::Report &Report,
                                      StringRef Name) {
  auto Found = find_if(Report.Functions, [&](const report::Function &Function) {
    return Function.Name == Name;
  });
  return Report.Functions.at(Found - Report.Functions.begin());
}

} // namespace loopreport::test
