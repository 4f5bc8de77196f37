//===- Calibration.h - A machine's peaks, and their cache -------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_ROOFLINE_CALIBRATION_H
#define LOOPREPORT_TOOLS_ROOFLINE_CALIBRATION_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace llvm::json {
class OStream;
} // namespace llvm::json

namespace loopreport::roofline {

enum class Peak : uint8_t {
  ScalarSingle,
  ScalarDouble,
  VectorSingle,
  VectorDouble,
  VectorInt8
};
inline constexpr std::array<llvm::StringLiteral, 5> PeakNames = {
    "scalar single", "scalar double", "vector single", "vector double",
    "vector int8"};

/// In 10^9 operations or bytes a second.
struct Rates {
  std::string Name;
  double OneThread = 0;
  double AllThreads = 0;
  /// The size of one cache of a level; otherwise 0.
  uint64_t Bytes = 0;
};

/// What a profile also knows of its machine.
struct Identity {
  std::string Host;
  std::string CpuName;
  uint32_t CpuSignature = 0;
};

struct Calibration {
  Identity Of;
  std::string Date;
  uint64_t Threads = 0;
  /// In the order of Peak.
  std::vector<Rates> Peaks;
  /// L1 first, and DRAM last.
  std::vector<Rates> Levels;
};

/// Into an object that is open.
void writeCalibration(llvm::json::OStream &Out, const Calibration &Of);

/// Its file in the user's cache, whose folder this makes.
llvm::Expected<std::string> cacheFileFor(const Identity &Of);

/// That machine's, or else that of another with the same CPU, as the nodes of a
/// cluster have. Fails if the one that it would take is damaged.
llvm::Expected<std::optional<Calibration>> findCalibration(const Identity &For);

} // namespace loopreport::roofline

#endif // LOOPREPORT_TOOLS_ROOFLINE_CALIBRATION_H
