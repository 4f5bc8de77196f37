//===- Control.cpp - The headers of loops and tests -----------------------===//

#include "tools/rewrite/NestReader.h"

#include "tools/rewrite/Subscripts.h"
#include "tools/rewrite/Transforms.h"

using namespace clang;

namespace loopreport::rewrite {

static std::vector<const Stmt *> statementsOf(const Stmt *Body) {
  const auto *Block = dyn_cast<CompoundStmt>(Body);
  if (!Block || Block->getLBracLoc().isMacroID())
    return {Body};
  return {Block->body_begin(), Block->body_end()};
}

/// What is at least 0 exactly if `Left Relation Right` holds.
static Polynomial slackOf(const Polynomial &Left, BinaryOperatorKind Relation,
                          const Polynomial &Right) {
  return (Relation == BO_LT || Relation == BO_LE ? Right - Left
                                                 : Left - Right) -
         (Relation == BO_LT || Relation == BO_GT);
}

std::pair<const VarDecl *, const Expr *>
NestReader::readStart(const ForStmt &Loop) const {
  if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(Loop.getInit());
      Declaration && Declaration->isSingleDecl())
    if (const auto *Counter = dyn_cast<VarDecl>(Declaration->getSingleDecl());
        Counter && Counter->hasInit())
      return {Counter, Counter->getInit()};
  if (const auto *Assignment = dyn_cast_or_null<BinaryOperator>(Loop.getInit());
      Assignment && Assignment->getOpcode() == BO_Assign)
    if (const VarDecl *Counter = variableNamed(Assignment->getLHS()))
      return {Counter, Assignment->getRHS()};
  Values.refuse(&Loop, "is a loop that does not start one counter");
}

void NestReader::readStep(const ForStmt &Loop, const VarDecl *Counter,
                          Node &Into) {
  constexpr int64_t LongestStep = 1024;
  const Expr *Step = Loop.getInc();
  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(Step);
      Unary && Unary->isIncrementDecrementOp() &&
      variableNamed(Unary->getSubExpr()) == Counter) {
    Into.Down = Unary->isDecrementOp();
    return;
  }
  // `i += 2`, or `i = i + 2`.
  const auto *Sum = dyn_cast_or_null<BinaryOperator>(Step);
  if (Sum && Sum->getOpcode() == BO_Assign)
    Sum = variableNamed(Sum->getLHS()) == Counter
              ? dyn_cast<BinaryOperator>(Sum->getRHS()->IgnoreParens())
              : nullptr;
  else if (!isa_and_nonnull<CompoundAssignOperator>(Sum))
    Sum = nullptr;
  Expr::EvalResult Known;
  if (Sum && variableNamed(Sum->getLHS()->IgnoreImpCasts()) == Counter &&
      llvm::is_contained({BO_Add, BO_AddAssign, BO_Sub, BO_SubAssign},
                         Sum->getOpcode()) &&
      Sum->getRHS()->EvaluateAsInt(Known, Ast)) {
    Into.Down = Sum->getOpcode() == BO_Sub || Sum->getOpcode() == BO_SubAssign;
    Into.Step = Known.Val.getInt().getLimitedValue(LongestStep + 1);
    std::optional<Polynomial> By = Values.tryInteger(Sum->getRHS());
    if (By && By->terms().size() == 1 && Values.Current.Needs.empty() &&
        Into.Step > 0 && Into.Step <= (Into.Down ? 1 : LongestStep)) {
      const auto &[Factors, Times] = *By->terms().begin();
      if (Factors.size() == 1)
        Result.Symbols[Factors[0]].Value = Into.Step / Times;
      if (Factors.size() <= 1)
        return;
    }
  }
  Values.refuse(Step ? static_cast<const Stmt *>(Step) : &Loop,
                "does not step a counter by a constant up to 1,024, or by -1");
}

bool NestReader::readBounds(const ForStmt &Loop, const VarDecl *Counter,
                            ArrayRef<Polynomial> Firsts, Node &Into) {
  const char *NoBound =
      "is a loop whose test does not compare its counter with a linear bound";
  const auto *Test =
      Loop.getCond() ? dyn_cast<BinaryOperator>(withoutWrappers(Loop.getCond()))
                     : nullptr;
  if (!Test || (!Test->isRelationalOp() && Test->getOpcode() != BO_NE))
    Values.refuse(&Loop, NoBound);
  const Expr *Own = Test->getLHS();
  const Expr *Other = Test->getRHS();
  BinaryOperatorKind Relation = Test->getOpcode();
  if (!usesIn(Own).Named.contains(Counter)) {
    std::swap(Own, Other);
    Relation = BinaryOperator::reverseComparisonOp(Relation);
  }
  // A counter that passes its bound goes on until it overflows.
  bool IsUnsigned = Own->getType()->isUnsignedIntegerType();
  bool IsExact = Relation == BO_NE;
  if (IsExact)
    Relation = Into.Down ? BO_GT : BO_LT;
  if (Into.Down != (Relation == BO_GT || Relation == BO_GE) ||
      (IsExact && (Into.Step > 1 ||
                   (IsUnsigned && Firsts.vec() != std::vector<Polynomial>{0}) ||
                   Ast.getLangOpts().isSignedOverflowDefined())))
    Values.refuse(&Loop, NoBound);
  // The test may be `i + 1 < n`, which stays far from its type's limits.
  const auto *Sum = dyn_cast<BinaryOperator>(Own->IgnoreParenImpCasts());
  if (variableNamed((Sum ? Sum->getLHS() : Own)->IgnoreParenImpCasts()) !=
      Counter)
    Values.refuse(&Loop, NoBound);
  size_t Known = Result.Limits.size();
  Polynomial Lead = Values.integer(Own) - Polynomial::symbol(Into.Counter);
  Result.Limits.resize(Known);
  bool Inclusive = Relation == BO_LE || Relation == BO_GE;
  for (const Polynomial &First : Firsts)
    (Into.Down ? Into.Upper : Into.Lower).push_back(First + Into.Down);
  for (const Polynomial &Bound : Values.extremes(Other, !Into.Down))
    (Into.Down ? Into.Lower : Into.Upper)
        .push_back(Bound - Lead + (Inclusive != Into.Down));
  if (hasCounter(Result, Lead) || (Into.Step > 1 && Firsts.size() > 1) ||
      (IsUnsigned && Lead != 0 && IsExact) ||
      llvm::any_of(llvm::concat<Polynomial>(Into.Lower, Into.Upper),
                   [&](const Polynomial &Bound) {
                     return mentions(Bound, Into.Counter) ||
                            !isLinear(Result, Bound);
                   }))
    Values.refuse(&Loop, NoBound);
  if (IsUnsigned || Counter->getType()->isUnsignedIntegerType()) {
    if (Into.Down)
      Values.refuse(&Loop,
                    "is a loop with an unsigned test that might wrap around");
    for (const Polynomial &Value : {Firsts[0], Lead})
      if (!isNeverNegative(Result, Value))
        Result.Limits.push_back({Value * -1, 0});
  }
  Symbol &Counting = Result.Symbols[Into.Counter];
  Counting.IsNonNegative = isNeverNegative(Result, Into.Lower[0]);
  Counting.TestIsUnsigned = IsUnsigned;
  Counting.TestIsInclusive = Inclusive;
  return !IsExact && Values.Current.Needs.empty();
}

void NestReader::readLoop(const ForStmt &Loop, Nodes &Into) {
  auto [Counter, Start] = readStart(Loop);
  std::optional<StringRef> Header =
      Values.textOf({Loop.getForLoc(), Loop.getRParenLoc()});
  QualType Type = Counter->getType();
  if (!Header || Loop.getForLoc().isMacroID() || !Type->isIntegerType() ||
      Ast.getIntWidth(Type) < 32 || Type.isVolatileQualified())
    Values.refuse(&Loop, "is a loop that a macro makes, or whose counter is "
                         "narrower than `int`");
  bool Declares = isa<DeclStmt>(Loop.getInit());
  VariableUses InBody = usesIn(Loop.getBody());
  std::string Name = Counter->getNameAsString();
  if (Values.Bindings.contains(Counter) || InBody.Assigned.contains(Counter) ||
      !Counter->hasLocalStorage() ||
      (Declares ? usesIn(&Loop) : InFunction).Escaping.contains(Counter) ||
      (!Declares &&
       (Counter->getDeclContext() != Site.Function ||
        InNest.Declared.contains(Counter) || isLiveAfterNest(*Counter))))
    throw Refusal("the counter `" + Name +
                  "` is changed in its loop, or is used after it");
  claimName(*Counter, &Loop);
  Node New{.Is = Node::Kind::Loop, .Comments = commentsOf(*Header)};
  begin(*Header, &Loop);
  readStep(Loop, Counter, New);
  std::vector<Polynomial> Firsts = Values.extremes(Start, New.Down);
  std::optional<StringRef> Increment =
      Values.textOf(Loop.getInc()->getSourceRange());
  New.Counter = Result.Symbols.size();
  Counters.emplace(Counter, New.Counter);
  Result.Symbols.push_back(
      {.Text = Name,
       .Type = Values.nameOf(Type),
       .IsCounter = true,
       .IsUnsigned = Type->isUnsignedIntegerType(),
       .DeclaredInLoop = Declares,
       .Increment = Increment      ? Increment->str()
                    : New.Step > 1 ? Name + " += " + llvm::itostr(New.Step)
                                   : (New.Down ? "--" : "++") + Name,
       .Greatest = greatestOf(Type, Ast),
       .IsNamed = InBody.Named.contains(Counter)});
  auto Outer = Values.Bindings;
  Values.Bindings[Counter] = {Polynomial::symbol(New.Counter)};
  if (readBounds(Loop, Counter, Firsts, New))
    Result.Headers[New.Counter] = {New, Header->str()};
  OpenLoops.push_back(New.Counter);
  readBody(statementsOf(Loop.getBody()), New.Body);
  OpenLoops.pop_back();
  Values.Bindings = std::move(Outer);
  if (New.Body.empty())
    Values.refuse(&Loop, "is a loop that does nothing");
  Into.push_back(std::move(New));
}

bool NestReader::addConditions(const Expr *Test, bool Holds,
                               std::vector<Polynomial> &Conditions) {
  Test = Test->IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(Test))
    return Not->getOpcode() == UO_LNot &&
           addConditions(Not->getSubExpr(), !Holds, Conditions);
  const auto *Operation = dyn_cast<BinaryOperator>(Test);
  if (Operation && Operation->getOpcode() == (Holds ? BO_LAnd : BO_LOr))
    return addConditions(Operation->getLHS(), Holds, Conditions) &&
           addConditions(Operation->getRHS(), Holds, Conditions);
  if (!Operation || !Operation->isRelationalOp())
    return false;
  std::optional<Polynomial> Left = Values.tryInteger(Operation->getLHS());
  std::optional<Polynomial> Right = Values.tryInteger(Operation->getRHS());
  if (!Left || !Right)
    return false;
  Polynomial Slack = slackOf(*Left, Operation->getOpcode(), *Right);
  Conditions.push_back(Holds ? Slack : Slack * -1 - 1);
  bool IsExact =
      Operation->getLHS()->getType()->isSignedIntegerType()
          ? llvm::none_of(
                Slack.symbols(),
                [&](SymbolId Id) { return Result.Symbols[Id].IsUnsigned; })
          : isNeverNegative(Result, *Left) && isNeverNegative(Result, *Right);
  return IsExact && isLinear(Result, Slack);
}

void NestReader::limitTestedValues() {
  // A test may compare with a sentinel such as INT_MAX, but a bound may not.
  int64_t Greatest = INT64_MAX;
  std::set<SymbolId> InBounds;
  std::set<SymbolId> InTests;
  walk(Result.Tree, [&](const Node &Tree) {
    if (Tree.isLoop())
      Greatest = std::min(Greatest, Result.Symbols[Tree.Counter].Greatest);
    for (const Polynomial &Value : constraintsOf(Tree))
      (Tree.isLoop() ? InBounds : InTests).merge(Value.symbols());
  });
  for (SymbolId Id : InTests)
    if (!InBounds.contains(Id) || Result.Symbols[Id].Greatest > Greatest) {
      int64_t Most = (Greatest / 8) + 1;
      if (!Result.Symbols[Id].IsCounter)
        llvm::append_values(Result.Limits, Limit{Polynomial::symbol(Id), Most},
                            Limit{Polynomial::symbol(Id) * -1, Most});
    }
}

bool NestReader::readTest(const Stmt *Code, std::optional<Statements> Rest,
                          Nodes &Into) {
  const auto *If = dyn_cast<IfStmt>(Code);
  if (!With.ReadsTests || !If || If->getElse() || If->getInit() ||
      If->getConditionVariable() || If->isConstexpr() || If->isConsteval() ||
      If->getIfLoc().isMacroID() || If->getRParenLoc().isMacroID())
    return false;
  std::vector<const Stmt *> Then = statementsOf(If->getThen());
  if (Rest && (Then.size() != 1 || !isa<ContinueStmt>(Then[0]) ||
               Then[0]->getBeginLoc().isMacroID()))
    return false;
  StringRef Header = *Values.textOf({If->getIfLoc(), If->getRParenLoc()});
  begin(Header, If);
  Node New{.Is = Node::Kind::If};
  if (!addConditions(If->getCond(), /*Holds=*/!Rest, New.Conditions))
    return false;
  New.Comments = commentsOf(Header);
  OpenTests.push_back(NumTests++);
  if (Rest) {
    New.Comments += commentsOf(statementText(Then[0]));
    readBody(*Rest, New.Body);
  } else {
    readStatement(If->getThen(), New.Body);
  }
  OpenTests.pop_back();
  if (New.Body.empty())
    Values.refuse(If, "is a test that does nothing");
  Into.push_back(std::move(New));
  return true;
}

} // namespace loopreport::rewrite
