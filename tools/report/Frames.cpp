//===- Frames.cpp - What each sampled address is --------------------------===//
//
// Names are demangled here, and only for what was sampled.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Frames.h"

#include "passes/facts/Names.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace loopreport::report {
namespace {

constexpr StringLiteral LibcWaits[] = {
    "pthread_spin_lock", "pthread_barrier_wait", "pthread_cond_wait",
    "pthread_cond_timedwait", "sched_yield"};

/// Parts of the names of OpenMP entry points that do work for their caller.
constexpr StringLiteral OpenMPWork[] = {
    "_dispatch_", "_for_static_",       "_atomic", "_alloc",
    "omp_get_",   "_global_thread_num", "_next"};

Category categorize(StringRef Module, const binary::Binary &Binary,
                    uint64_t Address) {
  if (std::optional<Category> Owner = binary::systemLibrary(Module))
    return *Owner;
  const binary::Symbol *Symbol = binary::rangeAt(Binary.Symbols, Address);
  if (Symbol && !Symbol->Analysed)
    if (std::optional<Category> Owner =
            binary::systemFunction(Symbol->Name, Symbol->Line))
      return *Owner;
  return Binary.IsUsers ? Category::User : Category::Other;
}

std::string readable(StringRef Symbol) {
  return Symbol.consume_back("@plt") ? facts::sourceName(Symbol) + "@plt"
                                     : facts::sourceName(Symbol);
}

void merge(Function &Function, const binary::Symbol &Part) {
  Function.Where.Line = std::min(Function.Where.Line, Part.Line);
  Function.Inlined.insert(Part.Inlined.begin(), Part.Inlined.end());
  for (const Region &Lines : Part.Regions)
    if (!is_contained(Function.Regions, Lines))
      Function.Regions.push_back(Lines);
}

bool isOpenMPWork(StringRef Name) {
  return any_of(OpenMPWork,
                [&](StringRef Part) { return Name.contains(Part); });
}

} // namespace

std::string moduleName(const profile::Module &Module) {
  return sys::path::filename(Module.Path).str();
}

Function describeFunction(const profile::Module &Module,
                          const binary::Symbol &Symbol) {
  Function Function;
  Function.Module = moduleName(Module);
  Function.Name = Symbol.Name.empty()
                      ? binary::offsetName(Module.Path, Symbol.Begin)
                      : readable(facts::withoutOutlining(Symbol.Name));
  if (!Symbol.Declared.empty())
    Function.Name = Symbol.Declared;
  if (Symbol.Line)
    Function.Where = {Symbol.File, sys::path::filename(Symbol.File).str(),
                      Symbol.Line, 0};
  Function.Regions = Symbol.Regions;
  Function.Inlined = Symbol.Inlined;
  return Function;
}

Frames::Frames(const profile::Profile &Profile,
               ArrayRef<binary::Binary> Binaries, const Inventory &Loops,
               const Counters &Counted)
    : Profile(Profile), Binaries(Binaries), Loops(Loops), Counted(Counted),
      NeverRan(Loops.Copies.size()), Known(Binaries.size() + 1) {
  // A kill, or the edge of a region of interest, may cut a thread's only entry.
  if (any_of(Profile.Processes, [](const profile::Process &Process) {
        return !Process.Complete || Process.Delayed ||
               (Process.HasRegionOfInterest && Process.Threads.size() > 1);
      }))
    return;
  for (auto [Index, Holder] : enumerate(Loops.Copies))
    NeverRan[Index] =
        Counted.evaluateTrips(Holder, Holder.Facts->Entries) == 0U &&
        Counted.evaluateTrips(Holder, Holder.Facts->Iterations) == 0U;
}

/// The version with most iterations, of the nearest loop around Inner that ran.
std::optional<VersionRef> Frames::versionAround(uint32_t Inner) const {
  for (auto Outer = Loops.Copies[Inner].Parent; Outer;
       Outer = Loops.Copies[*Outer].Parent) {
    const Copy &Holder = Loops.Copies[*Outer];
    ArrayRef<facts::Version> Versions = Holder.Facts->Versions;
    const auto *Main =
        std::ranges::max_element(Versions, {}, [&](const facts::Version &Code) {
          return std::pair(hasOwnCode(Code.Kind),
                           Counted.evaluate(Holder, Code.Iterations));
        });
    if (!NeverRan[*Outer] && Main != Versions.end() && hasOwnCode(Main->Kind))
      return VersionRef(*Outer, Main - Versions.begin());
  }
  return std::nullopt;
}

uint32_t Frames::functionAt(profile::Frame Frame) {
  const binary::Symbol *Symbol = nullptr;
  uint64_t Start = 0;
  if (Frame.Module) {
    Symbol = binary::rangeAt(Binaries[*Frame.Module].Symbols, Frame.Address);
    Start = Symbol ? Symbol->Begin : Frame.Address;
  }
  auto [Entry, New] =
      FunctionByStart.try_emplace({Frame.Module, Start}, Functions.size());
  if (!New)
    return Entry->second;
  if (Symbol && !Symbol->Name.empty()) {
    auto [Named, First] = FunctionByName.try_emplace(
        {*Frame.Module, facts::withoutOutlining(Symbol->Name), Symbol->File},
        Entry->second);
    // Without a file, two static functions may only share a name.
    if (!First && (Symbol->Line || Outlined.contains(Named->second) ||
                   facts::withoutOutlining(Symbol->Name) != Symbol->Name)) {
      merge(Functions[Named->second], *Symbol);
      return Entry->second = Named->second;
    }
    if (facts::withoutOutlining(Symbol->Name) != Symbol->Name)
      Outlined.insert(Entry->second);
  }

  if (Frame.Module)
    Functions.push_back(describeFunction(
        Profile.Modules[*Frame.Module],
        Symbol ? *Symbol : binary::Symbol{Start, Start, "", "", 0}));
  else
    Functions.emplace_back().Name = "[code in no module]";
  return Entry->second;
}

std::vector<SourceFrame> Frames::sourceAt(profile::Frame Frame,
                                          StringRef Holder) const {
  std::vector<SourceFrame> Source;
  if (Frame.Module && Binaries[*Frame.Module].FramesAt)
    for (binary::InlinedFrame &Level :
         Binaries[*Frame.Module].FramesAt(Frame.Address))
      Source.push_back({std::move(Level.Function), Loops.locate(Level.Where)});
  Source.resize(std::max<size_t>(Source.size(), 1));
  Source.back().Function = Holder;
  return Source;
}

std::vector<SourceFrame> Frames::callsAround(const Copy &Loop) const {
  std::string Holder =
      facts::sourceName(facts::withoutOutlining(Loop.Function->Facts.Symbol));
  // The facts have the calls' lines, and the debug information their functions.
  std::vector<SourceFrame> Named;
  if (Loop.Facts->InlinedAt.size() > 1)
    for (const facts::Version &Version : Loop.Facts->Versions)
      if (auto Code = Loop.Function->Code.find(Version.Tag);
          Code != Loop.Function->Code.end()) {
        profile::Frame Start;
        Start.Module = Loop.Module;
        Start.Address = Code->second->Address;
        append_range(Named, sourceAt(Start, Holder));
      }
  std::vector<SourceFrame> Calls;
  for (facts::Site Call : Loop.Facts->InlinedAt) {
    Location Where = Loops.locate(Loop, Call);
    auto Known = find_if(Named, [&](const SourceFrame &Level) {
      return Level.Where.Line == Where.Line && Level.Where.File == Where.File;
    });
    Calls.push_back({Known == Named.end() ? Holder : Known->Function, Where});
  }
  return Calls;
}

const FrameInfo &Frames::resolve(profile::Frame Frame) {
  auto [Entry, New] =
      Known[Frame.Module ? *Frame.Module + 1 : 0].try_emplace(Frame.Address);
  FrameInfo &Info = Entry->second;
  if (!New)
    return Info;
  Info.Module = Frame.Module;
  Info.Address = Frame.Address;
  Info.Function = functionAt(Frame);
  Info.Source = Sources.size();
  Sources.push_back(sourceAt(Frame, Functions[Info.Function].Name));
  if (!Frame.Module)
    return Info;

  const binary::Binary &Binary = Binaries[*Frame.Module];
  Info.Owner =
      categorize(Functions[Info.Function].Module, Binary, Frame.Address);
  const binary::Symbol *Symbol = binary::rangeAt(Binary.Symbols, Frame.Address);
  Info.Analysed = Info.Owner == Category::User || (Symbol && Symbol->Analysed);
  if (const binary::TagRange *Range =
          binary::rangeAt(Binary.Tags, Frame.Address)) {
    const binary::Function &Holder = Binary.Functions[Range->Function];
    Info.Version = Loops.versionOf(Holder, Range->Tag);
    auto Code = Holder.Code.find(Range->Tag);
    if (Code != Holder.Code.end())
      Info.Code = Code->second.get();
    Info.Spins = Info.Code && Info.Code->Spins;
    if (Info.Version && NeverRan[Info.Version->first]) {
      Info.Version = versionAround(Info.Version->first);
      Info.Spins = false;
    }
  }
  if (auto Call = Binary.Callees.find(Frame.Address);
      Call != Binary.Callees.end())
    Info.Callee = readable(Call->second);
  return Info;
}

const FrameInfo *innermostInLoop(CallStack Stack) {
  Stack = Stack.drop_until(
      [](const FrameInfo *Frame) { return Frame->Version.has_value(); });
  return Stack.empty() ? nullptr : Stack.front();
}

bool Frames::isWaiting(CallStack Stack) const {
  if (const FrameInfo *InLoop = innermostInLoop(Stack); InLoop && InLoop->Spins)
    return true;
  CallStack Library = Stack.take_until(
      [](const FrameInfo *Frame) { return Frame->Owner == Category::User; });
  if (any_of(Library,
             [](const FrameInfo *Frame) {
               return Frame->Owner == Category::MPI;
             }) ||
      (!Library.empty() && Library.size() < Stack.size() &&
       is_contained(LibcWaits, Stack[Library.size()]->Callee)))
    return true;

  // OpenMP's runtime is also below every parallel region, so it is waiting only
  // when nothing but libc runs above it.
  Stack = Stack.drop_while(
      [](const FrameInfo *Frame) { return Frame->Owner == Category::Libc; });
  if (Stack.empty() || Stack.front()->Owner != Category::OpenMP)
    return false;
  for (const FrameInfo *Frame : Stack) {
    if (Frame->Owner != Category::OpenMP)
      return !isOpenMPWork(Frame->Callee);
    if (isOpenMPWork(Functions[Frame->Function].Name))
      return false;
  }
  return true;
}

} // namespace loopreport::report
