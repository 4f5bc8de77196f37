//===- KeepSources.cpp - Filling the cache of sources ---------------------===//

#include "tools/pipeline/KeepSources.h"

#include "tools/binary/SampledFiles.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::pipeline {

void keepSources(const Report &Result, Sources &Text) {
  std::set<StringRef> Files;
  for (const Loop &Loop : Result.Loops) {
    if (!Loop.Timing || Loop.Timing->Total == 0)
      continue;
    if (Loop.Where.Line && !facts::isSystemHeader(Loop.Where.File))
      Files.insert(Loop.Where.File);
    if (Loop.UserSite)
      Files.insert(Loop.UserSite->File);
    for (const Region &Lines : Loop.Regions)
      if (!facts::isSystemHeader(Lines.File))
        Files.insert(Lines.File);
  }
  for (const Function &Function : Result.Functions)
    if (Function.Body && Function.Where.Line &&
        !facts::isSystemHeader(Function.Where.File))
      Files.insert(Function.Body->Where.File);
  Text.keep(Files);
}

void keepSources(StringRef Directory) {
  std::optional<SourceCache> Cache = SourceCache::ofUser();
  if (!Cache)
    return;
  if (std::optional<profile::Series> Series =
          expectedToStdOptional(profile::readSeries(Directory))
              .value_or(std::nullopt)) {
    std::vector<std::string> Members = Series->members(Directory);
    // Repeats run the same code.
    for (const std::string &Member :
         ArrayRef(Members).take_front(Series->OfVariants ? Members.size() : 1))
      keepSources(Member);
    return;
  }
  std::optional<profile::Profile> Profile =
      expectedToStdOptional(profile::read(Directory));
  if (!Profile)
    return;
  Report Stamped;
  for (const binary::SampledFile &File : binary::sampledFiles(*Profile))
    Stamped.Files.try_emplace(
        File.Path,
        SourceStamp{File.MD5, Profile->Modules[File.Module].ModifiedNs});
  auto Paths = make_first_range(Stamped.Files);
  Sources(Stamped, std::move(Cache)).keep({Paths.begin(), Paths.end()});
}

} // namespace loopreport::pipeline
