//===- Variables.cpp - How a function uses its variables ------------------===//

#include "tools/rewrite/Variables.h"

#include "tools/rewrite/Evaluator.h"
#include "clang/AST/ExprCXX.h"

#include "clang/AST/Attr.h"
#include "clang/Analysis/CFG.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace loopreport::rewrite {
namespace {

/// The operand that \p Code loads, and the one that it stores to.
std::pair<const Expr *, const Expr *> operandsOf(const Stmt *Code) {
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(Code);
      Cast && Cast->getCastKind() == CK_LValueToRValue)
    return {Cast->getSubExpr(), nullptr};
  if (const auto *Binary = dyn_cast<BinaryOperator>(Code);
      Binary && Binary->isAssignmentOp())
    return {Binary->isCompoundAssignmentOp() ? Binary->getLHS() : nullptr,
            Binary->getLHS()};
  if (const auto *Unary = dyn_cast<UnaryOperator>(Code);
      Unary && Unary->isIncrementDecrementOp())
    return {Unary->getSubExpr(), Unary->getSubExpr()};
  return {};
}

/// \p Operand is only loaded or assigned, so no variable in it escapes by that.
void addOperand(const Expr *Operand, bool IsAssigned, VariableUses &Uses) {
  Operand = withoutWrappers(Operand);
  const auto *Choice = dyn_cast<ConditionalOperator>(Operand);
  if (const VarDecl *Variable = variableNamed(Operand)) {
    Uses.Named.insert(Variable);
    if (IsAssigned)
      Uses.Assigned.insert(Variable);
  } else if (Choice && !IsAssigned) {
    addUses(Choice->getCond(), Uses);
    addOperand(Choice->getTrueExpr(), false, Uses);
    addOperand(Choice->getFalseExpr(), false, Uses);
  } else if (isMinOrMax(Operand) && !IsAssigned) {
    for (const Expr *Argument : cast<CallExpr>(Operand)->arguments())
      addOperand(Argument, false, Uses);
  } else {
    addUses(Operand, Uses);
  }
}

} // namespace

void addUses(const Stmt *Code, VariableUses &Uses) {
  if (const auto *Declarations = dyn_cast<DeclStmt>(Code))
    for (const Decl *Declaration : Declarations->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Declaration))
        Uses.Declared.insert(Variable->getCanonicalDecl());
  if (const auto *Name = dyn_cast<DeclRefExpr>(Code);
      Name && variableNamed(Name)) {
    Uses.Named.insert(variableNamed(Name));
    Uses.Escaping.insert(variableNamed(Name));
  } else if (Name) {
    Uses.OtherNames.insert(Name->getDecl()->getNameAsString());
  }
  if (const auto *Member = dyn_cast<MemberExpr>(Code);
      Member && Member->isImplicitAccess())
    Uses.OtherNames.insert(Member->getMemberDecl()->getNameAsString());
  auto [Loaded, Stored] = operandsOf(Code);
  for (const Stmt *Child : Code->children())
    if (Child && (Child == Loaded || Child == Stored))
      addOperand(cast<Expr>(Child), Child == Stored, Uses);
    else if (Child)
      addUses(Child, Uses);
}

const VarDecl *variableNamed(const Expr *Value) {
  const auto *Name = dyn_cast<DeclRefExpr>(Value->IgnoreParens());
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable ? Variable->getCanonicalDecl() : nullptr;
}

bool isPlainLocal(const VarDecl &Variable) {
  return Variable.hasLocalStorage() && !Variable.hasAttr<CleanupAttr>() &&
         !Variable.getType().isVolatileQualified();
}

VariableUses usesIn(const Stmt *Code) {
  VariableUses Uses;
  addUses(Code, Uses);
  return Uses;
}

bool isLiveAfter(const VarDecl &Variable, const Stmt &Loop,
                 const FunctionDecl &Function) {
  CFG::BuildOptions Options;
  Options.setAllAlwaysAdd();
  // A macro's value must not decide which paths exist.
  Options.PruneTriviallyFalseEdges = false;
  Options.AddEHEdges = true;
  std::unique_ptr<CFG> Graph = CFG::buildCFG(
      &Function, Function.getBody(), &Function.getASTContext(), Options);
  if (!Graph)
    return true;
  llvm::SetVector<const CFGBlock *> Reached;
  for (const CFGBlock *Block : *Graph)
    if (Block->getTerminatorStmt() == &Loop && Block->succ_size() == 2)
      Reached.insert(Block->succ_begin()[1]);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    if (!Reached[Next])
      continue;
    bool Overwritten = false;
    for (const CFGElement &Element : *Reached[Next]) {
      std::optional<CFGStmt> Step = Element.getAs<CFGStmt>();
      if (!Step || Overwritten)
        continue;
      auto [Loaded, Stored] = operandsOf(Step->getStmt());
      if (Loaded && usesIn(Loaded).Named.contains(&Variable))
        return true;
      Overwritten = Stored && variableNamed(Stored) == &Variable;
    }
    if (Overwritten)
      continue;
    // A `switch` over an enumeration may match none of its cases.
    for (const CFGBlock::AdjacentBlock &Successor : Reached[Next]->succs()) {
      Reached.insert(Successor.getReachableBlock());
      Reached.insert(Successor.getPossiblyUnreachableBlock());
    }
  }
  return Reached.empty();
}

} // namespace loopreport::rewrite
