//===- Integers.cpp - Integer expressions as polynomials ------------------===//

#include "tools/rewrite/Evaluator.h"

#include "tools/support/Strings.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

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

} // namespace

Polynomial Evaluator::parameter(const std::string &Text, QualType Type) {
  auto Known = llvm::find_if(Result.Symbols, [&](const Symbol &Other) {
    return !Other.IsCounter && Other.Text == Text;
  });
  SymbolId Id = Known - Result.Symbols.begin();
  if (Known == Result.Symbols.end())
    Result.Symbols.push_back({Text, nameOf(Type), false,
                              Type->isUnsignedIntegerOrEnumerationType()});
  return Polynomial::symbol(Id);
}

/// A constant that the source names by a macro.
std::optional<Polynomial> Evaluator::macroConstant(const Expr *Value) {
  if (!Value->getBeginLoc().isMacroID() || !Value->isIntegerConstantExpr(Ast))
    return std::nullopt;
  std::optional<StringRef> Text = textOf(Value->getSourceRange());
  if (!Text)
    Text = macroThatIs(Value->getSourceRange(), Ast);
  if (!Text || llvm::isDigit(Text->front()) ||
      llvm::any_of(usesIn(Value).Named, [&](const VarDecl *Variable) {
        return Changed.contains(Variable);
      }))
    return std::nullopt;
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
  if (!Where.Address.empty() || Changed.contains(Where.Variable))
    refuse(Value, "rests on data, and is used in a subscript or a bound");
  if (Where.Hidden) {
    std::optional<std::string> Getter = getterOf(*Where.Hidden);
    StringRef Owner = Where.Root;
    if (!Getter || !Owner.consume_back(Where.Hidden->getName()))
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

Polynomial Evaluator::convert(const CastExpr &Cast) {
  const Expr *From = Cast.getSubExpr();
  if (Cast.getCastKind() == CK_LValueToRValue)
    return loadInteger(From);
  if (Cast.getCastKind() != CK_IntegralCast)
    refuse(&Cast,
           "is no sum of products, and is used in a subscript or a bound");
  Polynomial Value = integer(From);
  // A conversion to 64 bits keeps an address's arithmetic.
  unsigned Bits = Ast.getIntWidth(Cast.getType());
  bool Keeps =
      Bits == 64 || (Cast.getType()->isSignedIntegerType() &&
                     Bits >= Ast.getIntWidth(From->getType()) +
                                 From->getType()->isUnsignedIntegerType());
  if (Keeps || (Value.constant() >= 0 && Value.constant() <= INT8_MAX))
    return Value;
  if (Depth ||
      llvm::any_of(Value.symbols(),
                   [&](SymbolId Id) { return Result.Symbols[Id].IsCounter; }) ||
      !Current.Needs.empty() || !textOf(From->getSourceRange()))
    refuse(&Cast, "is converted to a type that may not hold it");
  return parameter("((" + nameOf(Cast.getType()) + ")(" +
                       textOf(From->getSourceRange())->str() + "))",
                   Cast.getType());
}

Polynomial Evaluator::arithmetic(const BinaryOperator &Operation) {
  Polynomial Left = integer(Operation.getLHS());
  Polynomial Right = integer(Operation.getRHS());
  QualType Type = Operation.getType();
  bool Wraps = Ast.getIntWidth(Type) < 64 &&
               (Type->isUnsignedIntegerType() ||
                Ast.getLangOpts().isSignedOverflowDefined());
  if (!Wraps && (Operation.isAdditiveOp() || Operation.getOpcode() == BO_Mul)) {
    Polynomial Value = Operation.getOpcode() == BO_Mul   ? Left * Right
                       : Operation.getOpcode() == BO_Add ? Left + Right
                                                         : Left - Right;
    if (Value.isSmall())
      return Value;
  }
  refuse(&Operation,
         Wraps
             ? "might wrap around; use a signed type or `size_t`"
             : "is no sum of products, and is used in a subscript or a bound");
}

Polynomial Evaluator::integer(const Expr *Value) {
  constexpr unsigned MostLiteralBits = 24;
  if (!Value->getType()->isIntegralOrEnumerationType())
    refuse(Value, "is no integer");
  if (std::optional<Polynomial> Named = macroConstant(Value))
    return *Named;
  if (const auto *Argument = dyn_cast<SubstNonTypeTemplateParmExpr>(Value);
      Argument && !Depth)
    return parameter(Argument->getParameter()->getNameAsString(),
                     Value->getType());
  if (const auto *Inner = dyn_cast<ParenExpr>(Value))
    return integer(Inner->getSubExpr());
  Value = withoutWrappers(Value);
  if (const auto *Literal = dyn_cast<IntegerLiteral>(Value);
      Literal && Literal->getValue().isIntN(MostLiteralBits))
    return static_cast<int64_t>(Literal->getValue().getZExtValue());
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
  if (!Call)
    refuse(Value,
           "is no sum of products, and is used in a subscript or a bound");
  if (containerMethod(*Call) != "size")
    return inCallee(*Call, [&](const Expr *Inner) { return integer(Inner); });
  Place Container = objectOf(*Call);
  if (!Container.Address.empty() || Container.Hidden)
    refuse(Call, "is the size of a container that the nest cannot name");
  noteReadThrough(Container);
  return parameter(Container.Root +
                       (Container.IsPointee ? "->size()" : ".size()"),
                   Call->getType());
}

} // namespace loopreport::rewrite
