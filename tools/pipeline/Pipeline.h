//===- Pipeline.h - From a profile to its diagnosed Report ------*- C++ -*-===//
//
// Every command that reads a profile goes through these stages:
//
//     profile::read ─▶ binary::loadModules ─▶ report::build
//                   ─▶ roofline::place ─▶ diagnose::run
//
// The last two return results of their own, which Merge.h adds to the Report.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_PIPELINE_PIPELINE_H
#define LOOPREPORT_TOOLS_PIPELINE_PIPELINE_H

#include "tools/diagnose/Diagnose.h"
#include "tools/profile/Profile.h"
#include "tools/report/Query.h"

namespace loopreport::pipeline {

/// What is given here goes before the run's config.
struct Options {
  binary::Settings Modules = {};
  /// Keeps only that thread, or only that rank.
  std::optional<uint32_t> Thread = {};
  std::optional<uint32_t> Rank = {};
  /// Without it there are times and counts, but no roofline and no findings.
  bool Diagnose = true;
  /// See diagnose::Settings.
  std::optional<uint64_t> MostPaths = {};
  /// Whether to keep what the run's config leaves out.
  bool All = false;
};

/// One profile and all that was made of it. It must stay in place, because its
/// parts refer to each other.
struct AnalysedRun {
  profile::Profile Profile;
  std::vector<binary::Binary> Binaries;
  report::Report Result;
  std::optional<report::Sources> Text;
  /// Null unless it was diagnosed.
  std::shared_ptr<const diagnose::ReportContext> Diagnosed;
};
using RunPointer = std::unique_ptr<AnalysedRun>;

/// The first stage alone.
llvm::Expected<profile::Profile> readProfile(llvm::StringRef Path,
                                             const Options &Options);

/// \p Path is one profile, not a series.
llvm::Expected<RunPointer> analyseProfile(llvm::StringRef Path,
                                          const Options &Options = {});

/// A binary alone is a profile of one module that no process ran.
llvm::Expected<RunPointer> analyseBinary(const std::string &Path,
                                         const Options &Options);

/// Gives the \p Chosen loops the source and assembly that a view shows.
void attachListings(AnalysedRun &Run, const report::Selection &Chosen,
                    bool ForPage);

} // namespace loopreport::pipeline

#endif // LOOPREPORT_TOOLS_PIPELINE_PIPELINE_H
