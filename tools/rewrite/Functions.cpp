//===- Functions.cpp - Calls that only compute a value --------------------===//

#include "tools/rewrite/Functions.h"

#include "tools/rewrite/Evaluator.h"
#include "tools/support/Strings.h"

#include "clang/AST/Attr.h"

using namespace clang;

namespace loopreport::rewrite {
namespace {

constexpr StringRef CheapMath = "abs labs fabs fmin fmax fma copysign";
constexpr StringRef CostlyMath =
    "sqrt cbrt exp exp2 expm1 log log2 log10 log1p pow sin cos tan asin acos "
    "atan atan2 sinh cosh tanh erf erfc hypot fmod floor ceil round trunc rint";

bool isMathFunction(const FunctionDecl &Callee, StringRef Names) {
  StringRef Name = Callee.getIdentifier() ? Callee.getName() : "";
  Name.consume_front("__builtin_");
  return (Callee.getBuiltinID() || Callee.isInStdNamespace()) &&
         (isOneOf(Name, Names) ||
          (Name.consume_back("f") && isOneOf(Name, Names)));
}

bool isPureWithin(const FunctionDecl &Callee, unsigned Depth);

/// Code that names only its own locals and constants can reach nothing else.
bool keepsToItself(const Stmt *Code, const ASTContext &Ast, unsigned Depth) {
  auto IsOwn = [&](const Decl *Declaration) {
    const auto *Variable = dyn_cast<VarDecl>(Declaration);
    if (!Variable)
      return isa<EnumConstantDecl, FunctionDecl>(Declaration);
    QualType Element = Ast.getBaseElementType(Variable->getType());
    return Element->isArithmeticType() &&
           !Variable->getType()->isVariablyModifiedType() &&
           !Element.isVolatileQualified() &&
           (isPlainLocal(*Variable) ||
            (Element.isConstQualified() && Variable->hasInit() &&
             Variable->getInit()->isEvaluatable(Ast)));
  };
  bool IsHarmless =
      isa<CompoundStmt, IfStmt, ForStmt, WhileStmt, DoStmt, SwitchStmt,
          SwitchCase, BreakStmt, ContinueStmt, ReturnStmt, NullStmt, ParenExpr,
          FullExpr, UnaryOperator, BinaryOperator, ConditionalOperator,
          ArraySubscriptExpr, InitListExpr, ImplicitValueInitExpr,
          MaterializeTemporaryExpr, IntegerLiteral, FloatingLiteral,
          CharacterLiteral, CXXBoolLiteralExpr, ImplicitCastExpr>(Code);
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(Code))
    IsHarmless = Cast->getType()->isArithmeticType() && Cast->isPRValue();
  else if (const auto *Name = dyn_cast<DeclRefExpr>(Code))
    IsHarmless = IsOwn(Name->getDecl());
  else if (const auto *Declarations = dyn_cast<DeclStmt>(Code))
    IsHarmless = llvm::all_of(Declarations->decls(), IsOwn);
  else if (const auto *Call = dyn_cast<CallExpr>(Code))
    IsHarmless =
        isMinOrMax(Call) || (Call->getDirectCallee() &&
                             isPureWithin(*Call->getDirectCallee(), Depth + 1));
  return IsHarmless && llvm::all_of(Code->children(), [&](const Stmt *Child) {
           return !Child || keepsToItself(Child, Ast, Depth);
         });
}

bool isPureWithin(const FunctionDecl &Callee, unsigned Depth) {
  constexpr unsigned MostDepth = 4;
  if (isa<CXXMethodDecl>(Callee) || !Callee.getReturnType()->isArithmeticType())
    return false;
  if (isMathFunction(Callee, CheapMath) || isMathFunction(Callee, CostlyMath) ||
      Callee.hasAttr<ConstAttr>())
    return true;
  return Depth < MostDepth && Callee.getBody() && !Callee.isWeak() &&
         keepsToItself(Callee.getBody(), Callee.getASTContext(), Depth);
}

} // namespace

bool isPure(const FunctionDecl &Callee) { return isPureWithin(Callee, 0); }

bool isCostly(const FunctionDecl &Callee) {
  return !isMathFunction(Callee, CheapMath) &&
         (!returnedBy(&Callee) ||
          !usesIn(returnedBy(&Callee)).OtherNames.empty());
}

} // namespace loopreport::rewrite
