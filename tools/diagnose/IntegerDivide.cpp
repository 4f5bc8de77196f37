//===- IntegerDivide.cpp - Loops that wait for `/` or `%` -----------------===//
//
// A sample falls on or just after the instruction that the core waited for. So
// the samples at the divides tell a loop that waits for them from one that
// waits for a load, as a hash table's lookup often does. Where they fall
// elsewhere, the model decides, unless the loop may be slower than its model.
//
//===----------------------------------------------------------------------===//

#include "tools/diagnose/Gains.h"
#include "tools/diagnose/Hotspots.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

/// A division as the source writes it. All is empty if it was not found.
struct SourceDivision {
  Span Dividend;
  Span Divisor;
  bool IsRemainder = false;
};

/// The operand that starts at that index.
Span operandAt(const Excerpt &Text, size_t First) {
  Span Tokens = Text.tokens();
  if (Tokens[First].isName())
    return Text.accessAround(First);
  size_t Last = Tokens[First].opens() ? partner(Tokens, First) : First;
  // What follows a cast is the rest of the operand.
  if (Last + 1 < Tokens.size() && Last > First && Tokens[Last + 1].isName())
    Last += Text.accessAround(Last + 1).size();
  return Tokens.drop_front(First).take_front(Last - First + 1);
}

/// The division at \p Where, or else the first on its line by other than a
/// number.
SourceDivision divisionAt(const RuleContext &C, const Location &Where) {
  const Excerpt &Text = C.around(Where);
  Span Tokens = Text.tokens();
  SourceDivision Found;
  for (size_t At = 1; At + 1 < Tokens.size(); ++At) {
    const Token &Sign = Tokens[At];
    if (Sign.Line != Where.Line ||
        (!Found.Divisor.empty() && Sign.Column != Where.Column))
      continue;
    if (Text.isFortran() && Sign.isAny({"mod", "modulo"}) &&
        Tokens[At + 1].opens()) {
      Span Arguments = enclosed(Tokens, At + 1);
      Span Dividend = takeUntil(Arguments, {","});
      Found = {Dividend, Arguments, true};
    } else if ((Sign.isAny({"/", "/="}) ||
                (!Text.isFortran() && Sign.isAny({"%", "%="}))) &&
               !Tokens[At + 1].isNumber()) {
      size_t Open =
          Tokens[At - 1].is(")") ? partner(Tokens, At - 1) : Tokens.size();
      bool IsGroup = Open < At && (Open == 0 || !Tokens[Open - 1].isName());
      Found = {IsGroup ? enclosed(Tokens, Open) : Tokens.slice(At - 1, 1),
               operandAt(Text, At + 1), Sign.Text.starts_with("%")};
    }
  }
  return Found;
}

/// Whether the dividend is a sum that steps by 1: `i + start`, or `head + 1`.
bool stepsByOne(const RuleContext &C, const Location &Where, Span Dividend) {
  if (any_of(Dividend, [](const Token &Word) {
        return !Word.isName() && !Word.isNumber() &&
               !Word.isAny({"+", "-", "++", "->", "."});
      }))
    return false;
  // Outside the loop's own text, a name like its counter's is another variable.
  bool InLoop = Where.File == C.Loop.Where.File && C.Text.holds(Where.Line);
  std::string Counter = InLoop ? C.Text.counter() : "";
  Span Statement = statementTokens(C, Where);
  bool Advances =
      Dividend.size() > 2 && Dividend.back().is("1") &&
      spelledAlike(takeUntil(Statement, {"="}), Dividend.drop_back(2));
  return Advances || any_of(Dividend, [&](const Token &Word) {
           return Word.Text == Counter;
         });
}

/// Sets the advice, and the most that it is likely to gain.
void adviseDivision(const RuleContext &C,
                    const machine::IntegerDivision &Divide, Diagnosis &Found) {
  constexpr double MultiplyGain = 3;
  constexpr double VectorGain = 1.5;
  SourceDivision Source = divisionAt(C, Divide.At);
  std::string Subject = Source.Divisor.size() < 16 ? spell(Source.Divisor) : "";
  std::string Divisor = Subject.empty() ? "the divisor" : "`" + Subject + "`";
  uint32_t Line = Divide.At.Line;
  if (!Divide.InvariantDivisor || C.Loop.IsBody) {
    Advice Narrow;
    if (Divide.Bits > 32)
      Narrow =
          Advice(byHand("if the values fit in 32 bits, divide them as such",
                        {"narrow-divide", Subject, Line})) +
          assuming("the dividend and the divisor fit in 32 bits");
    else if (!trueRecurrence(C) && !C.Blocked.any() && C.Loop.Innermost &&
             !C.Loop.IsBody) {
      Narrow = byHand("divide in double precision, which vectorizes and is "
                      "exact for 32-bit integers",
                      {"double-divide", Subject, Line});
      Found.Gain = VectorGain;
    }
    Found.Fixes =
        Narrow.orElse("; or ", "divide less often: where divisors repeat, keep "
                               "a multiplier for each, as libdivide does");
    return;
  }

  Found.Message += "; " + Divisor + " does not change in the loop";
  Found.Gain = MultiplyGain;
  Advice Multiply = byHand(
      Divide.Bits > 32 || C.Dialect.isFortran()
          ? formatv("make {0} a compile-time constant, or compute a multiplier "
                    "for it before the loop, as libdivide does",
                    Divisor)
                .str()
          : formatv("compute `uint64_t m = UINT64_MAX / {0} + 1` before the "
                    "loop, and write `{1}` for `x {2} {0}`, which is exact for "
                    "32-bit x >= 0 and a divisor over 1",
                    Subject.empty() ? "d" : Subject,
                    Source.IsRemainder
                        ? "(__uint128_t)(m * x) * " +
                              (Subject.empty() ? "d" : Subject) + " >> 64"
                        : "(__uint128_t)m * x >> 64",
                    Source.IsRemainder ? "%" : "/")
                .str(),
      {"hoist-divisor", Subject, Line});
  if (Source.IsRemainder && stepsByOne(C, Divide.At, Source.Dividend)) {
    Found.Fixes = byHand(
        formatv("`{0}` only wraps around: keep it in an index that steps with "
                "the loop, and set that to 0 when it reaches {1}",
                spell(Source.Dividend), Divisor),
        {"wrap-index", Subject, Line});
    Found.Replaces.push_back("indirect-access");
    return;
  }
  Found.Fixes = Multiply.orElse(
      "; or ",
      formatv("if {0} can be a power of two, {1}", Divisor,
              Source.IsRemainder ? "mask with one less than it" : "shift"));
}

bool accessesIrregularly(const RuleContext &C) {
  return any_of(C.Machine.Streams, [](const machine::Stream &Stream) {
    return facts::isStrided(Stream.Kind);
  });
}

/// Whether the loop is known to run at about its model's pace, or has no access
/// or branch that could well hold it back.
bool keepsToModel(const RuleContext &C) {
  constexpr double MostSlowdown = 1.5;
  if (Figure Modelled = modelledSeconds(C))
    return *C.ownSeconds() <= MostSlowdown * *Modelled;
  return !accessesIrregularly(C) && C.Machine.Forks.empty();
}

} // namespace

RuleResult integerDivide(const RuleContext &C) {
  constexpr double LeastGain = 1.2;
  constexpr double LeastShare = 0.3;
  if (C.Machine.Divisions.empty())
    return std::nullopt;
  const machine::IntegerDivision *Worst = &C.Machine.Divisions.front();
  // A sample on the divide itself may have waited for the load before it.
  bool CountsOwnSamples = !accessesIrregularly(C);
  double Seconds = 0;
  for (const Hotspot &Spot : C.Loop.Hotspots)
    for (const machine::IntegerDivision &Divide : C.Machine.Divisions)
      if (Spot.Callee.empty() &&
          (Spot.Address == Divide.NextAddress ||
           (CountsOwnSamples && Spot.Address == Divide.At.Address))) {
        Worst = Seconds > 0 ? Worst : &Divide;
        Seconds += Spot.Seconds - Spot.TrapSeconds;
        break;
      }
  bool Sampled = takesShare(C, Seconds, LeastShare);
  Figure Modelled = C.gain(machine::Change::NoIntegerDivide);
  bool Timed = C.Loop.Timing && C.Loop.Timing->supportsRates();
  if (!Sampled && (!(Modelled >= LeastGain) || !C.Loop.Innermost ||
                   C.callsEachTrip() || (Timed && !keepsToModel(C))))
    return std::nullopt;

  Diagnosis Found{Worst->At, formatv("{0} is a {1}-bit integer divide",
                                     C.statement(Worst->At, "the instruction"),
                                     Worst->Bits)};
  if (Sampled)
    Found.Message += ", and " + percentOfLoop(C, Seconds) + " of the " +
                     C.Loop.noun().str() + "'s time waits for its divides";
  else
    Found.Message +=
        formatv(", and the model puts {0:F0}% of a {1} down to its divides",
                100 * (1 - 1 / *Modelled), C.Loop.IsBody ? "call" : "trip");
  Found.Replaces = {"not-vectorized", "stalled"};
  if (const machine::Estimate *Model = C.Code.model();
      Model && Model->Chain &&
      StringRef(Model->Chain->At.Mnemonic).contains("div"))
    Found.Replaces.push_back("dependency-chain");
  adviseDivision(C, *Worst, Found);
  // A divide off the main path is in no model, so its samples give the gain.
  if (Found.Gain && Sampled && !(Modelled >= LeastGain))
    Found.ShareLost = shareLost(
        C, Seconds * (1 - 1 / *std::exchange(Found.Gain, std::nullopt)) / 2);
  else if (Found.Gain)
    Found.Gain = std::min(Found.Gain, Modelled);
  Found.Dominates = takesShare(C, Seconds, DominantShare);
  return Found;
}

} // namespace loopreport::diagnose
