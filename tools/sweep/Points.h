//===- Points.h - The points of a sweep -------------------------*- C++ -*-===//
//
// Compiler x flags x features x assembly x kernel_cfg, the last changing
// fastest.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_SWEEP_POINTS_H
#define LOOPREPORT_TOOLS_SWEEP_POINTS_H

#include "tools/support/Redaction.h"
#include "tools/sweep/Spec.h"
#include "tools/sweep/Tools.h"

namespace loopreport::sweep {

/// Lines of one of Configuration::Asm, by their numbers from 0.
struct AsmChoice {
  size_t Version = 0;
  std::vector<size_t> Lines;
};

struct Point {
  std::string Compiler;
  std::string Flags;
  std::string KernelFlags;
  /// The features that `restrict` has left to this point.
  Cells Features;
  AsmChoice Asm;
};

struct ParameterSpace {
  Spec Asked;
  /// The features' values as Python computed them. They are kept because a
  /// second evaluation might differ.
  llvm::json::Array FeatureValues;
  std::vector<Point> Points;
  /// A row for each point.
  Table Parameters;
};

/// Refuses more than MaxPoints.
llvm::Expected<llvm::json::Array> evaluateFeatures(const Spec &Spec,
                                                   Tools &With);

llvm::Expected<ParameterSpace> makeSpace(const Spec &Spec,
                                         llvm::json::Array FeatureValues);

/// "gcc -O2 N=8", from the parameters that tell a point from the others.
std::string describePoint(const Table &Table, size_t Point);

/// Whether it holds the compilers or their flags, as the file gives them.
bool isCompilerColumn(const Column &Candidate);

/// A redactor that shows the sweep's own parameters: its features, the macros
/// of kernel_cfg, and macros that have several values in compiler_flags. It
/// hides the other values in compiler_flags.
Redactor redactorFor(const Table &Points);

} // namespace loopreport::sweep

#endif // LOOPREPORT_TOOLS_SWEEP_POINTS_H
