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
        for (const Contender &Contender : Runs)
          ++Uses[Contender.Label];
        for (auto [Index, Contender] : enumerate(Runs))
          if (Uses[Contender.Label] > 1 || Contender.Label.empty())
            Contender.Label = With(Contender, Index);
      };
  auto Path = [](const Contender &Contender) {
    return StringRef(Contender.Report->Ran.Profile).rtrim('/');
  };
  for (Contender &Contender : Runs)
    Contender.Label = Contender.Report->Ran.Name;
  Replace([&](const Contender &Contender, size_t) {
    return sys::path::filename(Path(Contender)).str();
  });
  Replace([&](const Contender &Contender, size_t) {
    return Path(Contender).str();
  });
  Replace([](const Contender &Contender, size_t Index) {
    return Contender.Label + " (" + utostr(Index + 1) + ")";
  });
}

void describeBuilds(std::vector<Contender> &Runs) {
  auto BuildOf = [](const Contender &Contender) {
    const std::vector<binary::Build> &All = Contender.Report->Ran.Builds;
    return All.empty() ? nullptr : &All.front();
  };
  auto Target = [](const binary::Build &Build) {
    return StringRef(Build.Flags).split("-march=").second.split(' ').first;
  };
  for (Contender &Contender : Runs) {
    const binary::Build *Own = BuildOf(Contender);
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
    Contender.Build = StringRef(Own->Compiler).split(" (").first;
    if (StringRef Version =
            StringRef(Contender.Build).split("clang version").second;
        !Version.empty())
      Contender.Build = "clang" + Version.str();
    std::string Usual;
    for (StringRef Flag : split(Own->Flags, ' '))
      if (Flag.starts_with("-") && SetsApart(Flag))
        Contender.Build += " " + Flag.str();
      else if (Flag.starts_with("-O") || Flag.starts_with("-march="))
        Usual += " " + Flag.str();
    Contender.Build += Usual;
  }
}

} // namespace loopreport::compare
