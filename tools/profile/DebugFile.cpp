//===- DebugFile.cpp - Debug information kept in another file -------------===//

#include "tools/profile/DebugFile.h"
#include "runtime/Format.h"
#include "tools/profile/StoredModule.h"
#include "tools/support/Errors.h"
#include "tools/support/Files.h"
#include "tools/support/OutOfMemory.h"
#include "tools/support/Replace.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/CRC.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using object::ObjectFile;

namespace loopreport::profile {
namespace {

constexpr StringLiteral SystemRoot = "/usr/lib/debug";

struct DebugLink {
  std::string Name;
  uint32_t Crc = 0;
};

/// Holds no binary if Path is not an ELF file.
object::OwningBinary<ObjectFile> openElf(StringRef Path) {
  if (sys::fs::is_regular_file(Path))
    if (auto File =
            optionalUnlessOutOfMemory(ObjectFile::createObjectFile(Path)))
      if (File->getBinary()->isELF())
        return std::move(*File);
  return {};
}

/// Empty if there is no such section.
StringRef section(const ObjectFile &File, StringRef Name) {
  for (object::SectionRef Section : File.sections())
    if (expectedToOptional(Section.getName()) == Name)
      return expectedToOptional(Section.getContents()).value_or("");
  return {};
}

bool hasDwarf(const ObjectFile &File) {
  return !section(File, ".debug_info").empty() ||
         !section(File, ".zdebug_info").empty();
}

/// The section holds a file name, padding to 4 bytes, and that file's CRC.
std::optional<DebugLink> readDebugLink(const ObjectFile &File) {
  DataExtractor Data(section(File, ".gnu_debuglink"), File.isLittleEndian(), 0);
  uint64_t Offset = 0;
  StringRef Name = sys::path::filename(Data.getCStrRef(&Offset));
  Offset = alignTo(Offset, sizeof(uint32_t));
  if (Name.empty() ||
      !Data.isValidOffsetForDataOfSize(Offset, sizeof(uint32_t)))
    return std::nullopt;
  return DebugLink{Name.str(), Data.getU32(&Offset)};
}

/// The module's directory as it was named, and with symbolic links followed.
std::vector<std::string> directoriesOf(StringRef Module) {
  SmallString<256> Path(Module);
  if (sys::fs::make_absolute(Path))
    return {};
  std::vector<std::string> Found = {sys::path::parent_path(Path).str()};
  if (!sys::fs::real_path(Module, Path) &&
      sys::path::parent_path(Path) != Found.front())
    Found.push_back(sys::path::parent_path(Path).str());
  return Found;
}

std::vector<std::string> candidates(object::BuildIDRef Id,
                                    const std::optional<DebugLink> &Link,
                                    StringRef OriginalPath,
                                    std::vector<std::string> Roots) {
  Roots.emplace_back(SystemRoot);
  std::vector<std::string> Paths;
  auto Add = [&](StringRef Start, const auto &...Parts) {
    SmallString<256> Path(Start);
    sys::path::append(Path, Parts...);
    Paths.emplace_back(Path);
  };
  // A fetcher stops at the first file that exists, which may not match, so each
  // root has its own. LLVM has no public search by .gnu_debuglink.
  if (Id.size() > 1)
    for (const std::string &Root : Roots)
      if (auto Path = object::BuildIDFetcher({Root}).fetch(Id))
        Paths.push_back(std::move(*Path));
  if (!Link)
    return Paths;
  for (const std::string &Directory : directoriesOf(OriginalPath)) {
    Add(Directory, Link->Name);
    Add(Directory, ".debug", Link->Name);
    for (const std::string &Root : Roots)
      Add(Root, Directory, Link->Name);
  }
  for (const std::string &Root : Roots)
    Add(Root, Link->Name);
  return Paths;
}

bool matches(const ObjectFile &Debug, object::BuildIDRef Id,
             const std::optional<DebugLink> &Link) {
  // A stripped copy of the module has its build ID too.
  if (!hasDwarf(Debug) && Debug.symbols().empty())
    return false;
  object::BuildIDRef Own = object::getBuildID(&Debug);
  if (!Id.empty() && !Own.empty())
    return Id == Own;
  return Link && Link->Crc == crc32(arrayRefFromStringRef(Debug.getData()));
}

/// As the runtime does with the module itself.
void shareWithOtherProfiles(StringRef Directory, const std::string &Copy) {
  StringRef Parent = sys::path::parent_path(Directory);
  if (sys::path::filename(Parent) != format::DefaultParentDirectory)
    return;
  for (const std::string &Other : namesIn(Parent))
    if (Other != sys::path::filename(Directory) &&
        shareFile(Parent + "/" + Other + "/" + format::ModulesDirectory + "/" +
                      sys::path::filename(Copy),
                  Copy))
      return;
}

} // namespace

std::optional<std::string> findDebugFile(StringRef ElfPath,
                                         StringRef OriginalPath,
                                         ArrayRef<std::string> ExtraDirs) {
  auto Module = openElf(ElfPath);
  if (!Module.getBinary())
    return std::nullopt;
  object::BuildIDRef Id = object::getBuildID(Module.getBinary());
  std::optional<DebugLink> Link = readDebugLink(*Module.getBinary());
  for (std::string &Path : candidates(Id, Link, OriginalPath, ExtraDirs)) {
    if (sys::fs::equivalent(Path, OriginalPath))
      continue;
    auto Debug = openElf(Path);
    if (Debug.getBinary() && matches(*Debug.getBinary(), Id, Link))
      return std::move(Path);
  }
  return std::nullopt;
}

Error storeDebugFiles(const Profile &Profile, ArrayRef<std::string> ExtraDirs) {
  Error Failures = Error::success();
  for (const Module &Module : Profile.Modules) {
    auto Copy = openElf(Module.StoredCopy);
    if (!Copy.getBinary() || hasDwarf(*Copy.getBinary()))
      continue;
    std::optional<std::string> Path =
        findDebugFile(Module.StoredCopy, Module.Path, ExtraDirs);
    if (!Path || StringRef(*Path).starts_with(SystemRoot.str() + "/"))
      continue;
    std::string Stored = Module.StoredCopy + format::DebugFileSuffix;
    Error Failure = storeModule(*Path, Stored);
    shareWithOtherProfiles(Profile.Directory, Stored);
    Failures = joinErrors(std::move(Failures),
                          withContext("cannot store a copy of " + *Path + ": ",
                                      std::move(Failure),
                                      "; the report will need that file"));
  }
  return Failures;
}

} // namespace loopreport::profile
