//===- VariantBuilder.h - Building and installing variants ------*- C++ -*-===//
//
// Runs the user's build command with a variant's flags. The programs and
// libraries that it makes are its products. Every build writes the same paths,
// so each one's products are copied aside, and installed again before its runs.
//
// Each build's flags start with -g1, -frecord-gcc-switches and a unique mark, a
// -frandom-seed that the compiler thus records in what it compiles. The mark
// shows which files are products, and whether the build passed the flags on to
// the compiler.
//
// A variant's edits reach the compilers through an Overlay. A variant with the
// baseline's compiler and flags gets the baseline's outputs, and so its mark,
// for each compilation that its edits and hints cannot affect.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_TUNE_VARIANTBUILDER_H
#define LOOPREPORT_TOOLS_TUNE_VARIANTBUILDER_H

#include "tools/tune/Journal.h"
#include "tools/tune/Overlay.h"
#include "tools/tune/Request.h"

namespace loopreport::tune {

/// A build whose products have been copied aside.
struct Build {
  size_t Number = 0;
  /// A hash of the products' code, data and library names. The search takes
  /// builds with equal hashes to be the same, and runs only the first.
  uint64_t Code = 0;
  /// The products' .comment sections, which name the compilers.
  std::string CompilerIds;
};

class VariantBuilder {
public:
  VariantBuilder(const Request &Asked, Context &Ctx, Journal &Undo);

  /// Makes the first build. Its products are not known until the command has
  /// run.
  llvm::Error buildFirst();
  /// Finds the products among the files that the command loaded.
  llvm::Error findProducts(Words Loaded);

  /// Makes the build that fills the compile cache. An error's message has no
  /// subject, as in "ignores {flags}".
  llvm::Expected<Build> buildBaseline(const Words &Flags);
  /// An empty Compiler means that of the untouched build. Errors are as above.
  llvm::Expected<Build> build(llvm::StringRef Compiler, const Words &Flags,
                              const EditedFiles &Files = {},
                              const LoopHints &Hints = {});
  llvm::Error install(const Build &Build);

  /// Builds once more with no flags, so that no trial's objects are left.
  /// If that fails, it installs the first build's products, and the error says
  /// what the user must rebuild.
  llvm::Error restoreUntouched();

  const Words &products() const { return Products; }
  /// A command line of the first build, as its compiler recorded it.
  llvm::StringRef recorded() const { return Recorded; }
  /// The compiler processes of the first build.
  const CompilationLog &compilations() const { return Compilations; }
  /// Whether that compiler can load the plugin.
  bool takesPlugin() const { return TakesPlugin; }
  /// The duration of the slowest build so far.
  double seconds() const { return Seconds; }

private:
  std::string markOf(size_t Number) const;
  std::string copyOf(size_t Number, size_t Product) const;
  llvm::Error run(llvm::StringRef Compiler, const Words &Flags,
                  const launch::Variables &Set = {});
  llvm::Error runMarked(llvm::StringRef Compiler, Words Flags,
                        const launch::Variables &Set);
  llvm::Expected<Build> collect(const Words &Flags, bool UsedCache = false);

  const Request &Asked;
  Context &Ctx;
  Journal &Undo;
  std::string MarkStart;
  CompilationLog Compilations;
  CompileCache Cache;
  /// The build that filled Cache, and its flags.
  size_t BaselineNumber = 0;
  std::optional<Words> BaselineFlags;
  size_t Builds = 0;
  std::optional<size_t> Installed;
  Words Products;
  std::string Recorded;
  std::string FirstCompilerIds;
  bool TakesPlugin = false;
  double Seconds = 0;
};

/// Whether Product is missing, half written, or a build of the tune that had
/// TemporaryFolder.
bool isLeftByTrial(llvm::StringRef Product, llvm::StringRef TemporaryFolder);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_VARIANTBUILDER_H
