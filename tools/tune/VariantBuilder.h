//===- VariantBuilder.h - Building and installing variants ------*- C++ -*-===//
//
// Every build writes the same files. So its products are copied aside, and put
// back before each of its runs.
//
// Each build's flags hold a mark of its own, which the compiler records in what
// it makes. That shows which files are products, and whether the flags reached
// them.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_TUNE_VARIANTBUILDER_H
#define LOOPREPORT_TOOLS_TUNE_VARIANTBUILDER_H

#include "tools/tune/Journal.h"
#include "tools/tune/Request.h"

namespace loopreport::tune {

struct Build {
  size_t Number = 0;
  /// A hash of its machine code and constants.
  uint64_t Code = 0;
  /// The compilers' own marks.
  std::string Makers;
};

class VariantBuilder {
public:
  VariantBuilder(const Request &Asked, Context &Ctx, Journal &Undo);

  /// The first build, whose products are not known until it has run.
  llvm::Error buildFirst();
  /// Finds them among the files that the run loaded.
  llvm::Error findProducts(Words Loaded);

  /// An empty Compiler is the first. An error follows "the build".
  llvm::Expected<Build> build(llvm::StringRef Compiler, const Words &Flags);
  llvm::Error putInPlace(const Build &Which);

  /// Builds once more with no flags, so that no trial's objects are left.
  /// Failing that, it puts back the first build's products and returns a
  /// warning.
  std::string tidyUp();

  const Words &products() const { return Products; }
  /// A command line of the first build, as its compiler recorded it.
  llvm::StringRef recorded() const { return Recorded; }
  /// Whether that compiler can load the plugin.
  bool takesPlugin() const { return TakesPlugin; }
  /// Of the slowest build.
  double seconds() const { return Seconds; }

private:
  std::string markOf(size_t Number) const;
  std::string copyOf(size_t Number, size_t Product) const;
  llvm::Error run(llvm::StringRef Compiler, const Words &Flags);
  llvm::Error runMarked(llvm::StringRef Compiler, Words Flags);
  llvm::Expected<Build> collect(const Words &Flags);

  const Request &Asked;
  Context &Ctx;
  Journal &Undo;
  std::string MarkStart;
  size_t Builds = 0;
  std::optional<size_t> InPlace;
  Words Products;
  std::string Recorded;
  std::string FirstMakers;
  bool TakesPlugin = false;
  double Seconds = 0;
};

/// Whether Product is missing, half written, or a build of the tune that had
/// TemporaryFolder.
bool isLeftByTrial(llvm::StringRef Product, llvm::StringRef TemporaryFolder);

} // namespace loopreport::tune

#endif // LOOPREPORT_TOOLS_TUNE_VARIANTBUILDER_H
