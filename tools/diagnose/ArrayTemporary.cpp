//===- ArrayTemporary.cpp - Copies that a Fortran compiler made -----------===//
//
// Three statements get a temporary array:
//
//     call smooth(field(k, :))     the section is copied in, and out again
//     call smooth(a + b)           the value is stored before the call
//     a = 0.5 * a(n:1:-1)          the result is stored, and then copied to `a`
//
// The copy is a loop that stands on the statement's line, or a call of the
// compiler's library.
//
//===----------------------------------------------------------------------===//

#include "tools/diagnose/Hotspots.h"
#include "tools/diagnose/Rules.h"
#include "tools/report/Hotspots.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

using machine::InstructionClass;

/// Integer arithmetic cannot be told from that on addresses.
bool computesData(const machine::Figures &Code) {
  return any_of(std::array{InstructionClass::FpAdd,
                           InstructionClass::FpMultiply, InstructionClass::Fma,
                           InstructionClass::ExpensiveFp},
                [&](InstructionClass Class) { return Code.count(Class); });
}

/// The figures of a version that fills an array by the code of \p Where's line
/// alone, and so is no inlined procedure's; null for any other.
const machine::Figures *fillOnLine(const Version &Version,
                                   const Location &Where) {
  const machine::Figures *Code =
      Version.Code ? Version.Code->Machine.get() : nullptr;
  if (!Code || !Code->Repeats || !Code->Innermost || !Code->Calls.empty() ||
      none_of(Code->Streams, [](const machine::Stream &Stream) {
        return !Stream.Stores && Stream.Kind != facts::StreamKind::Invariant;
      }))
    return nullptr;
  bool Fills = false;
  for (const machine::Stream &Stream : Code->Streams) {
    if (!Stream.Stores || Stream.Kind == facts::StreamKind::Invariant)
      continue;
    if (Stream.Where.Line && Stream.Where.Line != Where.Line)
      return nullptr;
    Fills = true;
  }
  return Fills ? Code : nullptr;
}

bool hasArithmetic(Span Expression) {
  return findOutside(Expression, {"+", "-", "*", "/", "**"}) <
         Expression.size();
}

/// Whether it is a section with gaps, such as `a(k, :)`, `a(1:n:2)` or
/// `p(:)%x`.
bool isStridedSection(Span Argument) {
  size_t Open =
      find_if(Argument, std::mem_fn(&Token::opens)) - Argument.begin();
  if (Open == Argument.size() || hasArithmetic(Argument) ||
      !containsAny(Argument, {":", "::"}))
    return false;
  Span Subscripts = enclosed(Argument, Open);
  Span First = takeUntil(Subscripts, {","});
  bool Steps =
      containsAny(First, {"::"}) ||
      count_if(First, [](const Token &Word) { return Word.is(":"); }) > 1;
  bool WholeColumns = First.size() == 1 && First[0].is(":");
  return Steps || !Argument.back().closes() ||
         (!WholeColumns && containsAny(Subscripts, {":", "::"}));
}

/// An operator with a number, as in `n - 1`, is more often a scalar's.
bool isArrayExpression(Span Argument) {
  return hasArithmetic(Argument) &&
         !(Argument.size() == 3 && Argument.back().isNumber() &&
           !Argument.back().Text.contains('.'));
}

/// Whether it names an intrinsic, whose loops are the program's own work.
bool isFortranIntrinsic(StringRef Name) {
  std::string Lower = Name.lower();
  return dependence::isPureFunction(Lower, /*Fortran=*/true) ||
         is_contained<StringRef>({"transpose", "reshape", "spread", "cshift",
                                  "eoshift", "pack", "unpack", "merge",
                                  "matmul"},
                                 Lower);
}

/// Whether it is like `transpose(a)`, and not an inquiry such as `size(a)`.
bool isIntrinsicResult(Span Argument) {
  return Argument.size() > 1 && Argument[1].opens() &&
         isFortranIntrinsic(Argument[0].Text) &&
         !Argument[0].isAny({"size", "lbound", "ubound", "len", "kind"});
}

struct Argument {
  Span Tokens;
  std::string Procedure;
};

/// The first argument in \p Statement that is \p Wanted.
Argument findArgument(Span Statement, function_ref<bool(Span)> Wanted) {
  for (size_t At = 1; At < Statement.size(); ++At)
    if (Statement[At].opens() && Statement[At - 1].isName() &&
        !isFortranIntrinsic(Statement[At - 1].Text))
      for (Span Rest = enclosed(Statement, At); !Rest.empty();)
        if (Span Next = takeUntil(Rest, {","}); !Next.empty() && Wanted(Next))
          return {Next, Statement[At - 1].Text.str()};
  return {};
}

Diagnosis copiedArgument(const RuleContext &C, const Location &Where,
                         double Seconds) {
  Span Statement = statementTokens(C, Where);
  Argument Copied = findArgument(Statement, isStridedSection);
  std::string Name = spell(Copied.Tokens);
  if (Copied.Procedure.empty() && Statement.size() > 1 &&
      Statement[0].is("call"))
    Copied.Procedure = Statement[1].Text;
  std::string Procedure =
      Copied.Procedure.empty() ? "the procedure" : "`" + Copied.Procedure + "`";
  Diagnosis Found{
      Where,
      formatv(
          "{0} of its time is the compiler's copy of {1} to and from a "
          "temporary, since {2} takes a contiguous array and that one has gaps",
          percentOfLoop(C, Seconds),
          Name.empty() ? "an argument of " + C.statement(Where, "the call")
                       : "`" + Name + "`" + C.at(Where),
          Procedure),
      Advice(byHand(formatv("declare that argument of {0} with assumed shape, "
                            "as in `x(:)`, and not `contiguous`; {0} must then "
                            "be in a module or have an interface",
                            Procedure),
                    {"assumed-shape", Copied.Procedure, 0, /*InLoop=*/false}))
          .orElse("; or ", "order the array's dimensions so that the section "
                           "is contiguous")};
  Found.ShareLost = shareLost(C, Seconds);
  return Found;
}

Diagnosis storedExpression(const RuleContext &C, const Location &Where,
                           const Argument &Stored) {
  return {
      Where,
      formatv("the compiler stores `{0}`{1} in a temporary array, to pass it "
              "to `{2}`",
              spell(Stored.Tokens), C.at(Where), Stored.Procedure),
      byHand(
          formatv(
              "pass the operands, and let `{0}` compute each element where it "
              "uses it; or, if they seldom change, keep the result in an array",
              Stored.Procedure),
          {"no-temporary", Stored.Procedure, Where.Line})};
}

Diagnosis copiedResult(const RuleContext &C, const Location &Where,
                       double Seconds) {
  Diagnosis Found{Where,
                  formatv("the compiler computes {0} into a temporary array, "
                          "and copying that takes {1} of this loop's time",
                          C.statement(Where, "the assignment"),
                          percentOfLoop(C, Seconds)),
                  byHand("write the statement as a `do` loop that reads each "
                         "element before it is overwritten, or assign to a "
                         "second array and swap the two with `move_alloc`",
                         {"no-temporary", "", Where.Line})};
  Found.ShareLost = shareLost(C, Seconds);
  return Found;
}

/// Whether some loop on that line computes an array, in this one or beside it.
bool computesOnLine(const RuleContext &C, const Location &Where) {
  return any_of(C.In.Whole.Loops, [&](const Loop &Other) {
    return Other.Where.Line == Where.Line && Other.Where.File == Where.File &&
           any_of(Other.Versions, [&](const Version &Version) {
             const machine::Figures *Code = fillOnLine(Version, Where);
             return Code && computesData(*Code);
           });
  });
}

/// Whether it assigns a computed value to an array or a section.
bool assignsComputedArray(const RuleContext &C, const Location &Where) {
  Span Value = statementTokens(C, Where);
  Span Target = takeUntil(Value, {"="});
  return !Value.empty() && !Target.empty() &&
         !Target[0].isAny({"do", "forall", "where"}) &&
         (!Target.back().closes() || containsAny(Target, {":", "::"})) &&
         hasArithmetic(Value) && computesOnLine(C, Where);
}

/// Whether it is like `total = total + f(a(k, :))`, with no section on its
/// left.
bool assignsScalar(Span Statement) {
  Span Target = takeUntil(Statement, {"="});
  return !Statement.empty() && !Target.empty() &&
         !Target[0].isAny({"do", "forall", "where"}) &&
         !containsAny(Target, {":", "::"});
}

constexpr double LeastCopyShare = 0.2;

/// A copy by the compiler's library, or by `memcpy`.
RuleResult libraryCopy(const RuleContext &C) {
  std::map<uint32_t, std::pair<double, const Hotspot *>> ByLine;
  for (const Hotspot &Spot : C.Loop.Hotspots) {
    if (Spot.Kind < RoutineKind::BlockCopy)
      continue;
    Location Where = callSiteOf(C, Spot);
    bool Direct = routineKind(Spot.Callee) != RoutineKind::Other;
    Span Value = statementTokens(C, Where);
    Value = Value.drop_front(findOutside(Value, {"="}));
    if (Spot.Kind == RoutineKind::ArgumentCopy ? Direct
        : Spot.Kind == RoutineKind::Rearrangement
            ? Direct && hasArithmetic(Value)
            : Direct && !StringRef(Spot.Routine).contains("memset") &&
                  assignsComputedArray(C, Where))
      ByLine.try_emplace(Where.Line, 0, &Spot).first->second.first +=
          Spot.Seconds;
  }
  auto Most = std::ranges::max_element(
      ByLine, {}, [](const auto &Entry) { return Entry.second.first; });
  if (Most == ByLine.end() ||
      !takesShare(C, Most->second.first, LeastCopyShare))
    return std::nullopt;
  auto [Seconds, Spot] = Most->second;
  Location Where = callSiteOf(C, *Spot);
  Diagnosis Found = Spot->Kind == RoutineKind::ArgumentCopy
                        ? copiedArgument(C, Where, Seconds)
                        : copiedResult(C, Where, Seconds);
  if (Spot->Kind == RoutineKind::Rearrangement) {
    Found.Message = formatv(
        "{0} of its time is in `{1}`, which builds a temporary array for {2}",
        percentOfLoop(C, Seconds), calleeName(Spot->Routine),
        C.statement(Where, "the statement"));
    Found.Fixes = byHand("write the statement with sections or as a `do` loop, "
                         "which read the elements where they are",
                         {"no-temporary", "", Where.Line});
  }
  Found.Replaces = {"calls"};
  Found.Dominates = takesShare(C, Seconds, DominantShare);
  return Found;
}

/// A loop that the source does not have.
RuleResult inlineCopy(const RuleContext &C) {
  const Location &Where = C.Loop.Where;
  double Copying = 0;
  double Computing = 0;
  for (const Version &Version : C.Loop.Versions)
    if (const machine::Figures *Code = fillOnLine(Version, Where))
      (computesData(*Code) ? Computing : Copying) += Version.Self.value_or(0);
  Span Statement = statementTokens(C, Where);
  if (Statement.empty())
    return std::nullopt;
  bool IsCall = Statement[0].is("call");
  bool Copies = takesShare(C, Copying, LeastCopyShare);
  bool PassesSection =
      !findArgument(Statement, isStridedSection).Tokens.empty();
  RuleResult Found;
  if (Copies && assignsComputedArray(C, Where)) {
    Found = copiedResult(C, Where, Copying);
  } else if (Copies && PassesSection && (IsCall || assignsScalar(Statement))) {
    Found = copiedArgument(C, Where, Copying);
  } else if (IsCall && (Copies || takesShare(C, Computing, DominantShare))) {
    Argument Stored =
        findArgument(Statement, Copies ? isIntrinsicResult : isArrayExpression);
    if (!Stored.Tokens.empty())
      Found = storedExpression(C, Where, Stored);
    else if (Copies)
      Found = copiedArgument(C, Where, Copying);
  }
  // Advice on the order or the vectors of such a loop cannot be taken.
  if (Found)
    Found->Dominates = IsCall || takesShare(C, Copying, DominantShare);
  return Found;
}

} // namespace

RuleResult arrayTemporary(const RuleContext &C) {
  if (!C.Dialect.isFortran())
    return std::nullopt;
  RuleResult Found = inlineCopy(C);
  if (!Found)
    Found = libraryCopy(C);
  if (Found)
    Found->Replaces.push_back("allocation");
  return Found;
}

} // namespace loopreport::diagnose
