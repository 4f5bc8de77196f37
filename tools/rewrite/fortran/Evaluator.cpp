//===- Evaluator.cpp - Reading Fortran's expressions ----------------------===//

#include "tools/rewrite/fortran/Evaluator.h"

#include "llvm/Support/Regex.h"

using namespace llvm;

namespace loopreport::rewrite::fortran {
namespace {

using dependence::NodeKind;
using Category = Value::Category;

/// Attributes that say nothing of who else may use a variable.
constexpr StringRef PlainAttributes =
    "VARIABLE PARAMETER DIMENSION ALLOCATABLE CONTIGUOUS DUMMY INTENT IN OUT "
    "INOUT VALUE OPTIONAL SAVE IMPLICIT-SAVE EXPLICIT-SAVE DATA INDATASTMT "
    "PUBLIC PRIVATE PROTECTED USE-ASSOC IMPLICIT IMPLICIT-TYPE PARENTCOMP C "
    "ALWAYS-EXPLICIT THREADPRIVATE OMPTHREADPRIVATE IN-NAMELIST INNAMELIST";
/// Those with which two names may stand for one variable. The results of a
/// function's entries do so.
constexpr StringRef SharingAttributes =
    "POINTER TARGET EQUIVALENCE IN-COMMON INCOMMONBLOCK BIND RESULT";

/// The intrinsic functions that are read, by the category of their result.
constexpr StringRef Inquiries = "size lbound ubound";
constexpr StringRef IntegerFunctions = "int nint floor ceiling";
constexpr StringRef RealFunctions = "real dble float sngl aimag aint anint";
constexpr StringRef CategoryKeepingFunctions =
    "abs min max mod modulo sign dim merge conjg iand ior ieor ishft sqrt exp "
    "log log10 sin cos tan asin acos atan atan2 sinh cosh tanh erf erfc hypot "
    "dabs dsqrt dexp dlog dsin dcos dmax1 dmin1 amax1 amin1";

/// Its tokens with nothing between them.
std::string keyOf(const Syntax &Expression) {
  return join(map_range(Expression.Tokens, std::mem_fn(&Token::Text)), "");
}

void absorb(Value &Whole, const Value &Part) {
  Whole.Counters.insert(Part.Counters.begin(), Part.Counters.end());
  Whole.ReadsWritten |= Part.ReadsWritten;
}

} // namespace

struct Evaluator::Place {
  const Entity *Last = nullptr;
  std::string DeclaredName;
  bool IsArray = false;
  /// The slowest first, as in C.
  std::vector<Value> Subscripts = {};
  std::string SharedPart = {};
};

std::string pathOf(const Syntax &Designator) {
  if (Designator.Kind == NodeKind::Call)
    return pathOf(Designator.Parts[0]);
  if (Designator.Kind == NodeKind::Member)
    return pathOf(Designator.Parts[0]) + "%" + Designator.Text;
  return Designator.Text;
}

void Evaluator::refuse(const Syntax &Part, StringRef Why) const {
  throw Refusal(
      (Part.Tokens.empty() ? "an empty expression" : File.quote(Part.Tokens)) +
      " " + Why.str());
}

void Evaluator::checkAttributes(const Syntax &Part, const Entity *Found) const {
  if (!Found)
    refuse(Part, "is inherited, or its declaration is not known");
  if (!Found->has("VARIABLE PARAMETER") || Found->has("PPC PROC-POINTER"))
    refuse(Part, "is not a variable, and may be a function with effects");
  // gfortran names a variable's module among them, in lower case.
  for (StringRef Word : split(Found->Attributes, ' '))
    if (Word != Word.lower() && !isOneOf(Word, PlainAttributes) &&
        !isOneOf(Word, SharingAttributes))
      refuse(Part, "has the attribute `" + Word.lower() + "`");
}

const Entity &Evaluator::variable(const Syntax &Name) const {
  checkAttributes(Name, Names.find(Name.Text));
  return *Names.find(Name.Text);
}

Evaluator::Place Evaluator::locate(const Syntax &Designator) {
  Place Result;
  if (Designator.Kind == NodeKind::Call) {
    Result = locate(Designator.Parts[0]);
    if (!std::exchange(Result.IsArray, false))
      refuse(Designator, "is not an element of an array");
    for (const Syntax &Subscript : reverse(drop_begin(Designator.Parts)))
      Result.Subscripts.push_back(evaluate(Subscript));
    Hazards.insert(keyOf(Designator));
    return Result;
  }
  if (Designator.Kind == NodeKind::Name) {
    Result = {&variable(Designator), variable(Designator).Name};
  } else if (Designator.Kind == NodeKind::Member) {
    Result = locate(Designator.Parts[0]);
    if (Result.IsArray)
      refuse(Designator, "is a whole array");
    Result.Last = Names.component(*Result.Last, Designator.Text);
    checkAttributes(Designator, Result.Last);
    if (Result.Last->has("POINTER") && !Result.Subscripts.empty())
      refuse(Designator, "is one of several pointers, which may overlap");
  } else {
    refuse(Designator, "is not a scalar expression that can be read");
  }
  Result.IsArray = Result.Last->has("DIMENSION");
  if (Result.Last->has(SharingAttributes))
    Result.SharedPart = pathOf(Designator);
  if (Result.Last->has("POINTER ALLOCATABLE OPTIONAL"))
    Hazards.insert(keyOf(Designator));
  return Result;
}

Value Evaluator::access(const Syntax &Designator, bool Writes) {
  std::string Path = pathOf(Designator);
  if (auto Counter = Counters.find(Path); Counter != Counters.end()) {
    if (!Counter->second)
      refuse(Designator, "is a counter that is used outside its loop");
    return {.Linear = Polynomial::symbol(*Counter->second),
            .Counters = {*Counter->second}};
  }
  Place Found = locate(Designator);
  const std::string &Type = Found.Last->Type;
  constexpr StringRef Categories[] = {"INTEGER", "REAL", "COMPLEX", "LOGICAL"};
  const auto *Known = find(Categories, StringRef(Type).split(' ').first);
  if (Found.IsArray || Known == std::end(Categories))
    refuse(Designator, Found.IsArray ? "is a whole array"
                                     : "is neither a number nor a logical");
  Types.insert(Type);
  bool IsWritten = Written.contains(Path);
  auto [Entry, IsNew] = Storages.try_emplace(
      Path, Sharing{Loops.Arrays.size(), Found.DeclaredName, Found.SharedPart});
  if (IsNew)
    Loops.Arrays.push_back({.Name = Path,
                            .Address = Path,
                            .ElementType = Type,
                            .IsWritten = IsWritten});
  Value Result{.Is = Category(Known - Categories), .ReadsWritten = IsWritten};
  Access Use{.Array = Entry->second.Array,
             .Subscripts = {},
             .Type = Type,
             .Reads = !Writes,
             .Writes = Writes,
             .Text = File.textOf(Designator.Tokens).str(),
             .At = File.offsetOf(Designator.Tokens[0]) - CurrentOffset};
  for (const Value &Subscript : Found.Subscripts) {
    if (IsWritten && !Subscript.Linear)
      refuse(Designator, "has a subscript that is not linear in the counters");
    // For an array that is only read, it is enough to show a long stride.
    Polynomial Scattered;
    for (SymbolId Counter : Subscript.Counters)
      Scattered = Scattered + Polynomial::symbol(Counter) * 2;
    Use.Subscripts.push_back(Subscript.Linear.value_or(Scattered));
    absorb(Result, Subscript);
  }
  if (Current && (IsWritten || !Use.Subscripts.empty()))
    Current->Accesses.push_back(std::move(Use));
  return Result;
}

Value Evaluator::literal(const Syntax &Number) const {
  // The tokens have 1 and 0 for `.true.` and `.false.`.
  if (isAlpha(File.textOf(Number.Tokens)[0]))
    return {Category::Logical};
  SmallVector<StringRef> Parts;
  if (!Regex("^([0-9.]+([edq][-+]?[0-9]+)?)(_[a-z0-9_]+)?$")
           .match(Number.Text, &Parts))
    refuse(Number, "is not a plain number");
  if (!all_of(Parts[1], isDigit))
    return {Category::Real};
  int32_t Small = 0;
  if (to_integer(Parts[1], Small, 10))
    return {.Linear = Small};
  return {};
}

Value Evaluator::operation(const Syntax &Expression) {
  StringRef Sign = Expression.Text;
  bool IsUnary = Expression.Kind == NodeKind::Unary;
  Value Left = IsUnary ? Value{.Linear = 0} : evaluate(Expression.Parts[0]);
  Value Right = evaluate(Expression.Parts.back());
  Value Result{std::max(Left.Is, Right.Is)};
  absorb(Result, Left);
  absorb(Result, Right);
  if (isOneOf(Sign, "~ && ||") && Right.Is == Category::Logical &&
      (IsUnary || Left.Is == Category::Logical))
    return Result;
  // `.eqv.` and `.neqv.` have the tokens of `==` and `/=`.
  if (isOneOf(Sign, "== /= < <= > >=") && Result.Is < Category::Complex &&
      !File.textOf(Expression.Tokens).contains_insensitive("eqv.")) {
    Result.Is = Category::Logical;
    return Result;
  }
  // Compilers differ on what `a / -b * c` means.
  const Syntax &Operand = Expression.Parts.back();
  if (!isOneOf(Sign, IsUnary ? "+ -" : "+ - * / ^") ||
      Result.Is == Category::Logical ||
      (Operand.Kind == NodeKind::Unary &&
       Operand.Tokens.begin()[-1].isAny({"*", "/", "^"})))
    refuse(Expression, "may use an operator that the program defines");
  bool IsByConstant = Right.Linear && Right.Linear->constant();
  if (Sign == "^" || (Sign == "/" && (!IsByConstant || Right.Linear == 0)))
    Hazards.insert(keyOf(Expression));
  if (!Left.Linear || !Right.Linear || !Left.Linear->isSmall() ||
      !Right.Linear->isSmall())
    return Result;
  if (Sign == "+" || Sign == "-")
    Result.Linear = *Left.Linear + *Right.Linear * (Sign == "+" ? 1 : -1);
  else if (Sign == "*" && (IsByConstant || Left.Linear->constant()))
    Result.Linear = *Left.Linear * *Right.Linear;
  return Result;
}

Value Evaluator::intrinsic(const Syntax &Call) {
  StringRef Name = Call.Parts[0].Text;
  ArrayRef<Syntax> Arguments = ArrayRef(Call.Parts).drop_front();
  Value Result;
  if (isOneOf(Name, Inquiries) && !Arguments.empty()) {
    if (Name != "size" &&
        (Arguments.size() != 2 || containsAny(Call.Tokens, {"kind"})))
      refuse(Call, "is a whole array");
    for (const Value &Subscript : locate(Arguments[0]).Subscripts)
      absorb(Result, Subscript);
    Arguments = Arguments.drop_front();
  } else if (!isOneOf(Name, IntegerFunctions) &&
             !isOneOf(Name, RealFunctions) &&
             !isOneOf(Name, CategoryKeepingFunctions)) {
    refuse(Call, "is not one of the usual elemental functions");
  }
  for (const Syntax &Argument : Arguments) {
    Value Part = evaluate(Argument);
    absorb(Result, Part);
    if (Part.Is != Category::Logical)
      Result.Is = std::max(Result.Is, Part.Is);
    else if (Name != "merge" || &Argument != &Arguments.back())
      refuse(Call, "has a logical argument");
    if (!isOneOf(Name, "min max abs") &&
        !(isOneOf(Name, Inquiries) && Argument.Kind == NodeKind::Literal))
      Hazards.insert(keyOf(Call));
  }
  if (isOneOf(Name, IntegerFunctions))
    Result.Is = Category::Integer;
  else if (isOneOf(Name, RealFunctions) ||
           (Name == "abs" && Result.Is == Category::Complex))
    Result.Is = Category::Real;
  return Result;
}

Value Evaluator::evaluate(const Syntax &Expression) {
  bool IsOperation =
      Expression.Kind == NodeKind::Unary || Expression.Kind == NodeKind::Binary;
  bool IsIntrinsic = Expression.Kind == NodeKind::Call &&
                     Names.isIntrinsic(pathOf(Expression));
  Value Result = IsOperation   ? operation(Expression)
                 : IsIntrinsic ? intrinsic(Expression)
                 : Expression.Kind == NodeKind::Literal
                     ? literal(Expression)
                     : access(Expression, /*Writes=*/false);
  if (Result.Is != Category::Integer || Result.Linear || Result.ReadsWritten ||
      !Result.Counters.empty())
    return Result;
  auto [Entry, IsNew] =
      Parameters.try_emplace(keyOf(Expression), Loops.Symbols.size());
  std::string Text = File.textOf(Expression.Tokens).str();
  if (IsNew)
    Loops.Symbols.push_back(
        {.Text = IsOperation ? "(" + Text + ")" : Text, .Type = ""});
  Result.Linear = Polynomial::symbol(Entry->second);
  return Result;
}

void Evaluator::refuseAliases() const {
  auto Root = [](StringRef Path) { return Path.split('%').first; };
  for (const auto &[Path, Target] : Storages)
    for (const auto &[OtherPath, Other] : Storages)
      if (Written.contains(Path) &&
          ((!Target.SharedPart.empty() && !Other.SharedPart.empty() &&
            Target.SharedPart != Other.SharedPart) ||
           (Target.DeclaredName == Other.DeclaredName &&
            Root(Path) != Root(OtherPath))))
        throw Refusal("`" + Path + "` and `" + OtherPath +
                      "` may overlap, as pointers, targets, or names for the "
                      "same storage");
}

} // namespace loopreport::rewrite::fortran
