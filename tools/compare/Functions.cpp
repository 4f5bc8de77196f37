//===- Functions.cpp - Which functions of several runs are one ------------===//
//
// They go by their names, less what a compiler adds to a clone. A run has only
// those that were on a sampled stack.
//
//===----------------------------------------------------------------------===//

#include "tools/compare/Steps.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::compare {
namespace {

/// `f.constprop.0` and `f(int) (.isra.0)` are clones; `libm.so.6+0x40` is none.
StringRef withoutClone(StringRef Name) {
  if (Name.contains("+0x") || Name.starts_with("["))
    return Name;
  return Name.contains('(') ? Name.take_front(Name.rfind(" (."))
                            : Name.take_front(Name.find('.', 1));
}

/// For each name, how many of a path's last components tell apart the files
/// that one run has a function of that name in.
StringMap<size_t> namesakes(ArrayRef<Input> Runs) {
  StringMap<size_t> Needed;
  for (const Input &Run : Runs) {
    StringMap<std::set<StringRef>> Files;
    for (const Function &Function : Run.Report->Functions) {
      StringRef Name = withoutClone(Function.Name);
      for (StringRef Other : Files[Name])
        if (Other != Function.Where.File)
          Needed[Name] =
              std::max(Needed[Name], sharedEnd(Other, Function.Where.File) + 1);
      Files[Name].insert(Function.Where.File);
    }
  }
  return Needed;
}

void markInlined(std::vector<Row> &Rows, ArrayRef<Input> Runs, size_t Run) {
  StringMap<std::set<std::string>> Holders;
  for (const Function &Function : Runs[Run].Report->Functions)
    for (const std::string &Name : Function.Inlined)
      if (bareFunctionName(Name) != bareFunctionName(Function.Name))
        Holders[Name].insert(shortFunctionName(withoutClone(Function.Name)));
  for (Row &Row : Rows) {
    StringRef Name =
        Runs[Row.Namer].Report->Functions[*Row.Cells[Row.Namer].Index].Name;
    // Line tables alone give an inlined function no scope or parameters.
    for (const std::string &Key :
         {withoutClone(Name).str(), bareFunctionName(Name)})
      if (auto Found = Holders.find(Key); Found != Holders.end()) {
        append_range(Row.Cells[Run].InlinedInto, Found->second);
        break;
      }
  }
}

} // namespace

std::vector<Row> matchFunctions(ArrayRef<Input> Runs) {
  StringMap<size_t> Needed = namesakes(Runs);
  std::vector<Row> Rows;
  using Key = std::pair<StringRef, StringRef>;
  auto KeyOf = [&](const Function &Function) {
    StringRef Name = withoutClone(Function.Name);
    return Key(Name, pathEnd(Function.Where.File, Needed.lookup(Name)));
  };
  // A function that some run has in several pieces is compared piece by piece.
  std::set<Key> InPieces;
  for (const Input &Run : Runs) {
    std::set<Key> Seen;
    for (const Function &Function : Run.Report->Functions)
      if (!Seen.insert(KeyOf(Function)).second)
        InPieces.insert(KeyOf(Function));
  }
  std::map<Key, std::vector<uint32_t>> RowsByKey;
  for (auto [Run, Given] : enumerate(Runs))
    for (auto [Index, Function] : enumerate(Given.Report->Functions)) {
      Key Own = KeyOf(Function);
      if (InPieces.contains(Own))
        Own.first = Function.Name;
      std::vector<uint32_t> &Places = RowsByKey[Own];
      auto Free = find_if(Places, [&](uint32_t Place) {
        return !Rows[Place].Cells[Run].Index;
      });
      if (Free == Places.end()) {
        Free = Places.insert(Free, Rows.size());
        Rows.push_back({std::vector<Cell>(Runs.size()), Run});
      }
      Rows[*Free].Cells[Run].Index = Index;
    }
  for (size_t Run = 0; Run < Runs.size(); ++Run)
    markInlined(Rows, Runs, Run);
  return Rows;
}

} // namespace loopreport::compare
