//===- MathCalls.cpp - Flags that speed up floating-point math ------------===//

#include "tools/diagnose/MathCalls.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace loopreport::diagnose {
namespace {

constexpr StringLiteral ErrnoProviso = "math functions then do not set errno";

/// With it GCC calls glibc's vector form, which `<math.h>` declares only under
/// `-ffast-math`.
std::string simdDeclaration(const Case &C, StringRef Name) {
  bool Single = Name.ends_with("f") && Name != "erf";
  StringRef Real = Single ? "float" : "double";
  bool Binary = is_contained<StringRef>({"pow", "atan2", "hypot"},
                                        Name.drop_back(Single));
  return formatv("{0}__attribute__((simd(\"notinbranch\"))) {1} {2}({1}{3});",
                 C.Speaks.isCxx() ? "extern \"C\" " : "", Real, Name,
                 Binary ? ", " + Real.str() : "");
}

} // namespace

bool usesNonFiniteValues(const Case &C) {
  Span Words =
      C.In.Program.file(C.Loop.UserSite.value_or(C.Loop.Where).File).Tokens;
  for (auto [At, Word] : enumerate(Words)) {
    if (Word.isAny({"isnan", "isinf", "isfinite", "fpclassify", "isunordered",
                    "nan", "nanf", "infinity", "huge_val", "huge_valf",
                    "quiet_nan", "__builtin_isnan", "__builtin_isinf",
                    "ieee_is_nan", "ieee_is_finite", "ieee_value"}))
      return true;
    // `x != x`
    if (Word.isAny({"!=", "/="}) && At && At + 2 < Words.size() &&
        Words[At - 1].Text == Words[At + 1].Text && Words[At + 1].isName() &&
        !Words[At + 2].isAny({".", "->", "[", "("}))
      return true;
  }
  return false;
}

std::string instructionAdvice(const Case &C, StringRef Name) {
  if (Name.starts_with("fmin") || Name.starts_with("fmax"))
    return formatv("where no argument is NaN, write `a {0} b ? a : b` in place "
                   "of `{1}(a, b)`",
                   Name.starts_with("fmin") ? "<" : ">", Name);
  std::vector<std::string> Flags;
  std::string Proviso;
  if (C.unoptimized())
    Flags.emplace_back("-O3");
  if (Name.starts_with("sqrt") || Name.starts_with("lrint")) {
    Flags.emplace_back("-fno-math-errno");
    Proviso = "; " + ErrnoProviso.str();
  } else {
    Flags.emplace_back(C.Speaks.nativeFlag());
  }
  if (Name.starts_with("round") && C.Speaks.isGcc()) {
    Flags.emplace_back("-fno-trapping-math");
    Proviso = "; floating-point exception flags are then unreliable";
  }
  return formatv("compile with `{0}`, which turns `{1}` into instructions{2}",
                 join(Flags, " "), Name, Proviso);
}

std::string vectorMathAdvice(const Case &C, StringRef Name) {
  std::string Flags = C.Speaks.vectorMathFlags().str();
  if (Flags.empty())
    return "";
  std::string Advice =
      formatv("compile with `{0}`{1} to call a vector `{2}`, whose last bits "
              "may differ",
              Flags,
              C.Speaks.isGcc() && !C.Speaks.isFortran()
                  ? ", and declare `" + simdDeclaration(C, Name) +
                        "` after the includes,"
                  : "",
              Name);
  if (StringRef(Flags).contains("-fno-math-errno"))
    Advice += "; " + ErrnoProviso.str();
  if (C.Speaks.isGcc() && C.Ran.Kind == Triple::aarch64)
    Advice += "; it needs a glibc whose libmvec has that function for AArch64";
  return Advice;
}

std::string extremumAdvice(const Case &C, StringRef Level) {
  constexpr StringLiteral ByHand =
      "keep 8 or more running values in a small array, one for each lane, and "
      "combine them after the loop";
  if (usesNonFiniteValues(C))
    return ByHand.str();
  return formatv(
      "compile with `{0}-ffinite-math-only -fno-signed-zeros`, which "
      "removes every test for NaN or infinity from the file and "
      "gives wrong results for such values; or {1}",
      Level, ByHand);
}

} // namespace loopreport::diagnose
