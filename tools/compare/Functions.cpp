//===- Functions.cpp - Which functions of several runs are one ------------===//
//
// They go by their names, less what a compiler adds to a clone. A run has only
// those that were on a sampled stack.
//
//===----------------------------------------------------------------------===//

#include "tools/compare/Steps.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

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

/// The names that several files of one run have a function of.
StringSet<> namesakes(ArrayRef<Input> Runs) {
  StringSet<> Names;
  for (const Input &Run : Runs) {
    StringMap<StringRef> Files;
    for (const Function &Each : Run.Of->Functions)
      if (Files.try_emplace(withoutClone(Each.Name), Each.Where.File)
              .first->second != Each.Where.File)
        Names.insert(withoutClone(Each.Name));
  }
  return Names;
}

void markInlined(std::vector<Row> &Rows, ArrayRef<Input> Runs, size_t Run) {
  StringMap<std::set<std::string>> Holders;
  for (const Function &Each : Runs[Run].Of->Functions)
    for (const std::string &Name : Each.Inlined)
      if (bareFunctionName(Name) != bareFunctionName(Each.Name))
        Holders[Name].insert(shortFunctionName(withoutClone(Each.Name)));
  for (Row &Each : Rows) {
    StringRef Name =
        Runs[Each.Namer].Of->Functions[*Each.Cells[Each.Namer].Index].Name;
    // Line tables alone give an inlined function no scope or parameters.
    for (const std::string &Key :
         {withoutClone(Name).str(), bareFunctionName(Name)})
      if (auto Found = Holders.find(Key); Found != Holders.end()) {
        append_range(Each.Cells[Run].InlinedInto, Found->second);
        break;
      }
  }
}

} // namespace

std::vector<Row> matchFunctions(ArrayRef<Input> Runs) {
  StringSet<> Ambiguous = namesakes(Runs);
  std::vector<Row> Rows;
  using Key = std::pair<StringRef, StringRef>;
  auto KeyOf = [&](const Function &Each) {
    StringRef Name = withoutClone(Each.Name);
    return Key(Name, Ambiguous.contains(Name)
                         ? sys::path::filename(Each.Where.File)
                         : "");
  };
  // A function that some run has in several pieces is compared piece by piece.
  std::set<Key> InPieces;
  for (const Input &Run : Runs) {
    std::set<Key> Seen;
    for (const Function &Each : Run.Of->Functions)
      if (!Seen.insert(KeyOf(Each)).second)
        InPieces.insert(KeyOf(Each));
  }
  std::map<Key, std::vector<uint32_t>> RowsByKey;
  for (auto [Run, Given] : enumerate(Runs))
    for (auto [Index, Each] : enumerate(Given.Of->Functions)) {
      Key Own = KeyOf(Each);
      if (InPieces.contains(Own))
        Own.first = Each.Name;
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

bool isComparable(const Cell &A, const Cell &B) {
  return A.InlinedInto == B.InlinedInto;
}

} // namespace loopreport::compare
