//===- Series.h - A directory of several profiles ---------------*- C++ -*-===//
//
// `loopreport run` makes one of the repeats of a command, or of the variants
// that a config lists. A variant that is repeated is a series of its own:
//
//   out/series   out/run-0/series   out/run-0/repeat-1/   out/run-0/repeat-2/
//                out/run-1/series   out/run-1/repeat-1/   out/run-1/repeat-2/
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_PROFILE_SERIES_H
#define LOOPREPORT_TOOLS_PROFILE_SERIES_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace loopreport::profile {

/// Which variant the others are measured against.
enum class Reference : uint8_t {
  Numbered,
  LowestTime,
  HighestTime,
  LowestThreads,
  HighestThreads,
  LowestEfficiency,
  HighestEfficiency
};
/// `main` is the variant numbered 0.
inline constexpr std::array<llvm::StringLiteral, 7> ReferenceNames = {
    "main",
    "lowest-time",
    "highest-time",
    "lowest-threads",
    "highest-threads",
    "lowest-efficiency",
    "highest-efficiency"};

struct Series {
  bool OfVariants = false;
  uint64_t Planned = 0;
  /// The number of members, from the first, that succeeded or were submitted as
  /// batch jobs.
  uint64_t Finished = 0;

  /// For repeats: how many values each spread leaves out, and the ranges of its
  /// histogram.
  uint64_t Outliers = 0;
  uint64_t Ranges = 10;

  /// For variants: where variant 0 is listed.
  uint64_t BasePlace = 0;
  Reference Against = Reference::Numbered;
  uint64_t ReferenceNumber = 0;

  /// Index counts from 0.
  std::string member(llvm::StringRef Directory, size_t Index) const;
  /// The members that finished, or the first member if none did.
  std::vector<std::string> members(llvm::StringRef Directory) const;
};

inline constexpr llvm::StringLiteral SeriesFile = "series";
/// Also the most of each other number.
inline constexpr uint64_t MaxMembers = 1000;

std::string encode(const Series &Series);
/// An error is the cause, written to follow the file's name.
llvm::Expected<Series> parseSeries(llvm::StringRef Bytes);

} // namespace loopreport::profile

#endif // LOOPREPORT_TOOLS_PROFILE_SERIES_H
