//===- Labels.cpp - What tells runs apart ---------------------------------===//

#include "tools/compare/Steps.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace loopreport::compare {

void labelRuns(std::vector<Contender> &Runs) {
  auto Replace =
      [&](function_ref<std::string(const Contender &, size_t)> With) {
        StringMap<unsigned> Uses;
        for (const Contender &Each : Runs)
          ++Uses[Each.Label];
        for (auto [Index, Each] : enumerate(Runs))
          if (Uses[Each.Label] > 1 || Each.Label.empty())
            Each.Label = With(Each, Index);
      };
  auto Path = [](const Contender &Each) {
    return StringRef(Each.Of->Ran.Profile).rtrim('/');
  };
  for (Contender &Each : Runs)
    Each.Label = Each.Of->Ran.Name;
  Replace([&](const Contender &Each, size_t) {
    return sys::path::filename(Path(Each)).str();
  });
  Replace([&](const Contender &Each, size_t) { return Path(Each).str(); });
  Replace([](const Contender &Each, size_t Index) {
    return Each.Label + " (" + utostr(Index + 1) + ")";
  });
}

void describeBuilds(std::vector<Contender> &Runs) {
  auto BuildOf = [](const Contender &Each) {
    const std::vector<binary::Build> &All = Each.Of->Ran.Builds;
    return All.empty() ? nullptr : &All.front();
  };
  auto Target = [](const binary::Build &Of) {
    return StringRef(Of.Flags).split("-march=").second.split(' ').first;
  };
  for (Contender &Each : Runs) {
    const binary::Build *Own = BuildOf(Each);
    if (!Own)
      continue;
    // GCC lists every feature that -march=native stands for.
    auto SetsApart = [&](StringRef Flag) {
      return any_of(map_range(Runs, BuildOf), [&](const binary::Build *Other) {
        return Other && Other->Compiler == Own->Compiler &&
               Target(*Other) == Target(*Own) &&
               !is_contained(split(Other->Flags, ' '), Flag);
      });
    };
    Each.Build = StringRef(Own->Compiler).split(" (").first;
    if (StringRef Version = StringRef(Each.Build).split("clang version").second;
        !Version.empty())
      Each.Build = "clang" + Version.str();
    std::string Usual;
    for (StringRef Flag : split(Own->Flags, ' '))
      if (Flag.starts_with("-") && SetsApart(Flag))
        Each.Build += " " + Flag.str();
      else if (Flag.starts_with("-O") || Flag.starts_with("-march="))
        Usual += " " + Flag.str();
    Each.Build += Usual;
  }
}

} // namespace loopreport::compare
