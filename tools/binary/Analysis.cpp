//===- Analysis.cpp - Reading a module's machine code ---------------------===//

#include "tools/binary/Analysis.h"

#include "passes/facts/Names.h"
#include "runtime/Format.h"
#include "tools/binary/Owners.h"
#include "tools/binary/Recover.h"

using namespace llvm;

namespace loopreport::binary {
namespace {

/// Without a run: the CPU that the code was built for, else this machine's,
/// else any that can run it.
machine::Cpu cpuFor(Triple::ArchType Kind, StringRef Target,
                    unsigned VectorBits) {
  static const std::optional<machine::Cpu> Host =
      expectedToStdOptional(machine::cpuNamed("native"));
  std::optional<machine::Cpu> Named =
      Target.empty() ? std::nullopt
                     : expectedToStdOptional(machine::cpuNamed(Target));
  for (const std::optional<machine::Cpu> &Each : {Named, Host})
    if (Each && Each->Kind == Kind && !Each->Generic &&
        Each->VectorBits >= VectorBits)
      return *Each;
  return machine::Architecture::of(Kind)->genericCpu(VectorBits);
}

void locate(machine::InstructionLocation &At, const FunctionSource &Source) {
  const SourceRow &Row = Source.rowAt(At.Address);
  facts::Site Where = Source.userSite(Row.Where, Row.Scope);
  if (!Where.Line)
    return;
  At.File = Source.Files[Where.File].Path;
  At.Line = Where.Line;
  At.Column = Where.Column;
}

/// Gives the instructions their source lines, and stores the result under Tag.
void keep(machine::AnalysedLoop &&Read, uint32_t Tag,
          const FunctionSource &Source, AnalysedFunction &Into) {
  machine::Figures &Code = Read.Code;
  if (!Code.Instructions)
    return;
  for (machine::Tally &Each : make_second_range(Code.Mix))
    locate(Each.First, Source);
  for (machine::InstructionLocation &Each :
       concat<machine::InstructionLocation>(Code.Exits, Code.DataExits,
                                            Code.Forks))
    locate(Each, Source);
  for (machine::Call &Each : Code.Calls)
    locate(Each.At, Source);
  for (machine::Recurrence &Each : Code.Recurrences)
    locate(Each.At, Source);
  if (Code.Model && Code.Model->Chain)
    locate(Code.Model->Chain->At, Source);
  for (machine::Line &Each : Read.Listing)
    locate(Each.At, Source);
  Into.Read.Code[Tag] = std::make_shared<machine::Figures>(std::move(Code));
  if (!Read.Listing.empty())
    Into.Listings[Tag] = std::move(Read.Listing);
}

/// The tag of the loop's test, which is its own even where most of its code is
/// the set-up of inner loops; failing that, of most of its work.
uint32_t tagOf(const machine::LoopLayout &Loop,
               const std::vector<TagRange> &Tags,
               const SmallDenseSet<uint32_t> &Looping,
               const SmallDenseSet<uint32_t> &Inside) {
  std::map<uint32_t, uint64_t> Votes;
  auto Vote = [&](uint64_t Address, uint64_t Weight) {
    const TagRange *Range = rangeAt(Tags, Address);
    if (Range && Looping.contains(Range->Tag))
      Votes[Range->Tag] += Inside.contains(Range->Tag) ? 1 : Weight << 16;
  };
  for (uint64_t Address : Loop.Work)
    Vote(Address, 1);
  for (uint64_t Address : Loop.Tests)
    Vote(Address, 1 + Loop.Work.size() / 2);
  Vote(Loop.Header, 1);
  return Votes.empty() ? format::NoTag
                       : std::ranges::max_element(Votes, less_second())->first;
}

uint64_t samplesIn(const machine::LoopLayout &Loop,
                   const machine::SampleCounts &Samples) {
  uint64_t Sum = 0;
  for (machine::Range Code : Loop.Own)
    for (auto At = Samples.lower_bound(Code.Begin);
         At != Samples.end() && At->first < Code.End; ++At)
      Sum += At->second;
  return Sum;
}

} // namespace

machine::Request FunctionAnalyser::requestFor(const Producer &Built,
                                              unsigned NeedsBits) {
  machine::Request Made{Asked.Samples, nullptr, Asked.WhyNoCpu,
                        Asked.VectorBits};
  if (!Made.VectorBits)
    Made.VectorBits =
        std::max({Built.TargetVectorBits, NeedsBits, facts::LeastVectorBits});
  if (Asked.Cpu && Asked.Cpu->Kind != Set->kind())
    Made.WhyNoCpu = "the CPU that was named is another kind of machine";
  if (Made.WhyNoCpu.empty()) {
    machine::Cpu Chosen =
        Asked.Cpu ? *Asked.Cpu
                  : cpuFor(Set->kind(), Built.TargetCPU, Made.VectorBits);
    Made.Cpu = &Models.try_emplace(Chosen.Name, *Set, Chosen).first->second;
  }
  return Made;
}

void FunctionAnalyser::recover(const Job &One, machine::Function &Code,
                               bool WithListings, AnalysedFunction &Into) {
  Producer Built = Debug.producerAt(One.Extent.Begin);
  // Only SSE code shows what it was built for: AVX code may have been allowed
  // more than it uses.
  if (!Built.TargetVectorBits && Code.needsBits() == facts::LeastVectorBits)
    Built.TargetVectorBits = facts::LeastVectorBits;
  machine::Request How = requestFor(Built, Code.needsBits());
  How.WithListing = WithListings;
  std::vector<machine::AnalysedLoop> Loops;
  Loops.reserve(Code.numLoops());
  for (machine::LoopId Id = 0; Id < Code.numLoops(); ++Id)
    Loops.push_back(Code.read(Id, How));
  if (Built.OptLevel.empty() && Code.isUnoptimized())
    Built.OptLevel = "O0";

  FunctionSource Source = Debug.sourceOf(One.Extent);
  Recovered Found = recoverLoops(
      Loops, Source, One.Extent,
      facts::withoutOutlining(One.Symbol) != One.Symbol,
      One.Symbol.empty() ? offsetName(Module, One.Extent.Begin)
                         : facts::sourceName(withoutCloneSuffix(One.Symbol)),
      Module, [&](ArrayRef<machine::Range> Straight) {
        return Code.read(Straight, How).Lanes;
      });
  for (const Piece &Each : Found.Pieces) {
    keep(Each.Loop == machine::NoLoop ? Code.read(Each.Code, How)
                                      : std::move(Loops[Each.Loop]),
         Each.Tag, Source, Into);
    for (machine::Range Range : Each.Code)
      Into.Tags.push_back({Range.Begin, Range.End, 0, Each.Tag});
  }

  Function &Made = Into.Read;
  Made.Facts = std::move(Found.Facts);
  Made.Facts.Symbol =
      One.Symbol.empty() ? offsetName(Module, One.Extent.Begin) : One.Symbol;
  Made.Facts.Compiler = std::move(Built.Compiler);
  Made.Facts.OptLevel = std::move(Built.OptLevel);
  Made.Facts.TargetCPU = std::move(Built.TargetCPU);
  Made.Facts.TargetVectorBits = Built.TargetVectorBits;
  Made.Address = One.Extent.Begin;
  Made.Tagged = Made.Recovered = true;
  Made.Nameless = One.Symbol.empty();
  Made.VectorBits = How.VectorBits;
}

void FunctionAnalyser::tie(const Job &One, machine::Function &Code,
                           bool WithListings, AnalysedFunction &Into) {
  const facts::Function &Facts = *One.Described;
  machine::Request How = requestFor(
      {"", "", Facts.TargetCPU, Facts.TargetVectorBits}, Code.needsBits());
  How.WithListing = WithListings;
  Into.Read.VectorBits = How.VectorBits;
  SmallDenseSet<uint32_t> Looping;
  std::map<uint32_t, machine::AnalysedLoop> ByTag;
  for (const facts::Loop &Loop : Facts.Loops)
    for (const facts::Version &Version : Loop.Versions)
      if (Version.Tag != format::NoTag && facts::hasOwnCode(Version.Kind)) {
        ByTag[Version.Tag];
        if (Version.Kind != facts::VersionKind::Peeled)
          Looping.insert(Version.Tag);
      }

  // A version can be several loops, as with the chunks of an OpenMP loop. The
  // most sampled of the innermost ones represents it.
  auto Weight = [&](const machine::AnalysedLoop &Of) {
    return std::tuple(Of.Code.Innermost && !Of.Where.Work.empty() &&
                          !Of.Retries,
                      samplesIn(Of.Where, Asked.Samples), Of.Code.Instructions);
  };
  std::vector<SmallDenseSet<uint32_t>> Inside(Code.numLoops());
  for (machine::LoopId Id = Code.numLoops(); Id-- > 0;) {
    machine::AnalysedLoop Read = Code.read(Id, How);
    uint32_t Tag = tagOf(Read.Where, One.Tags, Looping, Inside[Id]);
    if (machine::LoopId Parent = Read.Where.Parent; Parent != machine::NoLoop) {
      Inside[Parent].insert(Inside[Id].begin(), Inside[Id].end());
      Inside[Parent].insert(Tag);
    }
    if (Tag != format::NoTag && Weight(Read) > Weight(ByTag[Tag]))
      ByTag[Tag] = std::move(Read);
  }

  FunctionSource Source = Debug.sourceOf(One.Extent);
  for (auto &[Tag, Read] : ByTag) {
    if (!Read.Code.Repeats) {
      std::vector<machine::Range> Straight;
      for (const TagRange &Each : One.Tags)
        if (Each.Tag == Tag)
          Straight.push_back({Each.Begin, Each.End});
      Read = Code.read(Straight, How);
    }
    keep(std::move(Read), Tag, Source, Into);
  }
}

AnalysedFunction FunctionAnalyser::read(const Job &One, bool WithListings) {
  unsigned Bits = Asked.VectorBits;
  if (!Bits)
    Bits = cpuFor(Set->kind(),
                  One.Described ? One.Described->TargetCPU
                                : Debug.producerAt(One.Extent.Begin).TargetCPU,
                  0)
               .VectorBits;
  Set->assumeVectorBits(Bits);
  machine::Function Code(*Set, Image, Called, One.Extent);
  AnalysedFunction Made;
  if (One.Described)
    tie(One, Code, WithListings, Made);
  else if (Code.numLoops())
    recover(One, Code, WithListings, Made);
  return Made;
}

} // namespace loopreport::binary
