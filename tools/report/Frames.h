//===- Frames.h - What each sampled address is ------------------*- C++ -*-===//
//
// Its function, its loop version and whose code it is, looked up once however
// many stacks hold it.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REPORT_FRAMES_H
#define LOOPREPORT_TOOLS_REPORT_FRAMES_H

#include "tools/profile/Profile.h"
#include "tools/report/CallTree.h"
#include "tools/report/Counters.h"
#include "tools/report/Inventory.h"

#include <unordered_map>

namespace loopreport::report {

struct FrameInfo {
  std::optional<uint32_t> Module;
  uint64_t Address = 0;
  /// Index into Frames::Functions.
  uint32_t Function = 0;
  std::optional<VersionRef> Version;
  /// The figures of the machine loop that holds it; null if there is none.
  const machine::Figures *Code = nullptr;
  /// Whether that version is a spin loop.
  bool Spins = false;
  Category Owner = Category::Other;
  /// Whether the loops of its function are known.
  bool Analysed = false;
  /// The demangled name that the instruction calls; empty if unknown.
  std::string Callee;
  /// Index into Frames::Sources.
  uint32_t Source = 0;
};

/// Innermost first.
using CallStack = llvm::ArrayRef<const FrameInfo *>;

/// The innermost frame that is in a loop; null if none is.
const FrameInfo *innermostInLoop(CallStack Stack);

class Frames {
public:
  Frames(const profile::Profile &Profile,
         llvm::ArrayRef<binary::Binary> Binaries, const Inventory &Loops,
         const Counters &Counted);

  /// The result lives as long as this object.
  const FrameInfo &resolve(profile::Frame Frame);

  /// Whether the counts prove that a copy of a loop was never entered. Samples
  /// at its test then belong to the code around it.
  bool neverRan(uint32_t Copy) const { return NeverRan[Copy]; }

  /// Whether a sample is of waiting, in a spin loop, MPI, OpenMP or libc,
  /// rather than of work.
  bool isWaiting(CallStack Stack) const;

  /// Those seen so far, without their times.
  std::vector<Function> Functions;
  /// See CallTree::Sources.
  std::vector<std::vector<SourceFrame>> Sources;

  /// The calls that inlined a copy of a loop, innermost first.
  std::vector<SourceFrame> callsAround(const Copy &Loop) const;

private:
  using Key = std::pair<std::optional<uint32_t>, uint64_t>;

  std::vector<SourceFrame> sourceAt(profile::Frame Frame,
                                    llvm::StringRef Holder) const;
  uint32_t functionAt(profile::Frame Frame);
  std::optional<VersionRef> versionAround(uint32_t Inner) const;

  const profile::Profile &Profile;
  llvm::ArrayRef<binary::Binary> Binaries;
  const Inventory &Loops;
  const Counters &Counted;
  std::vector<bool> NeverRan;
  /// By module, from 1, and then by address.
  std::vector<std::unordered_map<uint64_t, FrameInfo>> Known;
  std::map<Key, uint32_t> FunctionByStart;
  /// By module, name and file, so that an OpenMP region finds its function.
  std::map<std::tuple<uint32_t, llvm::StringRef, llvm::StringRef>, uint32_t>
      FunctionByName;
  std::set<uint32_t> Outlined;
};

/// The name that a report gives a module: its file's.
std::string moduleName(const profile::Module &Module);

/// Without its time.
Function describeFunction(const profile::Module &Module,
                          const binary::Symbol &Symbol);

} // namespace loopreport::report

#endif // LOOPREPORT_TOOLS_REPORT_FRAMES_H
