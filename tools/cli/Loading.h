//===- Loading.h - From a profile's path to its Reports ---------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_CLI_LOADING_H
#define LOOPREPORT_TOOLS_CLI_LOADING_H

#include "tools/cli/Choices.h"
#include "tools/compare/Compare.h"
#include "tools/profile/Profile.h"

namespace loopreport::cli {

/// One profile, read and diagnosed. It stays in place, as its parts refer to
/// each other.
struct LoadedRun {
  profile::Profile Profile;
  std::vector<binary::Binary> Binaries;
  report::Report Result;
  std::optional<report::Sources> Text;
};

/// One run, or the variants of a config.
struct Study {
  std::vector<std::unique_ptr<LoadedRun>> Runs;
  /// The one that the config's own keys give, and the one to measure against.
  size_t Base = 0;
  size_t Reference = 0;

  std::vector<compare::Input> inputs() const;
};

/// Of a run that was repeated, it takes the typical repeat.
llvm::Expected<Study> loadStudy(llvm::StringRef Path, const Choices &How);

/// A binary alone is a profile of one module that no process ran.
llvm::Expected<Study> loadBinary(const std::string &Path, const Choices &How);

/// Fills Of.Result and Of.Text from the rest, which was read With those
/// settings.
void analyseRun(LoadedRun &Of, const binary::Settings &With,
                const Choices &How);

/// Gives the Chosen loops the source and assembly that a format shows.
void attachListings(LoadedRun &To, const report::Selection &Chosen, Format As);

} // namespace loopreport::cli

#endif // LOOPREPORT_TOOLS_CLI_LOADING_H
