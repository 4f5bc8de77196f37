//===- Dialect.h - Flags and pragmas as a compiler spells them --*- C++ -*-===//
//
// Each is empty where the compiler has none. An unknown compiler gets what both
// Clang and GCC accept.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_DIALECT_H
#define LOOPREPORT_TOOLS_DIAGNOSE_DIALECT_H

#include "llvm/ADT/Twine.h"
#include "llvm/TargetParser/Triple.h"

#include <string>

namespace loopreport::diagnose {

bool isFortranFile(llvm::StringRef File);

class CompilerDialect {
public:
  CompilerDialect(llvm::StringRef Compiler, llvm::StringRef File,
                  llvm::Triple::ArchType Kind);

  bool isGcc() const { return Maker == Vendor::Gcc; }
  bool isFortran() const { return SourceLanguage == Language::Fortran; }
  bool isCxx() const { return SourceLanguage == Language::Cxx; }

  /// `#pragma omp simd` for "simd".
  std::string omp(const llvm::Twine &Directive) const;
  /// Promises that no iteration depends on another through memory.
  llvm::StringRef independent() const;
  /// `#pragma clang loop` with \p Option.
  std::string loopHint(const llvm::Twine &Option) const;
  llvm::StringRef restrictKeyword() const;

  llvm::StringRef simdFlag() const;
  /// Builds for the CPU that compiles.
  llvm::StringRef nativeFlag() const;
  /// Lets the vectorizer call vector forms of `exp` and the like. For C and
  /// C++, GCC also needs a declaration of each.
  llvm::StringRef vectorMathFlags() const;
  /// Makes the compiler say why it did not vectorize.
  llvm::StringRef remarksFlag() const;
  llvm::StringRef linkTimeFlag() const;
  /// Lets a divide by an invariant leave the loop.
  llvm::StringRef reciprocalFlag() const;
  /// What that flag changes.
  llvm::StringRef reciprocalRisk() const;
  std::string vectorWidthFlag(unsigned Bits) const;

private:
  enum class Vendor : uint8_t { Unknown, Clang, Gcc, Intel };
  enum class Language : uint8_t { C, Cxx, Fortran };

  /// The spelling for this compiler; empty for an unknown one.
  llvm::StringRef byVendor(llvm::StringRef Clang, llvm::StringRef Gcc,
                           llvm::StringRef Intel) const;

  Vendor Maker = Vendor::Unknown;
  Language SourceLanguage = Language::C;
  bool IsArm;
};

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_DIALECT_H
