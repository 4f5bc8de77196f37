//===- Config.h - The file of `loopreport run --config` ---------*- C++ -*-===//
//
// YAML or JSON with the key names of MAQAO ONE View; docs/running.md lists
// them.
//
//   binary: ./app
//   run_command: <executable> -n 512
//   mpi_command: mpirun -n <number_processes>
//   number_processes: 4
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_CONFIG_CONFIG_H
#define LOOPREPORT_TOOLS_CONFIG_CONFIG_H

#include "tools/profile/RunRecord.h"
#include "tools/profile/Series.h"

namespace loopreport::config {

/// Paths and commands are as typed, and empty if not given.
struct Config {
  /// The file that it was read from.
  std::string Path;
  /// The line of each key that the file has.
  std::map<std::string, unsigned> Lines;
  /// The keys that never have an effect, in the file's order.
  std::vector<std::string> Ignored;

  std::string Name;
  std::string Binary;
  std::string RunCommand;
  std::string MpiCommand;
  std::string PinningCommand;
  std::optional<uint64_t> Processes;
  std::optional<uint64_t> Nodes;
  std::string RunDirectory;
  std::string Dataset;
  /// Otherwise the dataset is linked.
  bool CopiesDataset = false;
  std::string BatchScript;
  std::string BatchCommand;
  std::map<std::string, std::string> ScriptVariables;
  double StartSeconds = 0;
  std::vector<std::string> Counters;
  /// The variables, and the keys that shape the report.
  profile::RunRecord Record;

  /// These two apply only when stability is asked for.
  std::optional<uint64_t> Repetitions;
  double DelaySeconds = 0;
  /// The keys that shape the report of several runs.
  profile::Series Series;
  /// The runs besides this one, each with all its keys.
  std::vector<Config> Variants;

  /// `FILE:LINE: KEY: Message`
  llvm::Error fault(llvm::StringRef Key, const llvm::Twine &Message) const;
};

llvm::Expected<Config> read(llvm::StringRef Path);

} // namespace loopreport::config

#endif // LOOPREPORT_TOOLS_CONFIG_CONFIG_H
