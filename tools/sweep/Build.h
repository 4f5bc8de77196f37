//===- Build.h - The command that builds a point ----------------*- C++ -*-===//
//
// It runs in the kernel's folder, as MARTA's Makefile does. Flags are the
// shell's, and a feature's value stays one word.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_SWEEP_BUILD_H
#define LOOPREPORT_TOOLS_SWEEP_BUILD_H

#include "tools/sweep/Points.h"

namespace loopreport::sweep {

/// The absolute path of a file that is named from the kernel's folder.
std::string inFolder(const Spec &Spec, llvm::StringRef File);

/// Relative to that folder. None for a kernel of type `asm`.
Words sourcesOf(const Spec &Spec);

enum class Purpose : uint8_t { Measure, ProfileByPlugin, ProfileByRuntime };

/// The files of one point's build.
struct BuildFolder {
  std::string Path;

  std::string program() const { return Path + "/kernel"; }
  std::string log() const { return Path + "/log"; }
  /// For the build's standard output, where the compiler lists what it read.
  std::string rules() const { return Path + "/rules"; }
  /// The absolute paths of the user's files that went into the program.
  Words dependencies(const Spec &Spec) const;
};

/// A script whose output changes with the compilers, with what the shell makes
/// of the flags, and with the files that they name.
std::string toolchainProbe(const Spec &Spec);

/// Creates the folder, and returns the shell's command.
llvm::Expected<std::string> prepareBuild(const Spec &Spec, const Point &At,
                                         Purpose For, const BuildFolder &Folder,
                                         llvm::StringRef Library);

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_BUILD_H
