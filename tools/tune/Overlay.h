//===- Overlay.h - What the build's compilers read --------------*- C++ -*-===//
//
// tune's side of runtime/overlay/, the library that is preloaded into a build.
// It makes compilers read edited copies of sources, records their commands, and
// spares them the work that an edit cannot affect.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_TUNE_OVERLAY_H
#define LOOPREPORT_TOOLS_TUNE_OVERLAY_H

#include "tools/launch/Process.h"
#include "tools/tune/Edits.h"

#include "llvm/ADT/StringMap.h"

namespace loopreport::tune {

/// Edited sources, for one build.
class Overlay {
public:
  /// Writes the copies into Folder, which it creates.
  static llvm::Expected<Overlay> create(const std::string &Folder,
                                        const EditedFiles &Files);

  /// The variables for the build. Library is Request::Library.
  launch::Variables variables(llvm::StringRef Library) const;
  /// After the build, fails if no compiler opened one of the files. The message
  /// has no subject.
  llvm::Error checkOpened() const;

private:
  std::string Folder;
  Words Sources;
};

/// Options that make the plugin apply pragmas, and the files of their loops.
struct LoopHints {
  Words Options;
  Words Files;
};

/// What the compilers of one build wrote, for the builds that have its flags.
class CompileCache {
public:
  explicit CompileCache(std::string Folder) : Folder(std::move(Folder)) {}

  /// The variables for the build that fills it, and for one that uses it. Mark
  /// is the one option that differs between them, besides the hints.
  llvm::Expected<launch::Variables> storing(llvm::StringRef Library,
                                            llvm::StringRef Mark) const;
  launch::Variables serving(llvm::StringRef Library, llvm::StringRef Mark,
                            const LoopHints &Hints) const;

private:
  std::string Folder;
};

/// One compiler process of a build.
struct Compilation {
  std::string Directory;
  /// Those of a driver, of `clang -cc1` or of GCC's cc1, with the program.
  Words Arguments;
};

/// The compiler processes of a build, and the files that each read.
class CompilationLog {
public:
  explicit CompilationLog(std::string Folder) : Folder(std::move(Folder)) {}

  /// The variables for the build to record.
  llvm::Expected<launch::Variables> start(llvm::StringRef Library) const;
  /// Call this after the build.
  void read();

  /// The compilations that read File. Those that only preprocess come last.
  std::vector<const Compilation *> readersOf(llvm::StringRef File) const;

private:
  std::string Folder;
  std::vector<Compilation> Compilations;
  /// Indices into Compilations, by each path that was opened.
  llvm::StringMap<std::vector<size_t>> Readers;
};

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_OVERLAY_H
