//===- Binary.cpp - What a module's ELF file says -------------------------===//
//
// Decides how much of a module to read, and runs the readers in order.
//
//===----------------------------------------------------------------------===//

#include "tools/binary/Analysis.h"
#include "tools/binary/GccRecords.h"
#include "tools/binary/Owners.h"
#include "tools/binary/SourcePaths.h"
#include "tools/profile/DebugFile.h"

#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Parallel.h"
#include "llvm/Support/Path.h"

#include <atomic>

using namespace llvm;

namespace loopreport::binary {
namespace {

/// In a run, a module with more code is read only where it was sampled.
constexpr uint64_t LargestWholeModule = 8 << 20;

/// Stays open for as long as a listing may be asked for.
class Loader {
public:
  Loader(OpenElf Opened, profile::Module Module, Request Asked)
      : Opened(std::move(Opened)), File(*this->Opened.File),
        Module(std::move(Module)), Asked(std::move(Asked)) {}

  Binary load(StringRef Path) {
    if (StringRef Why = Asked.Static ? whyNoCode(File) : ""; !Why.empty()) {
      Result.Problem = Why;
      return std::move(Result);
    }
    KnownModule *Known = findKnown();
    if (Known && Known->Described)
      Result.Functions = *Known->Described;
    else if (Error Failure = readFacts(File).moveInto(Result.Functions))
      Result.Problem = toString(std::move(Failure));
    else if (Known)
      Known->Described = Result.Functions;
    bool System =
        !Asked.Static && !Module.External && systemLibrary(Module.Path);
    bool Installed = !Module.External && isInstalled(Module.Path);
    if (Result.Functions.empty() && Asked.Samples.empty() && !Asked.Static &&
        (System || Installed))
      return std::move(Result);

    openDebugFile(Path);
    const ElfFile &Described = Separate.File ? *Separate.File : File;
    Symbols = readSymbols(File, Described);
    addUnwindRanges(File, ModuleImage(File, Symbols), Symbols);
    Image.emplace(File, Symbols);
    Result.Symbols = Symbols;
    nameCalls();
    // A system library's lines would cost more than all the rest.
    Dwarf = openDwarf(System ? File : Described);
    Paths.emplace(Result.Functions);
    if (!survives([&] { readLineTables(*Dwarf.Context, *Paths, Result); })) {
      Result.Problem = "its line tables are damaged; rebuild it";
      Result.Tags.clear();
      for (Function &Function : Result.Functions)
        Function.Tagged = false;
      return std::move(Result);
    }
    Result.IsUsers = !Result.Functions.empty() || Asked.Static ||
                     Module.External ||
                     (!System && !Installed &&
                      (isProgram(File) || Dwarf.Context->getNumCompileUnits()));
    Debug.emplace(*Dwarf.Context, *Paths);
    addRegions();
    if (Result.IsUsers)
      addBuilds();
    if (!System && Result.Problem.empty())
      analyse(Known);
    return std::move(Result);
  }

  std::vector<machine::Line> list(uint32_t Function, uint32_t Tag) {
    auto Found = JobOfFunction.find(Function);
    if (Found == JobOfFunction.end())
      return {};
    auto [Read, New] = Listings.try_emplace(Function);
    if (New)
      Read->second = lister().read(Jobs[Found->second], true).Listings;
    return Read->second[Tag];
  }

  std::optional<Body> readBody(uint64_t Address, bool WithListing) {
    const Symbol *Holder = Debug ? rangeAt(Symbols, Address) : nullptr;
    if (!Holder || Image->isStub(Holder->Begin))
      return std::nullopt;
    return lister().readBody({Holder->Begin, Holder->End}, WithListing);
  }

  facts::SourcePosition locate(uint64_t Address) {
    return sourceAround(Address).userPosition(Address);
  }

  std::vector<InlinedFrame> framesAt(uint64_t Address) {
    const FunctionSource &Source = sourceAround(Address);
    if (Source.Rows.empty())
      return {};
    const SourceRow &Row = Source.rowAt(Address);
    std::vector<InlinedFrame> Frames;
    facts::Site Where = Row.Where;
    for (uint32_t In = Row.Scope; In; In = Source.Scopes[In].Parent)
      Frames.push_back(
          {Source.Scopes[In].Name,
           Source.positionOf(std::exchange(Where, Source.Scopes[In].Call))});
    Frames.push_back({"", Source.positionOf(Where)});
    return Frames;
  }

private:
  /// A stripped copy has the same build ID, but another size.
  KnownModule *findKnown() const {
    if (!Asked.Known || Module.BuildId.empty())
      return nullptr;
    std::shared_ptr<KnownModule> &Found = (*Asked.Known)[formatv(
        "{0} {1} {2} {3} {4} {5} {6} {7}", Module.BuildId,
        File.getData().size(), Module.StoredDebugFile.empty(),
        Asked.Samples.empty(), Asked.VectorBits,
        Asked.Cpu ? Asked.Cpu->Name : "", Asked.WhyNoCpu, Module.Path)];
    if (!Found)
      Found = std::make_shared<KnownModule>();
    return Found.get();
  }

  FunctionAnalyser &lister() {
    return Lister ? *Lister
                  : Lister.emplace(*Image, *Debug, Module.Path, Asked);
  }

  const FunctionSource &sourceAround(uint64_t Address) {
    const Symbol *Holder = Debug ? rangeAt(Symbols, Address) : nullptr;
    auto [Source, New] = SourceByFunction.try_emplace(Holder);
    if (New && Holder)
      Source->second = Debug->sourceOf({Holder->Begin, Holder->End});
    return Source->second;
  }

  void openDebugFile(StringRef Path) {
    if (findSection(File, ".debug_line") || findSection(File, ".zdebug_line"))
      return;
    std::string Found = Module.StoredDebugFile;
    if (Found.empty())
      Found = profile::findDebugFile(Path, Module.Path, Asked.DebugDirectories)
                  .value_or("");
    Separate = orDefault(openElf(Found, Module.BuildId));
  }

  void nameCalls() {
    for (uint64_t Address : Asked.Calls)
      if (StringRef Name = Image->calleeOfCallAt(Address); !Name.empty())
        Result.Callees[Address] = Name;
    std::map<uint64_t, Symbol> Stubs;
    for (uint64_t Address : make_first_range(Asked.Samples))
      if (std::optional<Symbol> Stub = Image->stubAround(Address))
        Stubs[Stub->Begin] = *Stub;
    addSymbols(Result.Symbols, std::move(Stubs));
  }

  bool isSampled(machine::Range Code) const {
    auto First = Asked.Samples.lower_bound(Code.Begin);
    return First != Asked.Samples.end() && First->first < Code.End;
  }

  bool isSampled(const Symbol &Symbol) const {
    return isSampled(machine::Range{Symbol.Begin, Symbol.End});
  }

  void addRegions() {
    for (Symbol &Symbol : Result.Symbols) {
      if (!Symbol.Line || !isSampled(Symbol))
        continue;
      machine::Range Code{Symbol.Begin, Symbol.End};
      const FunctionSource &Source = sourceAround(Symbol.Begin);
      Symbol.Declared = Debug->fortranNameAt(Symbol.Begin, Symbol.Name);
      // A function with no prologue may start with code that was inlined.
      if (const SourceRow &First = Source.rowAt(Symbol.Begin);
          First.Scope && First.Where.Line == Symbol.Line)
        if (facts::Site Call = Source.project(First, 0); Call.Line) {
          Symbol.File = Source.Files[Call.File].Path;
          Symbol.Line = Call.Line;
        }
      for (facts::Region Lines : Source.regions(Code, 0, /*WithItsOwn=*/true))
        Symbol.Regions.push_back(
            {Source.Files[Lines.File].Path, Lines.First, Lines.Last});
      for (const Scope &Copy : drop_begin(Source.Scopes))
        Symbol.Inlined.insert(Copy.Name);
    }
  }

  void addBuilds() {
    std::map<uint64_t, const facts::Function *> Described;
    for (const Function &Function : Result.Functions)
      Described[Function.Address] = &Function.Facts;
    std::map<std::pair<std::string, std::string>, uint64_t> SamplesByBuild;
    for (const Symbol &Symbol : Result.Symbols) {
      Producer Built = Debug->producerAt(Symbol.Begin);
      // Clang records no switches unless asked, but the plugin's facts give two
      // of them.
      if (auto Found = Described.find(Symbol.Begin);
          Built.Flags.empty() && Found != Described.end()) {
        const facts::Function &Facts = *Found->second;
        Built.Compiler = Facts.Compiler;
        Built.Flags = "-" + Facts.OptLevel;
        if (!Facts.TargetCPU.empty())
          Built.Flags += " -march=" + Facts.TargetCPU;
      }
      if (Built.Flags.empty() && (Built.Compiler.empty() || !Described.empty()))
        continue;
      uint64_t &Samples = SamplesByBuild[{Built.Compiler, Built.Flags}];
      for (auto At = Asked.Samples.lower_bound(Symbol.Begin);
           At != Asked.Samples.end() && At->first < Symbol.End; ++At)
        Samples += Asked.Calls.contains(At->first) ? 0 : At->second;
    }
    for (const auto &[How, Samples] : SamplesByBuild)
      Result.Builds.push_back({sys::path::filename(Module.Path).str(),
                               How.first, How.second, Samples});
  }

  void addDescribedJobs() {
    std::map<uint32_t, std::vector<TagRange>> Tags;
    for (const TagRange &Tag : Result.Tags)
      if (const Symbol *Holder = rangeAt(Result.Symbols, Tag.Begin);
          !Holder || !Holder->PartOf)
        Tags[Tag.Function].push_back(Tag);
    for (auto &[Index, Own] : Tags) {
      JobOfFunction[Index] = Jobs.size();
      Jobs.push_back({{Own.front().Begin, Own.back().End},
                      "",
                      Outline(Result.Functions[Index].Facts),
                      std::move(Own)});
    }
  }

  void addRecoveryJobs() {
    uint64_t Bytes = 0;
    for (const Symbol &Symbol : Result.Symbols)
      Bytes += Symbol.End - Symbol.Begin;
    bool Whole =
        Asked.Static || (Result.IsUsers && Bytes <= LargestWholeModule);
    // Most of the code that has no lines there is the C library's, or Flang's.
    bool HoldsFlangs = any_of(Result.Symbols, [](const Symbol &Symbol) {
      return StringRef(Symbol.Name).starts_with("_FortranA");
    });
    bool UserHasLines =
        !Result.Tags.empty() ||
        (HoldsFlangs && any_of(Result.Symbols, std::mem_fn(&Symbol::Line)));
    bool HoldsLibc = (!Asked.Static && isStaticProgram(File)) ||
                     (HoldsFlangs && UserHasLines);
    for (Symbol &Symbol : Result.Symbols) {
      Symbol.Analysed = rangeAt(Result.Tags, Symbol.Begin);
      if (Symbol.Analysed || Image->isStub(Symbol.Begin) ||
          Image->bytesAt(Symbol.Begin).empty() ||
          (!systemLibrary(Module.Path) &&
           systemFunction(Symbol.Name, Symbol.Line)) ||
          (HoldsLibc && UserHasLines && !Symbol.Line) ||
          !(isSampled(Symbol) || (Whole && (Symbol.Line || !HoldsLibc))))
        continue;
      Symbol.Analysed = true;
      Jobs.push_back(
          {{Symbol.Begin, Symbol.End}, Symbol.Name, std::nullopt, {}});
    }
  }

  std::vector<AnalysedFunction> runJobs(KnownModule *Known) {
    std::vector<AnalysedFunction> Results(Jobs.size());
    std::vector<size_t> Open;
    for (auto [Index, Job] : enumerate(Jobs))
      if (Known && !isSampled(Job.Extent) &&
          Known->Unsampled.contains(Job.Extent.Begin))
        Results[Index] = Known->Unsampled[Job.Extent.Begin];
      else
        Open.push_back(Index);
    std::atomic<size_t> Next = 0;
    constexpr size_t JobsPerThread = 64;
    parallelFor(0,
                std::min(parallel::getThreadCount(),
                         divideCeil(Open.size(), JobsPerThread)),
                [&](size_t) {
                  FunctionAnalyser Reader(*Image, *Debug, Module.Path, Asked);
                  for (size_t At = 0; (At = Next++) < Open.size();)
                    Results[Open[At]] = Reader.read(Jobs[Open[At]]);
                });
    for (size_t Index : Open)
      if (Known && !isSampled(Jobs[Index].Extent))
        Known->Unsampled[Jobs[Index].Extent.Begin] = Results[Index];
    return Results;
  }

  void analyse(KnownModule *Known) {
    Result.Kind = File.getArch();
    addDescribedJobs();
    addRecoveryJobs();
    if (Jobs.empty())
      return;
    std::vector<AnalysedFunction> Results = runJobs(Known);
    for (auto [Index, AnalysedFunction] : enumerate(Results)) {
      if (Jobs[Index].Described) {
        Function &Function =
            Result.Functions[Jobs[Index].Tags.front().Function];
        Function.Code = std::move(AnalysedFunction.Read.Code);
        Function.VectorBits = AnalysedFunction.Read.VectorBits;
        if (!Function.Facts.TargetVectorBits)
          Function.Facts.TargetVectorBits = Function.VectorBits;
      } else if (AnalysedFunction.Read.Recovered) {
        auto Number = static_cast<uint32_t>(Result.Functions.size());
        JobOfFunction[Number] = Index;
        Result.Functions.push_back(std::move(AnalysedFunction.Read));
        for (TagRange Tag : AnalysedFunction.Tags)
          Result.Tags.push_back({Tag.Begin, Tag.End, Number, Tag.Tag});
      }
    }
    std::ranges::sort(Result.Tags, {}, &TagRange::Begin);
    if (!Asked.VectorBits)
      shareTarget();
    addGccRemarks();
  }

  /// Records are large, so only sampled functions get them.
  void addGccRemarks() {
    GccRecords Records(Module.Path, Module.ModifiedNs);
    for (Function &Function : Result.Functions)
      if (const Symbol *Holder = rangeAt(Result.Symbols, Function.Address);
          Function.Recovered && Holder &&
          (Asked.Static || isSampled(*Holder)) &&
          StringRef(Function.Facts.Flags)
              .contains("-fsave-optimization-record"))
        Records.addRemarks(Debug->unitAt(Function.Address), Function.Facts);
  }

  /// A function with no record of its target is taken to be built for the
  /// widest vectors that its compiler's other functions use.
  void shareTarget() {
    auto Unrecorded =
        make_filter_range(Result.Functions, [](const Function &Function) {
          return Function.Recovered && Function.Facts.TargetCPU.empty();
        });
    StringMap<uint32_t> Widest;
    for (const Function &Function : Unrecorded) {
      uint32_t &Bits = Widest[Function.Facts.Compiler];
      Bits = std::max(Bits, Function.VectorBits);
    }
    for (Function &Function : Unrecorded)
      Function.VectorBits = Function.Facts.TargetVectorBits =
          Widest[Function.Facts.Compiler];
  }

  OpenElf Opened;
  const ElfFile &File;
  OpenElf Separate;
  profile::Module Module;
  Request Asked;
  /// The symbols that Image refers to.
  std::vector<Symbol> Symbols;
  std::optional<ModuleImage> Image;
  OpenDwarf Dwarf;
  std::optional<SourcePaths> Paths;
  std::optional<DebugInfo> Debug;
  std::vector<Job> Jobs;
  std::map<uint32_t, size_t> JobOfFunction;
  /// A function is listed whole, so its other loops are kept, by tag.
  std::optional<FunctionAnalyser> Lister;
  std::map<uint32_t, std::map<uint32_t, std::vector<machine::Line>>> Listings;
  std::map<const Symbol *, FunctionSource> SourceByFunction;
  Binary Result;
};

} // namespace

Expected<Binary> load(StringRef Path, const profile::Module &Module,
                      const Request &Request) {
  Expected<OpenElf> Opened = openElf(Path, Module.BuildId);
  if (!Opened)
    return Opened.takeError();
  auto Reader = std::make_shared<Loader>(std::move(*Opened), Module, Request);
  Binary Result = Reader->load(Path);
  if (Result.Functions.empty() && !Result.IsUsers)
    return Result;
  Result.FramesAt = std::bind_front(&Loader::framesAt, Reader);
  Result.List = std::bind_front(&Loader::list, Reader);
  Result.ReadBody = std::bind_front(&Loader::readBody, Reader);
  Result.Locate = std::bind_front(&Loader::locate, Reader);
  return Result;
}

} // namespace loopreport::binary
