//===- MathCalls.cpp - Flags that speed up floating-point math ------------===//

#include "tools/diagnose/MathCalls.h"

#include "tools/diagnose/FlagsInEffect.h"

using namespace llvm;

namespace loopreport::diagnose {
namespace {

/// With it GCC calls glibc's vector form, which `<math.h>` declares only under
/// `-ffast-math`.
std::string simdDeclaration(const RuleContext &C, StringRef Name) {
  bool Single = Name.ends_with("f") && Name != "erf";
  StringRef Real = Single ? "float" : "double";
  bool Binary = is_contained<StringRef>({"pow", "atan2", "hypot"},
                                        Name.drop_back(Single));
  return formatv("{0}__attribute__((simd(\"notinbranch\"))) {1} {2}({1}{3});",
                 C.Dialect.isCxx() ? "extern \"C\" " : "", Real, Name,
                 Binary ? ", " + Real.str() : "");
}

/// Whether the loop's file tests for NaN or infinity, or names them.
bool usesNonFiniteValues(const RuleContext &C) {
  Span Words =
      C.Program.file(C.Loop.UserSite.value_or(C.Loop.Where).File).Tokens;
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

} // namespace

Advice instructionAdvice(const RuleContext &C, StringRef Name) {
  if (Name.starts_with("fmin") || Name.starts_with("fmax"))
    return formatv("where no argument is NaN, write `a {0} b ? a : b` in place "
                   "of `{1}(a, b)`",
                   Name.starts_with("fmin") ? "<" : ">", Name);
  std::string Level = C.unoptimized() ? "-O3 " : "";
  std::string Effect = formatv(", which turns `{0}` into instructions", Name);
  if (Name.starts_with("sqrt") || Name.starts_with("lrint"))
    return Advice(compileWith(Level + "-fno-math-errno")) + assumingNoErrno() +
           Effect + ErrnoProviso;
  std::string Flags = Level + C.Dialect.nativeFlag().str();
  if (Name.starts_with("round") && C.Dialect.isGcc())
    return forThisCpu(Flags + " -fno-trapping-math") +
           assumingNoExceptionFlags() + Effect +
           "; floating-point exception flags are then unreliable";
  return forThisCpu(Flags) + Effect;
}

bool hasVectorForm(const RuleContext &C, const Callee &To) {
  if (C.Dialect.vectorMathFlags().empty())
    return false;
  // Clang 19 knows fewer of glibc's vector functions than GCC does.
  return To.Kind == CalleeKind::VectorMath ||
         (To.Kind == CalleeKind::OtherMath && C.Dialect.isGcc() &&
          none_of(std::array{"fmod", "lround", "ldexp", "frexp", "lgamma",
                             "tgamma", "cabs", "cexp", "sincos"},
                  [&](StringRef Other) {
                    return StringRef(To.Name).starts_with(Other);
                  }));
}

/// Under `-ffast-math`, `<math.h>` has the declarations.
static bool needsDeclarations(const RuleContext &C) {
  return C.Dialect.isGcc() && !C.Dialect.isFortran() &&
         !areInEffect(C, "-ffast-math");
}

bool vectorMathIsOn(const RuleContext &C) {
  return areInEffect(C, C.Dialect.vectorMathFlags()) && !needsDeclarations(C);
}

double vectorMathGain(const RuleContext &C, StringRef Name) {
  // glibc's vector functions gain about 3/4 of their lanes, up to about 4. The
  // widest that Clang 19 calls, and that GCC mostly does, have 256 bits.
  uint32_t Lanes = std::clamp(C.Loop.TargetVectorBits, 128U, 256U) /
                   (Name.ends_with("f") && Name != "erf" ? 32 : 64);
  return std::min(0.75 * Lanes, 4.0);
}

report::Figure gainBesideCalls(const RuleContext &C) {
  // The model counts the saving of registers around calls as work to be packed.
  constexpr double Most = 8;
  report::Figure Gain = vectorGain(C);
  return Gain ? std::min(*Gain, Most) : Gain;
}

Advice vectorMathAdvice(const RuleContext &C, ArrayRef<Callee> Callees) {
  std::vector<std::string> Names;
  std::vector<std::string> Declarations;
  for (const Callee &To : Callees)
    if (hasVectorForm(C, To)) {
      Names.push_back(To.Name);
      Declarations.push_back(simdDeclaration(C, To.Name));
    }
  Advice Result = withVectorMath(C);
  if (std::string Text = join(Declarations, " "); needsDeclarations(C))
    Result += byHand(", and declare `" + Text + "` after the includes,",
                     {.Action = "declare", .Subject = Text, .InLoop = false});
  Result += formatv(" to call a vector {0}, whose last bits may differ",
                    listed(Names));
  if (C.Dialect.vectorMathFlags().contains("-fno-math-errno") &&
      !areInEffect(C, "-fno-math-errno"))
    Result += ErrnoProviso;
  if (C.Dialect.isGcc() && C.Ran.Kind == Triple::aarch64)
    Result += "; it needs a glibc whose libmvec has that function for AArch64";
  return Result;
}

Advice vectorMathFlags(const RuleContext &C) {
  if (!C.Dialect.isGcc() || C.Dialect.isFortran())
    return C.Dialect.vectorMathFlags().empty() ? Advice() : withVectorMath(C);
  // Without an edit, only -ffast-math declares glibc's vector functions to GCC.
  if (usesNonFiniteValues(C))
    return {};
  return Advice(compileWith("-O3 -ffast-math")) + assumingNoErrno() +
         assuming(
             "no value is ever NaN or infinite, since tests for those are "
             "removed; any floating-point arithmetic may be reordered; and "
             "subnormal numbers may be flushed to zero");
}

Advice extremumAdvice(const RuleContext &C, StringRef Level) {
  Advice Flags;
  if (!usesNonFiniteValues(C))
    Flags = Advice(compileWith(Level.str() +
                               "-ffinite-math-only -fno-signed-zeros")) +
            assumingFiniteValues() +
            ", which removes every test for NaN or infinity from the file and "
            "gives wrong results for such values";
  return Flags.orElse(
      "; or ",
      "keep 8 or more running values in a small array, one for each lane, and "
      "combine them after the loop");
}

} // namespace loopreport::diagnose
