//===- Evaluator.cpp - What expressions compute and touch -----------------===//

#include "tools/rewrite/Evaluator.h"

#include "tools/support/Strings.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace loopreport::rewrite {

const Expr *withoutWrappers(const Expr *Value) {
  for (;;) {
    Value = Value->IgnoreParens();
    if (const auto *Full = dyn_cast<FullExpr>(Value))
      Value = Full->getSubExpr();
    else if (const auto *Cast = dyn_cast<CastExpr>(Value);
             Cast && Cast->getCastKind() == CK_NoOp)
      Value = Cast->getSubExpr();
    else
      return Value;
  }
}

std::string containerMethod(const CallExpr &Call) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call.getDirectCallee());
  return Method && Method->getParent()->isInStdNamespace() &&
                 isOneOf(Method->getParent()->getName(),
                         "vector array span unique_ptr")
             ? Method->getNameAsString()
             : "";
}

bool isMinOrMax(const Expr *Value) {
  const auto *Call = dyn_cast<CallExpr>(Value);
  const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
  return Callee && Call->getNumArgs() == 2 && Callee->isInStdNamespace() &&
         isOneOf(Callee->getNameAsString(), "min max") &&
         Call->getType()->isArithmeticType() &&
         Call->getArg(1)->getType()->isArithmeticType();
}

const Expr *elementLoadedBy(const Expr *Value) {
  const auto *Load = dyn_cast<CastExpr>(withoutWrappers(Value));
  if (!Load || Load->getCastKind() != CK_LValueToRValue)
    return nullptr;
  const Expr *Element = withoutWrappers(Load->getSubExpr());
  return isMinOrMax(Element) || isa<ConditionalOperator>(Element) ? nullptr
                                                                  : Element;
}

const Expr *returnedBy(const FunctionDecl *Callee) {
  const auto *Body =
      Callee ? dyn_cast_or_null<CompoundStmt>(Callee->getBody()) : nullptr;
  if (!Body || Body->body_empty())
    return nullptr;
  // An `assert` that this build leaves out may come first.
  for (const Stmt *Before : llvm::drop_end(Body->body()))
    if (const auto *Value = dyn_cast<Expr>(Before);
        !isa<NullStmt>(Before) &&
        (!Value || Value->HasSideEffects(Callee->getASTContext())))
      return nullptr;
  const auto *Return = dyn_cast<ReturnStmt>(Body->body_back());
  return Return ? Return->getRetValue() : nullptr;
}

std::optional<StringRef> Evaluator::textOf(SourceRange Range) const {
  const SourceManager &Sources = Ast.getSourceManager();
  CharSourceRange InFile = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Range), Sources, Ast.getLangOpts());
  if (InFile.isInvalid())
    return std::nullopt;
  return Lexer::getSourceText(InFile, Sources, Ast.getLangOpts());
}

std::string Evaluator::quote(const Stmt *Code) const {
  constexpr size_t LongestQuote = 60;
  StringRef Text = textOf(Code->getSourceRange()).value_or("");
  return (Text.empty() || Text.size() > LongestQuote || Text.contains('\n')
              ? "the code"
              : "`" + Text.str() + "`") +
         " at line " +
         std::to_string(Ast.getSourceManager().getExpansionLineNumber(
             Code->getBeginLoc()));
}

void Evaluator::refuse(const Stmt *Code, const char *Why) const {
  throw Refusal(quote(Code) + " " + Why);
}

std::string Evaluator::nameOf(QualType Type) const {
  if (const auto *Argument = Type->getAs<SubstTemplateTypeParmType>();
      Argument && Argument->getReplacedParameter()->getIdentifier() &&
      Argument->getAssociatedDecl()->getCanonicalDecl() ==
          Function.getCanonicalDecl())
    return Argument->getReplacedParameter()->getNameAsString();
  // The typedefs within a container cannot be named from outside it, and one
  // that holds `const` would not do for a buffer.
  const auto *Alias = Type->getAs<TypedefType>();
  if (!Alias || Alias->desugar().getCanonicalType().hasQualifiers() ||
      !Alias->getDecl()
           ->getDeclContext()
           ->getRedeclContext()
           ->isTranslationUnit())
    Type = Type.getCanonicalType();
  else
    return Alias->getDecl()->getNameAsString();
  return Type.getUnqualifiedType().getAsString(Ast.getPrintingPolicy());
}

std::optional<StringRef> Evaluator::invariantText(const Expr *Value) const {
  if (Depth || llvm::any_of(usesIn(Value).Named, [&](const VarDecl *Variable) {
        return Changed.contains(Variable);
      }))
    return std::nullopt;
  return textOf(Value->getSourceRange());
}

void Evaluator::noteInvariant(Invariant::Kind Is, const Expr *Value,
                              StringRef Name, size_t FirstAccess,
                              StringRef Method) {
  std::optional<StringRef> Text = invariantText(Value);
  if (!Text || Text->contains('\n') || Text->begin() < NestText.begin() ||
      Text->end() > NestText.end())
    return;
  QualType Type = Value->getType();
  std::string Declared = "const " + nameOf(Type);
  if (Type->isPointerType() || Is == Invariant::Kind::OfContainer) {
    QualType Target = Type->isPointerType() ? Type->getPointeeType() : Type;
    Declared = Ast.getLangOpts().CPlusPlus11
                   ? "const auto"
                   : nameOf(Target) +
                         (Target.isConstQualified() ? " const" : "") +
                         " *const";
    if (!Ast.getLangOpts().CPlusPlus11 &&
        (!Type->isPointerType() || Target.isVolatileQualified()))
      return;
  }
  // An array's type, or one with no name.
  if (Declared.find_first_of("([") != std::string::npos)
    return;
  Invariant New{Is,
                static_cast<size_t>(Text->begin() - NestText.begin()),
                Text->size(),
                Declared,
                Storage{Name.str(), "", ""}.identifier(),
                (*Text + Method).str(),
                {},
                IsUnderTest};
  for (const Access &Use : llvm::drop_begin(Current.Accesses, FirstAccess))
    New.Reads.insert(Use.Array);
  Result.Invariants.push_back(std::move(New));
}

const Evaluator::Binding *Evaluator::bindingOf(const Expr *Value) {
  const auto *Name = dyn_cast<DeclRefExpr>(withoutWrappers(Value));
  auto Found =
      Bindings.find(Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr);
  if (Found == Bindings.end())
    return nullptr;
  if (Found->second.Defined)
    Current.Needs.insert(*Found->second.Defined);
  return &Found->second;
}

void Evaluator::enterCallee(const CallExpr &Call,
                            llvm::function_ref<void(const Expr *)> Read) {
  constexpr unsigned MostDepth = 8;
  const FunctionDecl *Callee = Call.getDirectCallee();
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  if (!returnedBy(Callee) || Depth == MostDepth || Callee->isVariadic() ||
      (Method && (Method->isVirtual() || Method->getParent()->isLambda())))
    refuse(&Call, "calls a function that does more than return an expression");
  Callee = Callee->getDefinition();
  std::optional<Place> Object;
  if (Method && Method->isInstance())
    Object = objectOf(Call);
  auto Inner = Bindings;
  for (auto [Parameter, Argument] :
       zip(Callee->parameters(),
           drop_begin(Call.arguments(),
                      Object && isa<CXXOperatorCallExpr>(Call)))) {
    QualType Type = Parameter->getType();
    Binding &Bound = Inner[Parameter] = {};
    if (Type->isPointerType()) {
      Bound.Target = pointer(Argument);
    } else if (Type->isReferenceType()) {
      Bound.Target = place(Argument);
    } else {
      addEffects(Argument, /*IsConditional=*/true);
      Bound.Integer = tryInteger(Argument);
    }
  }
  llvm::SaveAndRestore OuterBindings(Bindings, Inner);
  llvm::SaveAndRestore OuterObject(This, Object);
  llvm::SaveAndRestore OuterDepth(Depth, Depth + 1);
  Read(returnedBy(Callee));
}

} // namespace loopreport::rewrite
