//===- SweepOutput.h - Where a sweep's results go ---------------*- C++ -*-===//
//
// An earlier file is never lost: it is copied to NAME.1.csv, or the next
// number.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_CLI_SWEEPOUTPUT_H
#define LOOPREPORT_TOOLS_CLI_SWEEPOUTPUT_H

#include "tools/cli/Options.h"
#include "tools/sweep/Spec.h"
#include "tools/sweep/Table.h"

namespace loopreport::cli {

/// The kernels that have one destination share a table.
struct Destination {
  /// "-" for standard output.
  std::string Path;
  std::string Format;
  /// Whether the summary is also written beside it.
  bool WithReport = false;
  sweep::Table Results = {};
};

/// By -o and --format, and otherwise as the file says. Fails now if a file
/// could not be written later.
llvm::Expected<std::vector<Destination>>
destinationsOf(const po::variables_map &Values, const sweep::Output &ByFile);

llvm::Error deliver(const Destination &To);

/// As JSON, in the sweep's own directory.
llvm::Error storeResults(llvm::StringRef Path, const sweep::Table &Results);

} // namespace loopreport::cli

#endif // LOOPREPORT_TOOLS_CLI_SWEEPOUTPUT_H
