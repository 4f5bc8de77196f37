//===- Profiles.cpp - Keeping a benchmark's profiles ----------------------===//

#include "tools/bench/Profiles.h"

#include "runtime/Format.h"
#include "tools/profile/Profile.h"
#include "tools/support/Files.h"
#include "tools/support/Replace.h"

#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace loopreport::bench {

// Where there are no hard links, each launch copies its modules as usual.
std::string ProfileKeeper::prepare() {
  std::string Own = next() + "/" + format::ModulesDirectory;
  if (!Stored.empty() && !sys::fs::create_directories(Own))
    for (const std::string &Name : Stored)
      std::ignore =
          sys::fs::create_hard_link(Modules + "/" + Name, Own + "/" + Name);
  return next();
}

void ProfileKeeper::collect(bool IsSample) {
  bool Wrote = profile::holdsProcesses(next());
  std::string Own = next() + "/" + format::ModulesDirectory;
  if (Wrote && Stored.empty() && !sys::fs::create_directories(Modules))
    for (const std::string &Name : namesIn(Own)) {
      std::ignore =
          sys::fs::create_hard_link(Own + "/" + Name, Modules + "/" + Name);
      // Files with one name may differ, as stripping keeps the build ID.
      if (areInterchangeable(Modules + "/" + Name, Own + "/" + Name))
        Stored.push_back(Name);
    }
  if (IsSample && Kept < KeptProfiles && !Missed) {
    profile::Series About;
    About.Planned = KeptProfiles;
    Missed = !Wrote || sys::fs::create_directories(Series) ||
             sys::fs::rename(next(), About.member(Series, Kept));
    About.Planned = About.Finished = ++Kept;
    Missed = Missed || errorToBool(writeFile(Series + "/" + profile::SeriesFile,
                                             profile::encode(About)));
  }
  std::ignore = sys::fs::remove_directories(next());
}

} // namespace loopreport::bench
