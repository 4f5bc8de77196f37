//===- Dialect.cpp - Flags and pragmas as a compiler spells them ----------===//

#include "tools/diagnose/Dialect.h"

#include "tools/machine/Cpus.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace loopreport::diagnose {

bool isFortranFile(StringRef File) {
  return is_contained<StringRef>(
      {".f", ".for", ".ftn", ".fpp", ".f77", ".f90", ".f95", ".f03", ".f08"},
      sys::path::extension(File).lower());
}

CompilerDialect::CompilerDialect(StringRef Compiler, StringRef File,
                                 Triple::ArchType Kind)
    : IsArm(Kind == Triple::aarch64) {
  // Intel's compilers also name Clang.
  if (Compiler.contains("Intel"))
    Maker = Vendor::Intel;
  else if (Compiler.contains("clang") || Compiler.contains("flang"))
    Maker = Vendor::Clang;
  else if (Compiler.starts_with("GNU") || Compiler.starts_with("GCC"))
    Maker = Vendor::Gcc;

  // A header may be either, and `__restrict` suits both.
  if (isFortranFile(File) || Compiler.contains("Fortran"))
    SourceLanguage = Language::Fortran;
  else if (!File.ends_with(".c") || Compiler.starts_with("GNU C++"))
    SourceLanguage = Language::Cxx;
}

std::string CompilerDialect::omp(const Twine &Directive) const {
  return ((isFortran() ? "!$omp " : "#pragma omp ") + Directive).str();
}

StringRef CompilerDialect::byVendor(StringRef Clang, StringRef Gcc,
                                    StringRef Intel) const {
  // In the order of Vendor.
  return std::array{StringRef(), Clang, Gcc, Intel}[static_cast<size_t>(Maker)];
}

StringRef CompilerDialect::independent() const {
  if (isFortran())
    return byVendor("!DIR$ IVDEP", "!GCC$ ivdep", "!DIR$ IVDEP");
  return byVendor("#pragma clang loop vectorize(assume_safety)",
                  "#pragma GCC ivdep", "#pragma ivdep");
}

std::string CompilerDialect::loopHint(const Twine &Option) const {
  return Maker == Vendor::Clang && !isFortran()
             ? ("#pragma clang loop " + Option).str()
             : "";
}

StringRef CompilerDialect::restrictKeyword() const {
  if (isFortran())
    return "";
  return isCxx() ? "__restrict" : "restrict";
}

StringRef CompilerDialect::simdFlag() const {
  return Maker == Vendor::Intel ? "-qopenmp-simd" : "-fopenmp-simd";
}

StringRef CompilerDialect::nativeFlag() const {
  return machine::nativeFlag(IsArm ? Triple::aarch64 : Triple::x86_64);
}

StringRef CompilerDialect::vectorMathFlags() const {
  if (isFortran())
    return byVendor(IsArm ? "-fveclib=ArmPL -lamath" : "-fveclib=libmvec",
                    "-O3", "-fimf-use-svml=true");
  return byVendor(IsArm ? "-fno-math-errno -fveclib=ArmPL -lamath"
                        : "-fno-math-errno -fveclib=libmvec",
                  "-O3 -fno-math-errno", "-fimf-use-svml=true");
}

StringRef CompilerDialect::remarksFlag() const {
  return byVendor("-Rpass-analysis=loop-vectorize",
                  "-fsave-optimization-record", "-qopt-report=3");
}

StringRef CompilerDialect::linkTimeFlag() const {
  return Maker == Vendor::Intel ? "-ipo" : "-flto";
}

StringRef CompilerDialect::reciprocalFlag() const {
  // GCC takes -freciprocal-math, but leaves a lone divide where it is.
  return Maker == Vendor::Clang || Maker == Vendor::Intel
             ? "-freciprocal-math"
             : "-funsafe-math-optimizations";
}

StringRef CompilerDialect::reciprocalRisk() const {
  return reciprocalFlag() == "-freciprocal-math"
             ? "the last bit of any quotient may change"
             : "any floating-point arithmetic may be reordered, zeros may lose "
               "their sign, and linking with the flag flushes subnormal "
               "numbers to zero";
}

std::string CompilerDialect::vectorWidthFlag(unsigned Bits) const {
  return ((IsArm ? "-msve-vector-bits=" : "-mprefer-vector-width=") +
          Twine(Bits))
      .str();
}

} // namespace loopreport::diagnose
