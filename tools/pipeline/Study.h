//===- Study.h - The runs of a series, analysed -----------------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_PIPELINE_STUDY_H
#define LOOPREPORT_TOOLS_PIPELINE_STUDY_H

#include "tools/compare/Compare.h"
#include "tools/pipeline/Pipeline.h"

namespace loopreport::pipeline {

/// One run, or the variants of a config, or the runs to compare.
struct Study {
  std::vector<RunPointer> Runs;
  /// The one that the config's own keys give, and the one to measure against.
  size_t Base = 0;
  size_t Reference = 0;

  std::vector<compare::Input> inputs() const;
};

/// \p Path is a profile or a series. Of a run that was repeated, it takes the
/// typical repeat.
llvm::Expected<Study> loadStudy(llvm::StringRef Path,
                                const Options &Options = {});

/// The runs of all \p Paths, with the first one's reference.
llvm::Expected<Study> loadStudies(llvm::ArrayRef<std::string> Paths,
                                  const Options &Options = {});

} // namespace loopreport::pipeline

#endif // LOOPREPORT_TOOLS_PIPELINE_STUDY_H
