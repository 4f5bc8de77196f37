//===- Effects.cpp - What a statement reads and writes --------------------===//

#include "tools/rewrite/Evaluator.h"

#include "tools/rewrite/Functions.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace loopreport::rewrite {
/// The first variable or member that \p Code names; empty if there is none.
static std::string nameWithin(const Stmt &Code) {
  if (const auto *Member = dyn_cast<MemberExpr>(&Code))
    return Member->getMemberDecl()->getNameAsString();
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Code);
      Name && variableNamed(Name))
    return Name->getDecl()->getNameAsString();
  for (const Stmt *Child : Code.children())
    if (std::string Name = Child ? nameWithin(*Child) : ""; !Name.empty())
      return Name;
  return "";
}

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
  New.IsConstant = Where.IsObject && Where.Variable &&
                   Where.Variable->getType()->isArrayType() &&
                   Where.Member.empty() && !Where.OwnRows &&
                   Where.Variable->getType().isConstant(Ast);
  New.IsWithinObject = Where.IsWithinObject;
  New.OwnRows = Where.OwnRows;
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
  Result.Arrays[Index].IsIndirect |= Where.IsIndirect;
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
    Use.IsMacro =
        Ast.getSourceManager().isMacroBodyExpansion(Value->getBeginLoc()) &&
        !isa<ArraySubscriptExpr>(Value);
    Use.At = Text->begin() - CurrentText.begin();
  }
}

bool Evaluator::addLocalArrayUse(const Expr *Value, bool Writes) {
  std::vector<const Expr *> Indices;
  const Expr *Name = Value;
  while (const auto *Element = dyn_cast<ArraySubscriptExpr>(Name)) {
    Indices.push_back(Element->getIdx());
    Name = Element->getBase()->IgnoreParenImpCasts();
  }
  const VarDecl *Array = variableNamed(Name);
  if (!Locals.contains(Array) || !Array->getType()->isArrayType())
    return false;
  Access &Added = addAccess(
      {.Root = Array->getNameAsString(), .Variable = Array}, Value->getType());
  Added.Writes = Writes;
  Added.IsConditional = IsUnderTest;
  Added.Text = Array->getName();
  locate(Added, Name);
  Added.Needs.clear();
  std::optional<StringRef> Text = textOf(Value->getSourceRange());
  if (const Binding *Counter = bindingOf(Indices[0]->IgnoreImpCasts());
      Indices.size() == 1 && Counter && Counter->Integer && !Counter->Defined &&
      !Temporaries.contains(variableNamed(Indices[0]->IgnoreImpCasts())) &&
      Added.At && Text && Text->begin() == CurrentText.begin() + *Added.At) {
    Added.Offset = *Counter->Integer;
    Added.Index = Text->substr(Added.Text.size());
  }
  for (const Expr *Index : Indices)
    addEffects(Index, IsUnderTest);
  return true;
}

void Evaluator::addTemporaries(const DeclStmt &Declarations,
                               bool IsConditional) {
  for (const Decl *Declaration : Declarations.decls()) {
    const auto *Variable = dyn_cast<VarDecl>(Declaration);
    if (!Variable || !isPlainLocal(*Variable) ||
        !Variable->getType()->isArithmeticType())
      refuse(&Declarations, "declares what is no number, under a test");
    const Expr *Start = Variable->getInit();
    addEffects(Start, IsConditional);
    Temporaries.insert(Variable);
    if (!Start || Uses.Assigned.contains(Variable) ||
        Uses.Escaping.contains(Variable))
      continue;
    llvm::SaveAndRestore OuterTest(IsUnderTest, IsConditional);
    if (std::optional<Polynomial> Value = tryInteger(Start))
      Bindings[Variable] = {Value};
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
  if (Temporaries.contains(variableNamed(Value)))
    return;
  if (!Writes && isMinOrMax(Value)) {
    for (const Expr *Argument : cast<CallExpr>(Value)->arguments())
      addUse(Argument, true, false, IsConditional);
    return;
  }
  if (const VarDecl *Named = variableNamed(Value);
      !Writes && Bindings.contains(Named) &&
      !Named->getType()->isReferenceType()) {
    std::set<size_t> Needs = std::exchange(Current.Needs, {});
    const Binding &Bound = *bindingOf(Value);
    for (Access Read : Bound.Reads) {
      Read.IsConditional |= IsConditional;
      Read.Needs.clear();
      // Its name then stands for that element.
      if (Bound.IsElement) {
        locate(Read, Value);
        Current.Needs.clear();
      }
      Current.Accesses.push_back(Read);
    }
    Current.Needs.merge(Needs);
    UsedAsValues.insert(Named);
    return;
  }
  QualType Type = Value->getType();
  if (Type.isVolatileQualified() || !Type->isScalarType() ||
      Type->isAtomicType())
    refuse(Value, "is volatile, or is no number");
  if (addLocalArrayUse(Value, Writes))
    return;
  // An assignment's target comes first.
  size_t Position = Current.Accesses.size();
  std::optional<Place> Whole = indirectPlace(Value);
  std::set<size_t> Needs = std::exchange(Current.Needs, {});
  Place Where = Whole ? *Whole : place(Value);
  if (Writes || isInMemory(Where) || Changed.contains(Where.Variable)) {
    Access &Added = addAccess(Where, Type);
    Added.Reads = Reads;
    Added.Writes = Writes;
    Added.IsConditional = IsConditional;
    Added.Text = Where.Root;
    locate(Added, Value);
    Result.Arrays[Added.Array].IsWritten |= Writes;
    if (Where.Address.empty() && !Writes)
      noteInvariant(Invariant::Kind::Load, Value, Where.Root,
                    Current.Accesses.size() - 1);
    std::rotate(Current.Accesses.begin() + Position, Current.Accesses.end() - 1,
                Current.Accesses.end());
    Current.Needs.clear();
  }
  Current.Needs.merge(Needs);
}

void Evaluator::addCall(const CallExpr &Call, bool IsConditional) {
  llvm::SaveAndRestore OuterTest(IsUnderTest, IsConditional);
  const FunctionDecl *Callee = Call.getDirectCallee();
  size_t Before = Current.Accesses.size();
  if (Callee && isPure(*Callee) &&
      llvm::all_of(Call.arguments(), [](const Expr *Argument) {
        return Argument->isPRValue() && Argument->getType()->isArithmeticType();
      })) {
    for (const Expr *Argument : Call.arguments())
      addEffects(Argument, IsConditional);
    if (isCostly(*Callee) && Callee->getIdentifier() &&
        !nameWithin(Call).empty())
      noteInvariant(Invariant::Kind::Call, &Call,
                    Callee->getNameAsString() + "." + nameWithin(Call), Before);
  } else if (containerMethod(Call) == "size") {
    integer(&Call);
  } else {
    bool OnlyLoads = inCallee(Call, [&](const Expr *Inner) {
      addEffects(Inner, IsConditional);
      const Expr *Element = elementLoadedBy(Inner);
      return Element && !isa<DeclRefExpr>(Element);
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
  if (const auto *Declarations = dyn_cast<DeclStmt>(Code))
    return addTemporaries(*Declarations, IsConditional);
  if (isa<ContinueStmt>(Code) && Current.Continues)
    return;
  const auto *Name = dyn_cast<DeclRefExpr>(Code);
  if (!isa<ParenExpr, SubstNonTypeTemplateParmExpr, FullExpr, IfStmt,
           ConditionalOperator, CompoundStmt, NullStmt, InitListExpr,
           ImplicitValueInitExpr, CXXScalarValueInitExpr, IntegerLiteral,
           FloatingLiteral, CharacterLiteral, CXXBoolLiteralExpr, GNUNullExpr,
           CXXNullPtrLiteralExpr>(Code) &&
      !(Name && isa<EnumConstantDecl>(Name->getDecl())))
    refuse(
        Code,
        isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Code)
            ? "is a loop that is under a test, or does not count"
            : "is a kind of statement that fixes the order of the iterations");
  for (auto [Index, Child] : llvm::enumerate(Code->children()))
    addEffects(Child,
               IsConditional || (Index > 0 && Current.Continues) ||
                   (Index > 0 && isa<IfStmt, ConditionalOperator>(Code)));
}

} // namespace loopreport::rewrite
