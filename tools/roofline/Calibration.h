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
  /// On Calibration::Threads; absent if only one thread was measured.
  std::optional<double> AllThreads;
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
  Identity Machine;
  std::string Date;
  /// The most threads of one host that its roofs hold for.
  uint64_t Threads = 0;
  /// Whether it was measured with a check for other work on the CPUs.
  bool Checked = true;
  /// In the order of Peak.
  std::vector<Rates> Peaks;
  /// L1 first, and DRAM last.
  std::vector<Rates> Levels;
};

/// Leaves only the roofs of one thread.
void forgetAllThreads(Calibration &Calibration);

/// Into an object that is open.
void writeCalibration(llvm::json::OStream &Out, const Calibration &Calibration);

/// Takes the roofs of more threads from this host's cached calibration, if that
/// has them and the machine still has as many CPUs. Returns whether it did.
bool keepCachedRoofs(Calibration &Fresh, uint64_t OnlineCpus);

/// Its file in the user's cache, whose folder this makes.
llvm::Expected<std::string> cacheFileFor(const Identity &Identity);

/// That machine's, or else that of another with the same CPU, as the nodes of a
/// cluster have. Fails if the one that it would take is damaged.
llvm::Expected<std::optional<Calibration>> findCalibration(const Identity &For);

} // namespace loopreport::roofline

#endif // LOOPREPORT_TOOLS_ROOFLINE_CALIBRATION_H
