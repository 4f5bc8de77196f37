//===- Profiles.h - Keeping a benchmark's profiles --------------*- C++ -*-===//
//
// The first few launches become a series, which shows the counts that vary.
// Each launch finds its modules there already, and so spends no time on copying
// them.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BENCH_PROFILES_H
#define LOOPREPORT_TOOLS_BENCH_PROFILES_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace loopreport::bench {

inline constexpr size_t KeptProfiles = 5;

class ProfileKeeper {
public:
  /// Neither directory need exist yet. Several keepers may share Modules.
  ProfileKeeper(std::string Series, std::string Modules)
      : Series(std::move(Series)), Modules(std::move(Modules)) {}

  /// The next launch's LOOPREPORT_OUTPUT.
  std::string prepare();
  /// Adds the profile of the last launch to the series, or removes it.
  void collect(bool IsSample);

  /// Empty unless each of the first samples had a profile.
  std::string series() const { return Kept && !Missed ? Series : ""; }

private:
  std::string next() const { return Series + ".next"; }

  std::string Series;
  std::string Modules;
  std::vector<std::string> Stored;
  size_t Kept = 0;
  bool Missed = false;
};

} // namespace loopreport::bench

#endif // LOOPREPORT_TOOLS_BENCH_PROFILES_H
