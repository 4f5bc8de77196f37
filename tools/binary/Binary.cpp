//===- Binary.cpp - Loading a profile's modules ---------------------------===//
//
// The profile's own copy of a module comes first. The file that the program
// loaded serves only if its build ID shows that it is still the same.
//
//===----------------------------------------------------------------------===//

#include "tools/binary/Readers.h"
#include "tools/profile/Profile.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace loopreport::binary {
namespace {

void sortUnique(std::vector<uint64_t> &Addresses) {
  sort(Addresses);
  Addresses.erase(llvm::unique(Addresses), Addresses.end());
}

std::vector<Sampled> sampledAddresses(const profile::Profile &Profile) {
  std::vector<Sampled> ByModule(Profile.Modules.size());
  for (const profile::Process &Process : Profile.Processes)
    for (const profile::Thread &Thread : Process.Threads)
      for (const profile::Stack &Stack : Thread.Stacks)
        for (auto [Depth, Frame] : enumerate(Stack.Frames)) {
          if (!Frame.Module)
            continue;
          ByModule[*Frame.Module].All.push_back(Frame.Address);
          if (Depth > 0)
            ByModule[*Frame.Module].Calls.push_back(Frame.Address);
        }
  for (Sampled &Addresses : ByModule) {
    sortUnique(Addresses.All);
    sortUnique(Addresses.Calls);
  }
  return ByModule;
}

bool hasCounters(const profile::Profile &Profile, uint32_t Module) {
  for (const profile::Process &Process : Profile.Processes)
    for (const profile::Thread &Thread : Process.Threads)
      for (const profile::CounterBlock &Block : Thread.Counters)
        if (Block.Module == Module)
          return true;
  return false;
}

Expected<Binary> loadModule(const profile::Module &Module,
                            const Sampled &Addresses) {
  std::string Why = "the profile holds no copy of it";
  if (!Module.StoredCopy.empty()) {
    Expected<Binary> Stored =
        load(Module.StoredCopy, Module.BuildId, Addresses);
    if (Stored)
      return Stored;
    Why = "its copy " + Module.StoredCopy + " is damaged (" +
          toString(Stored.takeError()) + ")";
  }
  if (!Module.BuildId.empty())
    if (std::optional<Binary> Original =
            expectedToStdOptional(load(Module.Path, Module.BuildId, Addresses)))
      return std::move(*Original);
  return createStringError(Why + ", and the file that ran is gone or may have "
                                 "changed; run the program again");
}

} // namespace

Expected<Binary> load(StringRef Path, StringRef BuildId,
                      const Sampled &Addresses) {
  if (!sys::fs::is_regular_file(Path))
    return createStringError("not a file");
  auto Owner = object::ObjectFile::createObjectFile(Path);
  if (!Owner)
    return Owner.takeError();
  const auto *File = dyn_cast<ElfFile>(Owner->getBinary());
  if (!File)
    return createStringError("not an ELF file");
  if (!BuildId.empty() &&
      !BuildId.equals_insensitive(toHex(object::getBuildID(File))))
    return createStringError("another build ID");

  Binary Result;
  if (Error Failure = readFacts(*File).moveInto(Result.Functions))
    Result.Problem = toString(std::move(Failure));
  if (Result.Functions.empty() && Addresses.All.empty())
    return Result;

  Result.Symbols = readSymbols(*File);
  nameCalls(*File, Addresses, Result);

  // Debug information that cannot be read leaves functions untagged, which the
  // report says in its own words.
  auto Ignore = [](Error Failure) { consumeError(std::move(Failure)); };
  std::unique_ptr<DWARFContext> Dwarf =
      DWARFContext::create(*File, DWARFContext::ProcessDebugRelocations::Ignore,
                           nullptr, "", Ignore, Ignore);
  std::vector<uint64_t> Wanted = Addresses.All;
  for (const Function &Described : Result.Functions)
    if (Described.Address)
      Wanted.push_back(Described.Address);
  addUnwindRanges(*Dwarf, Wanted, Result.Symbols);
  readLineTables(*Dwarf, Result);
  return Result;
}

std::vector<Binary> loadModules(const profile::Profile &Profile) {
  std::vector<Sampled> Addresses = sampledAddresses(Profile);
  std::vector<Binary> Binaries(Profile.Modules.size());
  for (auto [Index, Module] : enumerate(Profile.Modules)) {
    Binary &Result = Binaries[Index];
    if (Error Failure = loadModule(Module, Addresses[Index]).moveInto(Result)) {
      // A system library that is gone costs only names: offsets stand in.
      std::string Why = toString(std::move(Failure));
      if (!Module.StoredCopy.empty() || hasCounters(Profile, Index))
        Result.Problem = Why;
    }
    if (!Result.Problem.empty())
      Result.Problem =
          "cannot read the loops of " + Module.Path + ": " + Result.Problem;
  }
  return Binaries;
}

} // namespace loopreport::binary
