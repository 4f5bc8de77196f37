//===- Effects.cpp - What a statement reads and writes --------------------===//

#include "tools/rewrite/Evaluator.h"

#include "tools/support/Strings.h"

#include "clang/AST/Attr.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace loopreport::rewrite {
namespace {

/// They may set `errno`, but to the same values in any order of the calls.
bool isMathFunction(const FunctionDecl &Callee) {
  constexpr StringRef Names =
      "abs fabs sqrt cbrt exp exp2 expm1 log log2 log10 log1p pow sin cos tan "
      "asin acos atan atan2 sinh cosh tanh erf erfc hypot fmin fmax fma fmod "
      "floor ceil round trunc rint copysign labs";
  StringRef Name = Callee.getIdentifier() ? Callee.getName() : "";
  Name.consume_front("__builtin_");
  return (Callee.getBuiltinID() || Callee.isInStdNamespace()) &&
         (isOneOf(Name, Names) ||
          (Name.consume_back("f") && isOneOf(Name, Names)));
}

} // namespace

Access &Evaluator::addAccess(const Place &Where, QualType Type) {
  Storage New{Where.Root, Where.Address, nameOf(Type)};
  if (Where.Address.empty() && isInMemory(Where))
    New.Address = "&" + Where.Root;
  size_t Index = Result.Arrays.size();
  if (New.Address.empty())
    Index = Locals.try_emplace(Where.Variable, Index).first->second;
  else
    Index = std::ranges::find(Result.Arrays, New.Address, &Storage::Address) -
            Result.Arrays.begin();
  // Signed and unsigned integers may alias, and so may any pointers in C.
  unsigned Bytes = Ast.getTypeSizeInChars(Type).getQuantity();
  unsigned Class = Type->isPointerType() ? 3 : Type->isFloatingType() ? 2 : 1;
  New.ElementBytes = Bytes;
  New.AliasClass = Bytes > 1 && Where.Member.empty() && Result.HasStrictAliasing
                       ? (4 * Bytes) + Class
                       : 0;
  New.IsObject = Where.IsObject;
  New.IsRestrict = Where.IsRestrict;
  New.IsHidden = Where.Hidden;
  New.IsFirstElement = Where.OwningMember && !Where.Hidden;
  New.Owner = Where.IsVector ? Where.Owner : "";
  New.OwningMember = Where.OwningMember;
  New.IsParameterPointer = !Where.IsObject && !Where.HasRowPointers &&
                           isa_and_nonnull<ParmVarDecl>(Where.Variable) &&
                           !Uses.Escaping.contains(Where.Variable) &&
                           !Uses.Assigned.contains(Where.Variable) &&
                           Where.Variable->getDeclContext() == &Function;
  if (Index == Result.Arrays.size())
    Result.Arrays.push_back(New);
  Result.Arrays[Index].HasRowPointers |= Where.HasRowPointers;
  Result.Arrays[Index].HasOwnRows |= Where.HasOwnRows;
  return Current.Accesses.emplace_back(
      Access{Index, Where.Subscripts,
             Where.Subscripts.empty() ? Polynomial() : Where.Subscripts[0],
             Where.Member, nameOf(Type)});
}

void Evaluator::locate(Access &Use, const Expr *Value) {
  Use.Needs = Current.Needs;
  if (std::optional<StringRef> Text = textOf(Value->getSourceRange());
      Text && !Depth && Text->begin() >= CurrentText.begin() &&
      Text->end() <= CurrentText.end()) {
    Use.Text = *Text;
    Use.At = Text->begin() - CurrentText.begin();
  }
}

void Evaluator::addUse(const Expr *Value, bool Reads, bool Writes,
                       bool IsConditional) {
  llvm::SaveAndRestore OuterTest(IsUnderTest, IsConditional);
  Value = withoutWrappers(Value);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(Value)) {
    addEffects(Choice->getCond(), IsConditional);
    addUse(Choice->getTrueExpr(), Reads, Writes, true);
    return addUse(Choice->getFalseExpr(), Reads, Writes, true);
  }
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(Value))
    return addEffects(Temporary->getSubExpr(), IsConditional);
  if (const auto *Call = dyn_cast<CallExpr>(Value);
      Call && !Writes && Call->getNumArgs() == 2 && Call->getDirectCallee() &&
      Call->getDirectCallee()->isInStdNamespace() &&
      isOneOf(Call->getDirectCallee()->getNameAsString(), "min max")) {
    for (const Expr *Argument : Call->arguments())
      addUse(Argument, true, false, IsConditional);
    return;
  }
  if (const Binding *Bound = bindingOf(Value);
      Bound && !Writes &&
      !cast<DeclRefExpr>(Value)->getDecl()->getType()->isReferenceType()) {
    llvm::append_range(Current.Accesses, Bound->Reads);
    return;
  }
  QualType Type = Value->getType();
  if (Type.isVolatileQualified() || !Type->isScalarType() ||
      Type->isAtomicType())
    refuse(Value, "is volatile, or is no number");
  std::set<size_t> Needs = std::exchange(Current.Needs, {});
  Place Where = place(Value);
  if (Writes || isInMemory(Where) || Changed.contains(Where.Variable)) {
    Access &Added = addAccess(Where, Type);
    Added.Reads = Reads;
    Added.Writes = Writes;
    Added.IsConditional = IsConditional;
    Added.Text = Where.Root;
    locate(Added, Value);
    Result.Arrays[Added.Array].IsWritten |= Writes;
  }
  Current.Needs.merge(Needs);
}

void Evaluator::addCall(const CallExpr &Call, bool IsConditional) {
  llvm::SaveAndRestore OuterTest(IsUnderTest, IsConditional);
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (Callee && (isMathFunction(*Callee) || Callee->hasAttr<ConstAttr>()) &&
      llvm::all_of(Call.arguments(),
                   [](const Expr *Argument) {
                     return Argument->isPRValue() &&
                            Argument->getType()->isArithmeticType();
                   }) &&
      !isa<CXXMethodDecl>(Callee)) {
    for (const Expr *Argument : Call.arguments())
      addEffects(Argument, IsConditional);
  } else if (containerMethod(Call) == "size") {
    integer(&Call);
  } else {
    size_t Before = Current.Accesses.size();
    bool OnlyLoads = inCallee(Call, [&](const Expr *Inner) {
      addEffects(Inner, IsConditional);
      const auto *Load = dyn_cast<CastExpr>(withoutWrappers(Inner));
      return Load && Load->getCastKind() == CK_LValueToRValue &&
             !isa<ConditionalOperator>(withoutWrappers(Load->getSubExpr())) &&
             !isa<DeclRefExpr>(withoutWrappers(Load->getSubExpr()));
    });
    // A call such as `m(i, j)` then stands for that element.
    if (OnlyLoads && Current.Accesses.size() == Before + 1)
      locate(Current.Accesses.back(), &Call);
  }
}

void Evaluator::addEffects(const Stmt *Code, bool IsConditional) {
  if (!Code)
    return;
  if (const auto *Cast = dyn_cast<CastExpr>(Code)) {
    if (Cast->getCastKind() == CK_LValueToRValue)
      return addUse(Cast->getSubExpr(), true, false, IsConditional);
    return addEffects(Cast->getSubExpr(), IsConditional);
  }
  if (const auto *Binary = dyn_cast<BinaryOperator>(Code)) {
    if (Binary->isAssignmentOp())
      addUse(Binary->getLHS(), Binary->isCompoundAssignmentOp(), true,
             IsConditional);
    else
      addEffects(Binary->getLHS(), IsConditional);
    return addEffects(Binary->getRHS(), IsConditional || Binary->isLogicalOp());
  }
  if (const auto *Unary = dyn_cast<UnaryOperator>(Code);
      Unary && Unary->getOpcode() != UO_AddrOf &&
      Unary->getOpcode() != UO_Deref)
    return Unary->isIncrementDecrementOp()
               ? addUse(Unary->getSubExpr(), true, true, IsConditional)
               : addEffects(Unary->getSubExpr(), IsConditional);
  if (const auto *Call = dyn_cast<CallExpr>(Code); Call && Call->isPRValue())
    return addCall(*Call, IsConditional);
  const auto *Name = dyn_cast<DeclRefExpr>(Code);
  if (!isa<ParenExpr, FullExpr, IfStmt, ConditionalOperator, CompoundStmt,
           NullStmt, IntegerLiteral, FloatingLiteral, CharacterLiteral,
           CXXBoolLiteralExpr, GNUNullExpr, CXXNullPtrLiteralExpr>(Code) &&
      !(Name && isa<EnumConstantDecl>(Name->getDecl())))
    refuse(
        Code,
        isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Code)
            ? "is a loop that is under a test, or does not count"
            : "is a kind of statement that fixes the order of the iterations");
  for (auto [Index, Child] : llvm::enumerate(Code->children()))
    addEffects(Child,
               IsConditional ||
                   (Index > 0 && isa<IfStmt, ConditionalOperator>(Code)));
}

} // namespace loopreport::rewrite
