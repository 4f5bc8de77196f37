//===- RunRecord.h - What `loopreport run` knew of a run --------*- C++ -*-===//
//
// The command, its variables and the config's keys that shape the report. A
// program that was started any other way leaves none.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_PROFILE_RUNRECORD_H
#define LOOPREPORT_TOOLS_PROFILE_RUNRECORD_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace loopreport::profile {

/// Some of a program's code.
struct Area {
  enum class Kind : uint8_t { Any, Module, File, Function, Loop };

  Kind Type = Kind::Any;
  /// A name, in which `*` stands for any text.
  std::string Pattern;
  /// The custom category that it belongs to, if it is part of one.
  std::string Category = {};
};

/// Which of the hottest loops get probes.
struct LoopFilter {
  /// The N hottest; those with N% of the time each; enough for N% together; or
  /// all.
  enum class Kind : uint8_t { Number, Coverage, CumulatedCoverage, All };
  static constexpr llvm::StringLiteral Names[] = {"number", "coverage",
                                                  "cumulated_coverage", "all"};

  Kind Type = Kind::All;
  double Value = 0;
};

struct RunRecord {
  /// Launchers included.
  std::vector<std::string> Command;
  /// Performance variables that the command inherited.
  std::map<std::string, std::string> Inherited;
  /// Variables that the config or an option set, over those.
  std::map<std::string, std::string> Set;
  /// Where the config has the command run; empty if it does not say.
  std::string WorkingDirectory;
  /// Whether a batch job is to fill the profile.
  bool Submitted = false;
  /// Whether the command was killed or has yet to end, where that is known.
  bool CutShort = false;
  /// The status that it ended with, unless that was 0.
  std::optional<uint64_t> Failure;

  std::vector<Area> ExternalLibraries;
  std::vector<Area> Categories;
  std::vector<Area> Included;
  std::vector<Area> Excluded;
  std::optional<double> LeastThreadPct;
  std::optional<double> LeastCoveragePct;
  std::optional<uint64_t> MostPaths;
  std::optional<uint64_t> AdvisedLoops;
  std::optional<LoopFilter> Filter;
  /// Of the loops that pass Filter, those to replay.
  std::optional<LoopFilter> ReplayFilter;
};

inline constexpr llvm::StringLiteral RunRecordFile = "run";
inline constexpr size_t MaxRunRecordSize = 4 << 20;

std::string encode(const RunRecord &Record);
/// An error is the cause, written to follow the file's name.
llvm::Expected<RunRecord> parseRunRecord(llvm::StringRef Bytes);

/// Whether Pattern, as in Area, stands for the whole of Name.
bool matches(llvm::StringRef Pattern, llvm::StringRef Name);
/// By file name alone, and `libm.so` also stands for `libm.so.6`.
bool matchesModule(llvm::StringRef Pattern, llvm::StringRef Path);

} // namespace loopreport::profile

#endif // LOOPREPORT_TOOLS_PROFILE_RUNRECORD_H
