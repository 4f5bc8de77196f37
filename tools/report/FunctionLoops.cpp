//===- FunctionLoops.cpp - The loops of each function ---------------------===//

#include "tools/report/FunctionLoops.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace loopreport::report {
namespace {

/// Static functions can share a name. Folders are left out, because a sandboxed
/// build has one header in many.
bool mayHoldLinesOf(const Function &Function, StringRef File) {
  auto IsFile = [&](StringRef Own) {
    return sys::path::filename(Own) == sys::path::filename(File);
  };
  return File.empty() || !Function.Where.Line || IsFile(Function.Where.File) ||
         any_of(Function.Regions,
                [&](const Region &Lines) { return IsFile(Lines.File); });
}

} // namespace

std::vector<std::set<uint32_t>> loopsOfFunctions(const Report &Result) {
  std::map<std::pair<StringRef, StringRef>, SmallVector<uint32_t, 1>> ByName;
  for (auto [Index, Function] : enumerate(Result.Functions))
    ByName[{Function.Module, Function.Name}].push_back(Index);

  std::vector<std::set<uint32_t>> Loops(Result.Functions.size());
  auto Add = [&](uint32_t Loop, StringRef Module, StringRef Name,
                 StringRef File) {
    if (auto Named = ByName.find({Module, Name}); Named != ByName.end())
      for (uint32_t Index : Named->second)
        if (mayHoldLinesOf(Result.Functions[Index], File))
          Loops[Index].insert(Loop);
  };
  for (auto [Index, Loop] : enumerate(Result.Loops)) {
    Add(Index, Loop.Module, Loop.Function, Loop.Where.File);
    for (const Version &Copy : Loop.Versions)
      Add(Index, Copy.Module, Copy.Function,
          (Copy.InlinedAt.empty() ? Loop.Where : Copy.InlinedAt.back()).File);
  }
  return Loops;
}

} // namespace loopreport::report
