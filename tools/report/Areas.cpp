//===- Areas.cpp - The code that a run's config names ---------------------===//

#include "tools/report/Areas.h"

#include "tools/report/Query.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::report {
namespace {

using profile::Area;
using profile::matches;

bool mayBe(const Area &Named, Area::Kind Type) {
  return Named.Type == Type || Named.Type == Area::Kind::Any;
}

bool matchesEnd(StringRef Pattern, StringRef Path) {
  Pattern.consume_front("./");
  return matches(Pattern, Path) || matches("*/" + Pattern.str(), Path);
}

bool holdsCode(const Area &Named, StringRef Module, StringRef Function,
               StringRef File) {
  StringRef Pattern = Named.Pattern;
  return (mayBe(Named, Area::Kind::Module) &&
          profile::matchesModule(Pattern, Module)) ||
         (mayBe(Named, Area::Kind::File) && !File.empty() &&
          matchesEnd(Pattern, File)) ||
         (mayBe(Named, Area::Kind::Function) &&
          (matches(Pattern, Function) ||
           matches(Pattern, shortFunctionName(Function))));
}

template <typename T>
bool isHidden(const T &Row, const std::optional<Time> &Timing,
              const Report &From, const profile::RunRecord &Record) {
  auto Holds = [&](const Area &Named) { return holds(Named, Row); };
  return (!Record.Included.empty() && none_of(Record.Included, Holds)) ||
         any_of(Record.Excluded, Holds) ||
         (From.Totals.Samples && Timing &&
          Timing->CoveragePct < Record.LeastCoveragePct);
}

} // namespace

bool holds(const Area &Named, const Function &Function) {
  return holdsCode(Named, Function.Module, Function.Name, Function.Where.File);
}

bool holds(const Area &Named, const Loop &Loop) {
  auto IsAt = [&](const Location &Where) {
    return matchesEnd(Named.Pattern,
                      Where.File + ":" + std::to_string(Where.Line));
  };
  if (mayBe(Named, Area::Kind::Loop) &&
      (Named.Pattern == Loop.Id || Named.Pattern == label(Loop) ||
       IsAt(Loop.Where) || (Loop.UserSite && IsAt(*Loop.UserSite))))
    return true;
  return holdsCode(Named, Loop.Module, Loop.Function, Loop.Where.File);
}

void hideLoops(std::vector<uint32_t> &Loops, const Report &From,
               const profile::RunRecord &Record) {
  erase_if(Loops, [&](uint32_t Index) {
    const Loop &Loop = From.Loops[Index];
    return isHidden(Loop, Loop.Timing, From, Record);
  });
}

void hideFunctions(std::vector<uint32_t> &Functions, const Report &From,
                   const profile::RunRecord &Record) {
  erase_if(Functions, [&](uint32_t Index) {
    const Function &Function = From.Functions[Index];
    return isHidden(Function, Function.Timing, From, Record);
  });
}

} // namespace loopreport::report
