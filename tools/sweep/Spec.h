//===- Spec.h - What a sweep file asks for ----------------------*- C++ -*-===//
//
// One Spec for each `- kernel:` of MARTA's profiler format. docs/sweep.md gives
// the keys.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_SWEEP_SPEC_H
#define LOOPREPORT_TOOLS_SWEEP_SPEC_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <optional>
#include <string>
#include <vector>

namespace loopreport::sweep {

inline constexpr uint64_t MaxPoints = 100'000;

using Words = std::vector<std::string>;

/// Some of the file's text, and `FILE:LINE: key` for a message about it.
struct Placed {
  std::string Text;
  std::string Where;
};

struct Feature {
  std::string Name;
  /// Python, unless the file has a list: then its items, and which are quoted.
  Placed Values;
  std::vector<std::pair<std::string, bool>> Listed;
  Placed Restriction;
};

struct Derived {
  enum class Kind : uint8_t { Single, Multi, All };

  std::string Name;
  Kind Type = Kind::Single;
  Words Variables;
  std::string VariablesWhere;
  Placed Formula;
};

struct AsmVersion {
  std::string Name;
  Words Init;
  Words Body;
};

struct Compilation {
  bool Enabled = true;
  std::vector<std::pair<std::string, Words>> FlagsByCompiler = {{"gcc", {""}}};
  std::string CommonFlags;
  std::string MainSource = "main.c";
  /// Absent if the file does not say.
  std::optional<bool> Inlined;
  uint64_t Processes = UINT32_MAX;
  bool CountInstructions = false;
  bool IntelSyntax = false;
  bool Model = false;
};

struct Configuration {
  /// Empty if the file has none but blank ones.
  Words KernelFlags;
  std::vector<Feature> Features;
  std::vector<Derived> Columns;
  Placed Flops;
  /// Empty unless the kernel's type is `asm`.
  std::vector<AsmVersion> Asm;
  uint64_t Unroll = 100;
  bool AsmRange = false;
  bool AsmOrders = false;
};

struct Execution {
  static constexpr int64_t Unpinned = -1;

  bool Enabled = true;
  uint64_t Launches = 7;
  uint64_t Steps = 1000;
  bool Ticks = false;
  Words Events;
  bool Average = true;
  bool Discards = false;
  double MostDeviations = 3;
  std::optional<int64_t> Cpu;
  std::string Prefix;
  bool FlushesCaches = false;
  bool Multithreaded = false;
  std::string StandardOutput;
  /// Of each build and each launch.
  double MostSeconds = 600;
};

struct Output {
  /// Without an extension.
  std::string Name;
  std::string Format = "csv";
  /// Empty for all.
  Words Columns;
  std::string ColumnsWhere;
  Words SortBy;
  std::string SortByWhere;
  bool Report = false;
};

struct Spec {
  std::string Name;
  std::string Description;
  /// Absolute.
  std::string Folder;
  Placed Preamble;
  Placed Finalize;
  bool Debug = false;
  bool ShowsProgress = true;
  Compilation Build;
  Configuration Vary;
  Execution Run;
  Output Write;
};

struct SweepFile {
  std::string Path;
  std::string Bytes;
  /// Each is KEY=VALUE, for every kernel.
  Words Settings;
};

llvm::Expected<std::vector<Spec>> readSpecs(const SweepFile &File,
                                            Words &Warnings);

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_SPEC_H
