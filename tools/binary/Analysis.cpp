//===- Analysis.cpp - Reading a module's machine code ---------------------===//

#include "tools/binary/Analysis.h"

#include "passes/facts/Names.h"
#include "runtime/Format.h"
#include "tools/binary/Owners.h"
#include "tools/binary/Pointers.h"
#include "tools/binary/Recover.h"
#include "tools/binary/Unrolling.h"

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
  for (const std::optional<machine::Cpu> &Cpu : {Named, Host})
    if (Cpu && Cpu->Kind == Kind && !Cpu->Generic &&
        Cpu->VectorBits >= VectorBits)
      return *Cpu;
  return machine::Architecture::of(Kind)->genericCpu(VectorBits);
}

void locate(facts::SourcePosition &At, uint64_t Address,
            const FunctionSource &Source) {
  At = Source.userPosition(Address);
}

void locate(machine::InstructionLocation &At, const FunctionSource &Source) {
  locate(At, At.Address, Source);
}

void locate(machine::Stream &Stream, const FunctionSource &Source) {
  locate(Stream.Where, Source);
  for (auto [Address, Site] : zip(Stream.Instructions, Stream.Sites)) {
    locate(Site, Address, Source);
    for (uint32_t In = Source.rowAt(Address).Scope; In;
         In = Source.Scopes[In].Parent)
      if (facts::SourcePosition Call =
              Source.positionOf(Source.Scopes[In].Call);
          Call.Line && Call != Site && !facts::isSystemHeader(Call.File))
        Site.Calls.push_back(std::move(Call));
  }
}

/// Gives the instructions their source lines, and stores the result under Tag.
void keep(machine::AnalysedLoop &&Read, uint32_t Tag,
          const FunctionSource &Source, AnalysedFunction &Function) {
  machine::Figures &Code = Read.Code;
  if (!Code.Instructions)
    return;
  for (machine::Tally &Tally : make_second_range(Code.Mix))
    locate(Tally.First, Source);
  for (machine::Tally *Tally : {&Code.LoadedAgain, &Code.StoredSingly})
    if (Tally->Count)
      locate(Tally->First, Source);
  for (machine::InstructionLocation &Location :
       concat<machine::InstructionLocation>(Code.Exits, Code.DataExits,
                                            Code.Checks, Code.Forks))
    locate(Location, Source);
  for (machine::Reload &Reload : Code.Reloads)
    locate(Reload.At, Source);
  for (auto *Location : {&Code.IntegerStore, &Code.NarrowlyIndexed})
    if (*Location)
      locate(**Location, Source);
  for (machine::Call &Call : Code.Calls)
    locate(Call.At, Source);
  for (machine::IntegerDivision &Divide : Code.Divisions)
    locate(Divide.At, Source);
  for (machine::Recurrence &Recurrence : Code.Recurrences)
    locate(Recurrence.At, Source);
  for (machine::Stream &Stream : Code.Streams)
    locate(Stream, Source);
  if (Code.Model && Code.Model->Chain)
    locate(Code.Model->Chain->At, Source);
  for (machine::Line &Line : Read.Listing)
    locate(Line.At, Source);
  Code.Streams.shrink_to_fit();
  Function.Read.Code[Tag] = std::make_shared<machine::Figures>(std::move(Code));
  if (!Read.Listing.empty())
    Function.Listings[Tag] = std::move(Read.Listing);
}

void record(Producer &&Built, facts::Function &Facts) {
  Facts.Compiler = std::move(Built.Compiler);
  Facts.OptLevel = std::move(Built.OptLevel);
  Facts.TargetCPU = std::move(Built.TargetCPU);
  Facts.Flags = std::move(Built.Flags);
  Facts.TargetVectorBits = Built.TargetVectorBits;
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
    Sum += machine::samplesBetween(Samples, Code.Begin, Code.End);
  return Sum;
}

} // namespace

Outline::Outline(const facts::Function &Facts)
    : TargetCPU(Facts.TargetCPU), TargetVectorBits(Facts.TargetVectorBits) {
  for (const facts::Loop &Loop : Facts.Loops)
    for (const facts::Version &Version : Loop.Versions)
      if (Version.Tag != format::NoTag && facts::hasOwnCode(Version.Kind))
        Versions.emplace_back(Version.Tag,
                              Version.Kind != facts::VersionKind::Peeled);
}

machine::Request FunctionAnalyser::requestFor(const Producer &Built,
                                              unsigned NeedsBits) {
  machine::Request Request{Asked.Samples, nullptr, Asked.WhyNoCpu,
                           Asked.VectorBits};
  if (!Request.VectorBits)
    Request.VectorBits =
        std::max({Built.TargetVectorBits, NeedsBits, facts::LeastVectorBits});
  if (Asked.Cpu && Asked.Cpu->Kind != Set->kind())
    Request.WhyNoCpu = "the CPU that was named is another kind of machine";
  if (Request.WhyNoCpu.empty()) {
    machine::Cpu Chosen =
        Asked.Cpu ? *Asked.Cpu
                  : cpuFor(Set->kind(), Built.TargetCPU, Request.VectorBits);
    Request.Cpu = &Models.try_emplace(Chosen.Name, *Set, Chosen).first->second;
  }
  return Request;
}

Producer FunctionAnalyser::producerOf(machine::Range Extent,
                                      const machine::Function &Code) {
  Producer Built = Debug.producerAt(Extent.Begin);
  // Only SSE code shows what it was built for: AVX code may have been allowed
  // more than it uses.
  if (!Built.TargetVectorBits && Code.needsBits() == facts::LeastVectorBits)
    Built.TargetVectorBits = facts::LeastVectorBits;
  return Built;
}

void FunctionAnalyser::recover(const Job &Job, machine::Function &Code,
                               bool WithListings,
                               AnalysedFunction &AnalysedFunction) {
  Producer Built = producerOf(Job.Extent, Code);
  machine::Request Request = requestFor(Built, Code.needsBits());
  Request.WithListing = WithListings;
  std::vector<machine::AnalysedLoop> Loops;
  Loops.reserve(Code.numLoops());
  for (machine::LoopId Id = 0; Id < Code.numLoops(); ++Id)
    Loops.push_back(Code.read(Id, Request));
  if (Built.OptLevel.empty() && Code.isUnoptimized())
    Built.OptLevel = "O0";

  bool HasStreamsToTellApart = any_of(
      Loops, [](const auto &Loop) { return Loop.Code.Streams.size() > 1; });
  FunctionSource Source = Debug.sourceOf(Job.Extent, HasStreamsToTellApart);
  findStreamVariables(Loops, Code, Source);
  for (machine::AnalysedLoop &Loop : Loops)
    Loop.Code.IterationsPerTrip = iterationsPerTrip(Loop, Source);
  Recovered Found = recoverLoops(
      Loops, Source, Job.Extent,
      facts::withoutOutlining(Job.Symbol) != Job.Symbol,
      Job.Symbol.empty() ? offsetName(Module, Job.Extent.Begin)
                         : facts::sourceName(withoutCloneSuffix(Job.Symbol)),
      Module, [&](ArrayRef<machine::Range> Straight) {
        return Code.read(Straight, Request).Lanes;
      });
  for (const Piece &Piece : Found.Pieces) {
    keep(Piece.Loop == machine::NoLoop ? Code.read(Piece.Code, Request)
                                       : std::move(Loops[Piece.Loop]),
         Piece.Tag, Source, AnalysedFunction);
    for (machine::Range Range : Piece.Code)
      AnalysedFunction.Tags.push_back({Range.Begin, Range.End, 0, Piece.Tag});
  }

  Function &Function = AnalysedFunction.Read;
  Function.Facts = std::move(Found.Facts);
  Function.Facts.Loops.shrink_to_fit();
  Function.Facts.Symbol =
      Job.Symbol.empty() ? offsetName(Module, Job.Extent.Begin) : Job.Symbol;
  record(std::move(Built), Function.Facts);
  Function.Address = Job.Extent.Begin;
  Function.Tagged = Function.Recovered = true;
  Function.Nameless = Job.Symbol.empty();
  Function.VectorBits = Request.VectorBits;
}

void FunctionAnalyser::tie(const Job &Job, machine::Function &Code,
                           bool WithListings, AnalysedFunction &Function) {
  const Outline &Facts = *Job.Described;
  machine::Request Request = requestFor(
      {"", "", Facts.TargetCPU, Facts.TargetVectorBits}, Code.needsBits());
  Request.WithListing = WithListings;
  Function.Read.VectorBits = Request.VectorBits;
  SmallDenseSet<uint32_t> Looping;
  std::map<uint32_t, machine::AnalysedLoop> ByTag;
  for (auto [Tag, Repeats] : Facts.Versions) {
    ByTag[Tag];
    if (Repeats)
      Looping.insert(Tag);
  }

  // A version can be several loops, as with the chunks of an OpenMP loop. The
  // most sampled of the innermost ones represents it.
  auto Weight = [&](const machine::AnalysedLoop &AnalysedLoop) {
    return std::tuple(AnalysedLoop.Code.Innermost &&
                          !AnalysedLoop.Where.Work.empty() &&
                          !AnalysedLoop.Retries,
                      samplesIn(AnalysedLoop.Where, Asked.Samples),
                      AnalysedLoop.Code.Instructions);
  };
  std::vector<SmallDenseSet<uint32_t>> Inside(Code.numLoops());
  for (machine::LoopId Id = Code.numLoops(); Id-- > 0;) {
    machine::AnalysedLoop Read = Code.read(Id, Request);
    uint32_t Tag = tagOf(Read.Where, Job.Tags, Looping, Inside[Id]);
    if (machine::LoopId Parent = Read.Where.Parent; Parent != machine::NoLoop) {
      Inside[Parent].insert(Inside[Id].begin(), Inside[Id].end());
      Inside[Parent].insert(Tag);
    }
    if (Tag != format::NoTag && Weight(Read) > Weight(ByTag[Tag]))
      ByTag[Tag] = std::move(Read);
  }

  FunctionSource Source = Debug.sourceOf(Job.Extent);
  for (auto &[Tag, Read] : ByTag) {
    if (!Read.Code.Repeats) {
      std::vector<machine::Range> Straight;
      for (const TagRange &TagRange : Job.Tags)
        if (TagRange.Tag == Tag)
          Straight.push_back({TagRange.Begin, TagRange.End});
      Read = Code.read(Straight, Request);
    }
    keep(std::move(Read), Tag, Source, Function);
  }
}

machine::Function FunctionAnalyser::decode(machine::Range Extent,
                                           StringRef TargetCPU) {
  Set->assumeVectorBits(Asked.VectorBits
                            ? Asked.VectorBits
                            : cpuFor(Set->kind(), TargetCPU, 0).VectorBits);
  return {*Set, Image, Called, Extent};
}

std::optional<Body> FunctionAnalyser::readBody(machine::Range Extent,
                                               bool WithListing) {
  machine::Function Code =
      decode(Extent, Debug.producerAt(Extent.Begin).TargetCPU);
  Producer Built = producerOf(Extent, Code);
  machine::Request Request = requestFor(Built, Code.needsBits());
  Request.WithListing = WithListing;
  std::optional<machine::AnalysedLoop> Read = Code.readBody(Request);
  if (!Read || !Read->Code.Instructions)
    return std::nullopt;
  if (Built.OptLevel.empty() && Code.isUnoptimized())
    Built.OptLevel = "O0";
  Body Result;
  Result.Paths = Read->Paths;
  FunctionSource Source = Debug.sourceOf(Extent);
  AnalysedFunction Located;
  keep(std::move(*Read), format::NoTag, Source, Located);
  Result.Code = Located.Read.Code[format::NoTag];
  Result.Listing = std::move(Located.Listings[format::NoTag]);
  Result.Built.Files = std::move(Source.Files);
  record(std::move(Built), Result.Built);
  return Result;
}

AnalysedFunction FunctionAnalyser::read(const Job &Job, bool WithListings) {
  machine::Function Code = decode(
      Job.Extent, Job.Described ? Job.Described->TargetCPU
                                : Debug.producerAt(Job.Extent.Begin).TargetCPU);
  AnalysedFunction Function;
  if (Job.Described)
    tie(Job, Code, WithListings, Function);
  else if (Code.numLoops())
    recover(Job, Code, WithListings, Function);
  return Function;
}

} // namespace loopreport::binary
