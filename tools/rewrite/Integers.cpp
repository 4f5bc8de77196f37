//===- Integers.cpp - Integer expressions as polynomials ------------------===//

#include "tools/rewrite/Evaluator.h"

#include "tools/rewrite/Subscripts.h"
#include "tools/support/Strings.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace loopreport::rewrite {
namespace {

/// The name of a public method that only returns \p Field.
std::optional<std::string> getterOf(const FieldDecl &Field) {
  for (const CXXMethodDecl *Method :
       cast<CXXRecordDecl>(Field.getParent())->methods())
    if (const Expr *Value = returnedBy(Method);
        Value && Method->getAccess() == AS_public && Method->param_empty() &&
        Method->isConst() && !Method->isVirtual() && Method->getIdentifier() &&
        Method->getReturnType().getCanonicalType().getUnqualifiedType() ==
            Field.getType().getCanonicalType().getUnqualifiedType())
      if (const auto *Named =
              dyn_cast<MemberExpr>(Value->IgnoreParenImpCasts());
          Named && Named->getMemberDecl() == &Field &&
          isa<CXXThisExpr>(Named->getBase()->IgnoreParenImpCasts()))
        return Method->getNameAsString() + "()";
  return std::nullopt;
}

/// The macro without arguments whose whole expansion is \p Range, also where
/// that stands in the body of another.
std::optional<StringRef> macroThatIs(SourceRange Range, const ASTContext &Ast) {
  const SourceManager &Sources = Ast.getSourceManager();
  std::optional<StringRef> Name;
  SourceLocation Begin = Range.getBegin();
  SourceLocation End = Range.getEnd();
  for (;;) {
    while (Sources.isMacroArgExpansion(Begin))
      Begin = Sources.getImmediateSpellingLoc(Begin);
    while (Sources.isMacroArgExpansion(End))
      End = Sources.getImmediateSpellingLoc(End);
    if (!Begin.isMacroID() || !End.isMacroID())
      return Name;
    SourceLocation After =
        End.getLocWithOffset(static_cast<int>(Lexer::MeasureTokenLength(
            Sources.getSpellingLoc(End), Sources, Ast.getLangOpts())));
    SourceLocation First;
    SourceLocation Last;
    if (!Sources.isAtStartOfImmediateMacroExpansion(Begin, &First) ||
        !Sources.isAtEndOfImmediateMacroExpansion(After, &Last) ||
        First != Last)
      return Name;
    Name = Lexer::getImmediateMacroName(Begin, Sources, Ast.getLangOpts());
    Begin = End = First;
  }
}

constexpr const char *NoPolynomial =
    "is no sum of products, and is used in a subscript or a bound";

/// Whether it is like `shape[1]`, an element that exists if its array does.
bool isFixedElement(const Expr *Value) {
  const auto *Element = dyn_cast<ArraySubscriptExpr>(Value->IgnoreParens());
  return Element && isa<IntegerLiteral>(Element->getIdx()) &&
         isa<DeclRefExpr, MemberExpr>(
             Element->getBase()->IgnoreParenImpCasts()) &&
         Element->getBase()
             ->IgnoreParenImpCasts()
             ->getType()
             ->isConstantArrayType();
}

} // namespace

int64_t greatestOf(QualType Type, const ASTContext &Ast) {
  return llvm::maxIntN(std::min(
      Ast.getIntWidth(Type) + Type->isUnsignedIntegerOrEnumerationType(), 64U));
}

Polynomial Evaluator::parameter(const std::string &Text, QualType Type) {
  auto Known = llvm::find_if(Result.Symbols, [&](const Symbol &Other) {
    return !Other.IsCounter && Other.Text == Text;
  });
  SymbolId Id = Known - Result.Symbols.begin();
  if (Known == Result.Symbols.end())
    Result.Symbols.push_back(
        {.Text = Text,
         .Type = nameOf(Type),
         .IsUnsigned = Type->isUnsignedIntegerOrEnumerationType(),
         .Greatest = greatestOf(Type, Ast)});
  return Polynomial::symbol(Id);
}

/// A constant that the source names by a macro.
std::optional<Polynomial> Evaluator::macroConstant(const Expr *Value) {
  if (!Value->getBeginLoc().isMacroID() || !Value->isIntegerConstantExpr(Ast))
    return std::nullopt;
  // `N - 1` is one less than `N`.
  if (const auto *Operation = dyn_cast<BinaryOperator>(Value->IgnoreImpCasts());
      Operation && Operation->getOperatorLoc().isFileID())
    return std::nullopt;
  std::optional<StringRef> Text = textOf(Value->getSourceRange());
  if (!Text)
    Text = macroThatIs(Value->getSourceRange(), Ast);
  if (!Text || llvm::isDigit(Text->front()) ||
      llvm::any_of(usesIn(Value).Named, [&](const VarDecl *Variable) {
        return Changed.contains(Variable);
      }))
    return std::nullopt;
  if (Depth && (!isIdentifier(*Text) || Result.IsRedefined(*Text)))
    refuse(Value, "is a macro that may mean something else at the nest");
  // The expansion of `#define N A + B` would not survive a multiplication.
  bool IsAtom =
      isIdentifier(*Text) &&
      isa<ParenExpr, IntegerLiteral, DeclRefExpr>(Value->IgnoreImpCasts());
  return parameter(IsAtom ? Text->str() : "(" + Text->str() + ")",
                   Value->getType());
}

Polynomial Evaluator::loadInteger(const Expr *Value) {
  if (const Binding *Bound = bindingOf(Value); Bound && !Bound->Target) {
    if (!Bound->Integer)
      refuse(Value, "rests on data, and is used in a subscript or a bound");
    return *Bound->Integer;
  }
  Place Where = place(Value);
  // An element is a parameter if the guard can read it as safely.
  if (std::optional<StringRef> Text = invariantText(Value);
      Text && !Where.Address.empty() && !Where.Hidden &&
      !Where.HasRowPointers && Value->getBeginLoc().isFileID() &&
      !Text->starts_with("*") &&
      (isAlwaysEvaluated() || isFixedElement(Value) ||
       std::ranges::count(Result.Symbols, *Text, &Symbol::Text))) {
    noteLoad(Where, Value);
    return parameter(Text->str(), Value->getType());
  }
  if (!Where.Address.empty() || Changed.contains(Where.Variable))
    refuse(Value, "rests on data, and is used in a subscript or a bound");
  // A public method may return a reference to it.
  if (std::optional<StringRef> Text = invariantText(Value);
      Text && Where.Hidden && Value->getBeginLoc().isFileID()) {
    noteLoad(Where, Value);
    return parameter(Text->str(), Value->getType());
  }
  if (Where.Hidden) {
    std::optional<std::string> Getter = getterOf(*Where.Hidden);
    StringRef Owner = Where.Root;
    if (!Getter || Where.IsInherited ||
        !Owner.consume_back(Where.Hidden->getName()))
      refuse(Value, "is private, and no public method returns it");
    noteLoad(Where, Value);
    return parameter(Owner.str() + *Getter, Value->getType());
  }
  noteLoad(Where, Value);
  // `#define _N n` keeps its name.
  std::optional<StringRef> Text = textOf(Value->getSourceRange());
  bool ByMacro = Where.Variable && !Depth && Value->getBeginLoc().isMacroID() &&
                 Text && isIdentifier(*Text) &&
                 llvm::none_of(Result.Symbols, [&](const Symbol &Known) {
                   return Known.Text == Where.Root;
                 });
  if (ByMacro)
    Spellings.try_emplace(Where.Root, Text->str());
  auto Spelled = Spellings.find(Where.Root);
  return parameter(Spelled == Spellings.end() ? Where.Root : Spelled->second,
                   Value->getType());
}

void Evaluator::requireFit(const Polynomial &Value, QualType Type,
                           bool MayBeLess, bool MayBeGreater) {
  int64_t Greatest = greatestOf(Type, Ast);
  if (MayBeLess && !isNeverNegative(Result, Value))
    Result.Limits.push_back(
        {Value * -1, Type->isUnsignedIntegerType() ? 0 : Greatest});
  if (MayBeGreater)
    Result.Limits.push_back({Value, Greatest});
}

void Evaluator::readOperands(const Expr *Value) {
  Value = withoutWrappers(Value);
  const auto *Operation = dyn_cast<BinaryOperator>(Value);
  if (!Value->getType()->isIntegralOrEnumerationType() ||
      (Operation && (Operation->isAssignmentOp() || Operation->isCommaOp())))
    refuse(Value, NoPolynomial);
  // The guard may evaluate it though the original does not.
  if (Operation && !isAlwaysEvaluated() &&
      (Operation->isShiftOp() || Operation->getOpcode() == BO_Div ||
       Operation->getOpcode() == BO_Rem) &&
      !(Operation->getOpcode() == BO_Shl ? Operation : Operation->getRHS())
           ->isEvaluatable(Ast))
    refuse(Value, NoPolynomial);
  if (isMinOrMax(Value)) {
    for (const Expr *Argument : cast<CallExpr>(Value)->arguments())
      readOperands(Argument);
  } else if (const auto *Not = dyn_cast<UnaryOperator>(Value);
             Not && Not->getOpcode() == UO_Not) {
    readOperands(Not->getSubExpr());
  } else if (isa<BinaryOperator, ConditionalOperator, CastExpr,
                 MaterializeTemporaryExpr>(Value)) {
    llvm::SaveAndRestore OuterTest(IsUnderTest);
    for (const Stmt *Operand : Value->children()) {
      readOperands(cast<Expr>(Operand));
      IsUnderTest |= !Operation || Operation->isLogicalOp();
    }
  } else if (Value->isGLValue()) {
    loadInteger(Value);
  } else {
    integer(Value);
  }
}

Polynomial Evaluator::opaque(const Expr *Value) {
  std::optional<StringRef> Text = invariantText(Value);
  if (!Text || Text->contains('\n'))
    refuse(Value, NoPolynomial);
  readOperands(Value);
  return parameter(isMinOrMax(Value) && Value->getBeginLoc().isFileID()
                       ? Text->str()
                       : "(" + Text->str() + ")",
                   Value->getType());
}

Polynomial Evaluator::convert(const CastExpr &Cast) {
  const Expr *From = Cast.getSubExpr();
  if (Cast.getCastKind() == CK_LValueToRValue) {
    const Expr *Loaded = withoutWrappers(From);
    return isMinOrMax(Loaded) || isa<ConditionalOperator>(Loaded)
               ? opaque(Loaded)
               : loadInteger(From);
  }
  if (Cast.getCastKind() != CK_IntegralCast)
    refuse(&Cast, NoPolynomial);
  Polynomial Value = integer(From);
  QualType Type = Cast.getType();
  // A conversion to 64 bits keeps an address's arithmetic.
  if (Ast.getIntWidth(Type) == 64 ||
      (Value.constant() >= 0 && Value.constant() <= INT8_MAX))
    return Value;
  bool Narrows = greatestOf(Type, Ast) < greatestOf(From->getType(), Ast);
  if (std::optional<StringRef> Text = invariantText(From); Text && Narrows)
    return parameter("((" + nameOf(Type) + ")(" + Text->str() + "))", Type);
  requireFit(Value, Type,
             Narrows || (Type->isUnsignedIntegerType() &&
                         From->getType()->isSignedIntegerType()),
             Narrows);
  return Value;
}

Polynomial Evaluator::arithmetic(const BinaryOperator &Operation) {
  if (!Operation.isAdditiveOp() && Operation.getOpcode() != BO_Mul)
    return opaque(&Operation);
  QualType Type = Operation.getType();
  bool IsUnsigned = Type->isUnsignedIntegerType();
  bool Rises = IsUnsigned && Operation.getOpcode() != BO_Sub;
  bool Falls = IsUnsigned && Operation.getOpcode() == BO_Sub;
  auto Read = [&](const Expr *Operand) {
    // In `i + dx`, a negative `dx` wraps around and the sum wraps back.
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Operand);
    if (!IsUnsigned || !Cast || Cast->getCastKind() != CK_IntegralCast)
      return integer(Operand);
    Polynomial Value = integer(Cast->getSubExpr());
    if (!isNeverNegative(Result, Value))
      Rises = Falls = false;
    return Value;
  };
  size_t Known = Result.Limits.size();
  Polynomial Left = Read(Operation.getLHS());
  Polynomial Right = Read(Operation.getRHS());
  Polynomial Value = Operation.getOpcode() == BO_Mul   ? Left * Right
                     : Operation.getOpcode() == BO_Add ? Left + Right
                                                       : Left - Right;
  if (!Value.isSmall())
    refuse(&Operation, NoPolynomial);
  if (Ast.getIntWidth(Type) == 64 ||
      (!IsUnsigned && !Ast.getLangOpts().isSignedOverflowDefined()))
    return Value;
  // If the result fits, so do the operands, or they are multiplied by 0.
  if (Rises)
    Result.Limits.erase(
        std::remove_if(Result.Limits.begin() + Known, Result.Limits.end(),
                       [&](const Limit &Operand) {
                         return Operand.Greatest == greatestOf(Type, Ast) &&
                                (Operand.Value == Left ||
                                 Operand.Value == Right);
                       }),
        Result.Limits.end());
  requireFit(Value, Type, !Rises, !Falls);
  return Value;
}

std::optional<Polynomial> Evaluator::tryInteger(const Expr *Value) {
  size_t Known = Result.Limits.size();
  try {
    return integer(Value);
  } catch (const Refusal &) {
    Result.Limits.resize(Known);
    return std::nullopt;
  }
}

std::vector<Polynomial> Evaluator::extremes(const Expr *Value, bool IsLeast) {
  auto Read = [&](const Expr *Operand) {
    Operand = withoutWrappers(Operand);
    if (const auto *Held = dyn_cast<MaterializeTemporaryExpr>(Operand))
      Operand = Held->getSubExpr();
    return Operand->isGLValue() ? loadInteger(Operand) : integer(Operand);
  };
  const Expr *Inner = withoutWrappers(Value);
  if (const auto *Load = dyn_cast<CastExpr>(Inner);
      Load && Load->getCastKind() == CK_LValueToRValue)
    Inner = withoutWrappers(Load->getSubExpr());
  if (invariantText(Value))
    return {integer(Value)};
  std::vector<Polynomial> Values;
  const auto *Choice = dyn_cast<ConditionalOperator>(Inner);
  const auto *Test =
      Choice ? dyn_cast<BinaryOperator>(Choice->getCond()->IgnoreParens())
             : nullptr;
  if (isMinOrMax(Inner)) {
    const auto *Call = cast<CallExpr>(Inner);
    if ((Call->getDirectCallee()->getName() == "min") == IsLeast)
      Values = {Read(Call->getArg(0)), Read(Call->getArg(1))};
  } else if (Test && Test->isRelationalOp() &&
             Test->getLHS()->getType().getCanonicalType() ==
                 Choice->getType().getCanonicalType().getUnqualifiedType()) {
    std::vector<Polynomial> Compared = {Read(Test->getLHS()),
                                        Read(Test->getRHS())};
    if ((Test->getOpcode() == BO_LT || Test->getOpcode() == BO_LE) != IsLeast)
      std::swap(Compared[0], Compared[1]);
    if (Compared ==
        std::vector{Read(Choice->getTrueExpr()), Read(Choice->getFalseExpr())})
      Values = Compared;
  }
  // An unsigned operand that is below 0 would be the greatest.
  if (Values.empty() || (Inner->getType()->isUnsignedIntegerType() &&
                         !llvm::all_of(Values, [&](const Polynomial &Operand) {
                           return isNeverNegative(Result, Operand);
                         })))
    return {integer(Value)};
  return Values;
}

Polynomial Evaluator::integer(const Expr *Value) {
  constexpr unsigned MostLiteralBits = 24;
  if (!Value->getType()->isIntegralOrEnumerationType())
    refuse(Value, "is no integer");
  if (std::optional<Polynomial> Named = macroConstant(Value))
    return *Named;
  if (isa<SubstNonTypeTemplateParmExpr>(Value))
    if (std::optional<StringRef> Name = invariantText(Value))
      return parameter(Name->str(), Value->getType());
  if (const auto *Inner = dyn_cast<ParenExpr>(Value))
    return integer(Inner->getSubExpr());
  Value = withoutWrappers(Value);
  if (const auto *Literal = dyn_cast<IntegerLiteral>(Value);
      Literal && Literal->getValue().isIntN(MostLiteralBits))
    return static_cast<int64_t>(Literal->getValue().getZExtValue());
  // A larger one could overflow a polynomial's coefficients.
  if (isa<IntegerLiteral>(Value))
    if (std::optional<StringRef> Digits = textOf(Value->getSourceRange()))
      return parameter(Digits->str(), Value->getType());
  if (const auto *Name = dyn_cast<DeclRefExpr>(Value);
      Name && isa<EnumConstantDecl>(Name->getDecl()) && !Depth &&
      textOf(Name->getSourceRange()))
    return parameter(textOf(Name->getSourceRange())->str(), Ast.IntTy);
  if (const auto *Cast = dyn_cast<CastExpr>(Value))
    return convert(*Cast);
  if (const auto *Operation = dyn_cast<BinaryOperator>(Value);
      Operation && !Operation->isAssignmentOp())
    return arithmetic(*Operation);
  if (const auto *Sign = dyn_cast<UnaryOperator>(Value);
      Sign && Sign->getOpcode() == UO_Minus &&
      Sign->getType()->isSignedIntegerType())
    return integer(Sign->getSubExpr()) * -1;
  const auto *Call = dyn_cast<CallExpr>(Value);
  if (isa<ConditionalOperator>(Value))
    return opaque(Value);
  if (!Call)
    refuse(Value, NoPolynomial);
  if (containerMethod(*Call) != "size")
    return inCallee(*Call, [&](const Expr *Inner) { return integer(Inner); });
  Place Container = objectOf(*Call);
  // `m[0].size()` exists unless `m` is empty.
  if (std::optional<StringRef> Text = invariantText(Call);
      Text && Container.IsVector && !Container.Hidden &&
      Container.Through.empty() && Container.Member.empty() &&
      Container.Subscripts == std::vector<Polynomial>{0} &&
      Call->getBeginLoc().isFileID()) {
    Container.Through = "!" + Container.Root + ".empty()";
    noteReadThrough(Container);
    return parameter(Text->str(), Call->getType());
  }
  if (!Container.Address.empty() || Container.Hidden)
    refuse(Call, "is the size of a container that the nest cannot name");
  noteReadThrough(Container);
  noteInvariant(Invariant::Kind::OfContainer, Call, Container.Root + "->size",
                Current.Accesses.size());
  return parameter(Container.Root +
                       (Container.IsPointee ? "->size()" : ".size()"),
                   Call->getType());
}

} // namespace loopreport::rewrite
