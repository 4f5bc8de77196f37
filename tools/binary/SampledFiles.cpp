//===- SampledFiles.cpp - The sources of a profile's hot code -------------===//

#include "tools/binary/SampledFiles.h"

#include "tools/binary/Owners.h"
#include "tools/binary/Readers.h"
#include "tools/binary/SourcePaths.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"

using namespace llvm;

namespace loopreport::binary {
namespace {

void addFilesOfUnits(DWARFContext &Dwarf, const DenseSet<uint64_t> &Addresses,
                     uint32_t Module, std::vector<SampledFile> &Files) {
  SetVector<DWARFCompileUnit *> Units;
  for (uint64_t Address : Addresses)
    if (DWARFCompileUnit *Unit = Dwarf.getCompileUnitForCodeAddress(Address))
      Units.insert(Unit);
  SourcePaths Paths({});
  for (DWARFCompileUnit *Unit : Units) {
    const DWARFDebugLine::LineTable *Table = Dwarf.getLineTableForUnit(Unit);
    if (!Table)
      continue;
    // A header that only declares things has no row.
    std::set<uint16_t> WithCode;
    for (const DWARFDebugLine::Row &Row : Table->Rows)
      WithCode.insert(Row.File);
    for (uint16_t File : WithCode) {
      std::string Path = Paths.resolve(*Table, File, Unit->getCompilationDir());
      if (Path.empty() || facts::isSystemHeader(Path))
        continue;
      Files.push_back({Path, "", Module});
      if (Table->Prologue.ContentTypes.HasMD5)
        Files.back().MD5 =
            Table->Prologue.getFileNameEntry(File).Checksum.digest().str();
    }
  }
}

} // namespace

std::vector<SampledFile> sampledFiles(const profile::Profile &Profile) {
  std::vector<DenseSet<uint64_t>> Addresses(Profile.Modules.size());
  for (const profile::Process &Process : Profile.Processes)
    for (const profile::Thread &Thread : Process.Threads)
      for (const profile::Frame &Frame : Thread.Frames)
        if (Frame.Module)
          Addresses[*Frame.Module].insert(Frame.Address);

  std::vector<SampledFile> Files;
  for (uint32_t Index = 0; Index < Profile.Modules.size(); ++Index) {
    const profile::Module &Module = Profile.Modules[Index];
    if (Addresses[Index].empty() || systemLibrary(Module.Path))
      continue;
    OpenElf Opened = orDefault(openElf(Module.StoredDebugFile.empty()
                                           ? Module.StoredCopy
                                           : Module.StoredDebugFile,
                                       Module.BuildId));
    if (!Opened.File)
      continue;
    OpenDwarf Dwarf = openDwarf(*Opened.File);
    survives([&] {
      addFilesOfUnits(*Dwarf.Context, Addresses[Index], Index, Files);
    });
  }
  return Files;
}

} // namespace loopreport::binary
