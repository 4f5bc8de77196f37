//===- Inventory.cpp - Which copies are one source loop -------------------===//
//
// An id hashes only the base name of its file, so a/util.c and b/util.c can
// share one. Unless the two files have the same text, such loops stay apart,
// and the end of each path extends its id.
//
//===----------------------------------------------------------------------===//

#include "tools/report/Inventory.h"

#include "runtime/Format.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <set>

using namespace llvm;

namespace loopreport::report {
namespace {

/// For each of Count different things, Name(Index, N) with the least N that
/// gives no other thing the same name.
std::vector<std::string>
shortestNames(size_t Count, function_ref<std::string(size_t, size_t)> Name) {
  std::vector<std::string> Names(Count);
  std::vector<bool> Done(Count);
  for (size_t N = 1; is_contained(Done, false); ++N) {
    StringMap<unsigned> Uses;
    for (size_t I = 0; I < Count; ++I)
      ++Uses[Name(I, N)];
    for (size_t I = 0; I < Count; ++I)
      if (!Done[I]) {
        Names[I] = Name(I, N);
        Done[I] = Uses[Names[I]] == 1;
      }
  }
  return Names;
}

} // namespace

Inventory::Inventory(ArrayRef<binary::Binary> Binaries) {
  addFiles(Binaries);
  // Records of vanished loops come last, to add only what no other describes.
  for (bool Vanished : {false, true})
    for (auto [Module, Binary] : enumerate(Binaries))
      for (auto [Number, Function] : enumerate(Binary.Functions))
        if (Function.Facts.Symbol.empty() == Vanished)
          addFunction(Module, Number, Function);
  separateIds();
}

void Inventory::addFiles(ArrayRef<binary::Binary> Binaries) {
  // A build that compiles each file in a sandbox has one header under many
  // paths. Paths are one file if they have the same text and share a function.
  StringSet<> AllPaths;
  EquivalenceClasses<StringRef> SameFile;
  std::map<std::tuple<StringRef, StringRef, std::string>, StringRef> PathOfLoop;
  for (const binary::Binary &Binary : Binaries)
    for (const binary::Function &Function : Binary.Functions) {
      for (const facts::SourceFile &File : Function.Facts.Files)
        if (auto [Entry, New] = NormalPaths.try_emplace(File.Path); New) {
          SmallString<256> Normal(File.Path);
          // The plugin leaves `..` only where a symbolic link gives it meaning.
          sys::path::remove_dots(Normal);
          Entry->second = Normal.str();
          SameFile.insert(AllPaths.insert(Normal).first->getKey());
        }
      for (const facts::Loop &Facts : Function.Facts.Loops) {
        const facts::SourceFile &File = Function.Facts.Files[Facts.Where.File];
        const std::string &Path = NormalPaths[File.Path];
        if (File.MD5.empty())
          continue;
        std::string Name = shortFunctionName(Facts.SourceFunction);
        StringRef Other =
            PathOfLoop.try_emplace({File.MD5, Facts.Id, Name}, Path)
                .first->second;
        if (Other != Path)
          SameFile.unionSets(Other, Path);
      }
    }

  std::set<StringRef> Distinct;
  for (auto &Entry : NormalPaths) {
    StringRef First = *std::min_element(SameFile.findLeader(Entry.second),
                                        SameFile.member_end());
    Entry.second = First;
    Distinct.insert(First);
  }
  std::vector<StringRef> Paths(Distinct.begin(), Distinct.end());
  std::vector<std::string> Short =
      shortestNames(Paths.size(), [&](size_t I, size_t N) {
        return pathEnd(Paths[I], N).str();
      });
  for (auto [Path, Name] : zip(Paths, Short))
    ShortPaths[Path] = Name;
}

void Inventory::addFunction(uint32_t Module, uint32_t Number,
                            const binary::Function &Function) {
  std::vector<uint32_t> Indices;
  for (const facts::Loop &Facts : Function.Facts.Loops) {
    Copy Added{Module, &Function, &Facts, 0, std::nullopt, Number};
    auto [Path, UserPath] = pathsOf(Added);
    auto [Entry, New] =
        RowByKey.try_emplace({Facts.Id, Path, UserPath}, Rows.size());
    Added.Row = Entry->second;
    if (New) {
      Rows.push_back({Facts.Id, {}});
    } else if (Function.Facts.Symbol.empty()) {
      Indices.push_back(Rows[Added.Row].Copies.front());
      continue;
    }
    if (Facts.Parent)
      Added.Parent = Indices[*Facts.Parent];
    uint32_t Index = Copies.size();
    for (auto [Number, Version] : enumerate(Facts.Versions))
      if (Version.Tag >= format::FirstVersionTag)
        ByTag.try_emplace({&Function, Version.Tag}, Index, Number);
    Indices.push_back(Index);
    Rows[Added.Row].Copies.push_back(Index);
    Copies.push_back(Added);
  }
}

std::pair<StringRef, StringRef> Inventory::pathsOf(const Copy &Copy) const {
  const facts::Loop &Facts = *Copy.Facts;
  return {path(Copy, Facts.Where.File),
          Facts.UserSite ? path(Copy, Facts.UserSite->File) : ""};
}

void Inventory::separateIds() {
  StringMap<SmallVector<Row *, 1>> ById;
  for (Row &Row : Rows)
    ById[Row.Id].push_back(&Row);
  for (const auto &Entry : ById) {
    ArrayRef<Row *> Sharing = Entry.second;
    if (Sharing.size() == 1)
      continue;
    std::vector<std::string> Ends =
        shortestNames(Sharing.size(), [&](size_t I, size_t N) {
          auto [Path, UserPath] = pathsOf(Copies[Sharing[I]->Copies.front()]);
          return (Twine(pathEnd(Path, N).size()) + ":" + pathEnd(Path, N) +
                  pathEnd(UserPath, N))
              .str();
        });
    for (auto [Row, End] : zip(Sharing, Ends))
      Row->Id += "-" + utohexstr(Lo_32(xxh3_64bits(End)), /*LowerCase=*/true);
  }
}

std::optional<VersionRef> Inventory::versionOf(const binary::Function &Function,
                                               uint32_t Tag) const {
  auto Found = ByTag.find({&Function, Tag});
  return Found == ByTag.end() ? std::nullopt : std::optional(Found->second);
}

StringRef Inventory::path(const Copy &Copy, uint32_t File) const {
  return NormalPaths.at(Copy.Function->Facts.Files[File].Path);
}

Location Inventory::locate(const facts::SourcePosition &Where) const {
  auto Known = NormalPaths.find(Where.File);
  if (Known == NormalPaths.end())
    return {Where.File, sys::path::filename(Where.File).str(), Where.Line,
            Where.Column};
  return {Known->second, ShortPaths.at(Known->second), Where.Line,
          Where.Column};
}

Location Inventory::locate(const Copy &Copy, facts::Site Where) const {
  if (!Where.Line)
    return {};
  StringRef Path = path(Copy, Where.File);
  return {Path.str(), ShortPaths.at(Path), Where.Line, Where.Column};
}

} // namespace loopreport::report
