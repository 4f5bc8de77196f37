//===- Places.cpp - The memory that an expression names -------------------===//

#include "tools/rewrite/Evaluator.h"

#include "tools/support/Strings.h"

#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace loopreport::rewrite {

static std::string addressOf(const Place &Object) {
  return Object.IsPointee ? Object.Root : "&" + Object.Root;
}

/// Treats `p[0]` as the one object `*p`, so that its members are `p->x`.
static Place asObject(Place Target) {
  if (Target.Address != Target.Root ||
      Target.Subscripts != std::vector<Polynomial>{0})
    return Target;
  return {.Root = Target.Root,
          .IsPointee = true,
          .Hidden = Target.Hidden,
          .Through = Target.Through};
}

bool Evaluator::isInMemory(const Place &Where) const {
  if (!Where.Variable || !Where.Address.empty())
    return true;
  // Every use of an array that the nest declares is a plain subscript.
  if (Changed.contains(Where.Variable) &&
      Where.Variable->getType()->isArrayType())
    return false;
  return !Where.Variable->getType().isConstQualified() &&
         (!Where.Variable->hasLocalStorage() ||
          Uses.Escaping.contains(Where.Variable) ||
          Where.Variable->getDeclContext() != &Function);
}

void Evaluator::noteReadThrough(const Place &Where) {
  if (Where.Through.empty())
    return;
  Certainty &Known = PointersRead[Where.Through];
  Known = std::max(Known, IsUnderTest                ? Certainty::UnderTest
                          : Current.Counters.empty() ? Certainty::Always
                                                     : Certainty::InLoop);
}

bool Evaluator::canName(const VarDecl &Variable) const {
  if (Variable.isStaticDataMember())
    return Variable.getAccess() == AS_public ||
           Variable.getDeclContext() == Function.getDeclContext();
  auto Hides = [&](const VarDecl *Local) {
    return Local->getDeclName() == Variable.getDeclName();
  };
  return Result.IsCxx || (llvm::none_of(Function.parameters(), Hides) &&
                          llvm::none_of(Uses.Declared, Hides));
}

void Evaluator::noteLoad(const Place &Where, const Expr *Value) {
  if (Value->getType().isVolatileQualified())
    refuse(Value, "is volatile");
  if (!isInMemory(Where))
    return;
  noteReadThrough(Where);
  Loaded.push_back(addAccess(Where, Value->getType()));
  Result.Arrays[Loaded.back().Array].IsLoaded = true;
  noteInvariant(Invariant::Kind::Load, Value, Where.Root,
                Current.Accesses.size() - 1);
  Current.Accesses.pop_back();
}

std::optional<Place> Evaluator::baseOf(const Expr *Value) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(Value);
  if (!Cast || (Cast->getCastKind() != CK_DerivedToBase &&
                Cast->getCastKind() != CK_UncheckedDerivedToBase))
    return std::nullopt;
  const Expr *Whole = Cast->getSubExpr();
  bool IsPointer = Whole->getType()->isPointerType();
  Place Object = IsPointer ? asObject(pointer(Whole)) : place(Whole);
  if (!Object.Address.empty() ||
      llvm::any_of(Cast->path(), [](const CXXBaseSpecifier *Base) {
        return Base->getAccessSpecifier() != AS_public ||
               Base->getType()->getAsCXXRecordDecl()->isInStdNamespace();
      }))
    refuse(Value, "is the base class of an element, or no public one");
  Object.IsInherited = true;
  if (!Object.Derived)
    Object.Derived = IsPointer ? Whole->getType()->getPointeeCXXRecordDecl()
                               : Whole->getType()->getAsCXXRecordDecl();
  return Object;
}

/// How many of \p Class and its bases have a member of that name.
static size_t membersNamed(const CXXRecordDecl &Class, DeclarationName Name) {
  size_t Count = !Class.lookup(Name).empty();
  for (const CXXBaseSpecifier &Base : Class.bases())
    Count += membersNamed(*Base.getType()->getAsCXXRecordDecl(), Name);
  return Count;
}

Place Evaluator::objectOf(const CallExpr &Call) {
  const auto *OnObject = dyn_cast<CXXMemberCallExpr>(&Call);
  const Expr *Object =
      OnObject ? OnObject->getImplicitObjectArgument() : Call.getArg(0);
  return Object->getType()->isPointerType() ? asObject(pointer(Object))
                                            : place(Object);
}

Place Evaluator::elementsOf(Place Container, const CallExpr &Call) {
  const CXXRecordDecl *Class =
      cast<CXXMethodDecl>(Call.getDirectCallee())->getParent();
  bool Points = isOneOf(Class->getName(), "span unique_ptr");
  std::string Method = Class->getName() == "unique_ptr" ? "get()" : "data()";
  if (Container.Address.empty()) {
    noteReadThrough(Container);
    Container.IsWithinObject = Class->getName() == "array";
    Container.IsVector = Class->getName() == "vector";
    if (isa<CXXOperatorCallExpr>(Call) && Class->getName() != "array" &&
        isa<DeclRefExpr, MemberExpr>(withoutWrappers(Call.getArg(0))))
      noteInvariant(Invariant::Kind::OfContainer, Call.getArg(0),
                    Container.Root + "->data", Current.Accesses.size(),
                    "." + Method);
    if (!Container.Hidden)
      Container.Owner = addressOf(Container);
    Container.Address =
        Container.Root + (Container.IsPointee ? "->" : ".") + Method;
    Container.IsObject = Container.IsObject && !Points;
    Container.IsPointee = Container.IsRestrict = false;
  } else if (Points || !Container.Member.empty()) {
    refuse(&Call, "goes through a pointer that is loaded from an array");
  } else {
    Container.OwnRows += Class->getName() == "vector";
  }
  Container.Subscripts.emplace_back();
  return Container;
}

Place Evaluator::member(const MemberExpr &Selection) {
  const auto *Field = dyn_cast<FieldDecl>(Selection.getMemberDecl());
  if (!Field || Field->isBitField() || Field->getParent()->isUnion() ||
      Field->getType()->isReferenceType() || Field->isAnonymousStructOrUnion())
    refuse(&Selection, "is no plain member of a structure");
  Place Owner = Selection.isArrow() ? asObject(pointer(Selection.getBase()))
                                    : place(Selection.getBase());
  if (!Owner.Address.empty()) {
    Owner.Member += "." + Field->getNameAsString();
    return Owner;
  }
  if (const CXXRecordDecl *Derived = std::exchange(Owner.Derived, nullptr);
      Derived && membersNamed(*Derived, Field->getDeclName()) > 1)
    refuse(&Selection, "is a member that another of that name hides");
  if (Changed.contains(Owner.Variable))
    refuse(&Selection, "is part of a structure that the nest declares");
  if (Depth && Field->getAccess() != AS_public &&
      Field->getAccess() != AS_none &&
      Function.getDeclContext() != Field->getParent()) {
    Owner.Owner = Owner.Hidden ? "" : addressOf(Owner);
    Owner.Hidden = Owner.OwningMember = Field;
  }
  Owner.Root += (Owner.IsPointee ? "->" : ".") + Field->getNameAsString();
  Owner.IsPointee = false;
  Owner.Variable = nullptr;
  return Owner;
}

Place Evaluator::place(const Expr *Value) {
  Value = withoutWrappers(Value);
  if (const Binding *Bound = bindingOf(Value)) {
    if (!Bound->Target ||
        !cast<DeclRefExpr>(Value)->getDecl()->getType()->isReferenceType())
      refuse(
          Value,
          "is a counter or a local that is changed, or has its address taken");
    return *Bound->Target;
  }
  if (const auto *Name = dyn_cast<DeclRefExpr>(Value);
      Name && isa<VarDecl>(Name->getDecl())) {
    const auto *Variable = cast<VarDecl>(Name->getDecl())->getCanonicalDecl();
    if (Temporaries.contains(Variable))
      refuse(Value,
             "is declared under a test, and is used as more than a value");
    if (Depth && !canName(*Variable))
      refuse(Value, "is private, or is hidden by a local of that name");
    std::string Root =
        Variable->getDeclContext()->isFunctionOrMethod() || !Result.IsCxx
            ? Variable->getNameAsString()
            : "::" + Variable->getQualifiedNameAsString();
    for (size_t At; (At = Root.find("(anonymous namespace)::")) != Root.npos;)
      Root.erase(At, StringRef("(anonymous namespace)::").size());
    // A template's member has no name that holds for all instances.
    if (Root.find('<') != Root.npos ||
        isa<VarTemplateSpecializationDecl>(Variable)) {
      auto Named = std::ranges::find(Roots, Variable,
                                     &decltype(Roots)::value_type::second);
      std::optional<StringRef> Text = textOf(Value->getSourceRange());
      if (Named == Roots.end() && (Depth || !Text))
        refuse(Value, "is part of a template that the nest does not name");
      Root = Named == Roots.end() ? Text->str() : Named->first;
    }
    if (auto [Known, IsNew] = Roots.try_emplace(Root, Variable);
        Known->second != Variable && !Changed.contains(Variable))
      refuse(Value, "has the name of another variable of the nest");
    if (Variable->getType()->isReferenceType())
      return {Root};
    return {.Root = Root, .Variable = Variable, .IsObject = true};
  }
  if (std::optional<Place> Object = baseOf(Value))
    return *Object;
  if (const auto *Selection = dyn_cast<MemberExpr>(Value))
    return member(*Selection);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Value)) {
    Place Where = pointer(Element->getBase());
    if (Where.Subscripts.empty())
      refuse(Value, "steps from an object that is in no array");
    Where.Subscripts.back() =
        Where.Subscripts.back() + integer(Element->getIdx());
    return Where;
  }
  if (const auto *Star = dyn_cast<UnaryOperator>(Value);
      Star && Star->getOpcode() == UO_Deref)
    return pointer(Star->getSubExpr());
  const auto *Call = dyn_cast<CallExpr>(Value);
  if (!Call)
    refuse(Value, "is not a variable, a member or an element");
  if (containerMethod(*Call) != "operator[]") {
    Place Where =
        inCallee(*Call, [&](const Expr *Inner) { return place(Inner); });
    nameHiddenArray(Where, *Call);
    return Where;
  }
  Place Where = elementsOf(objectOf(*Call), *Call);
  Where.Subscripts.back() = integer(Call->getArg(Call->getNumArgs() - 1));
  return Where;
}

void Evaluator::nameHiddenArray(Place &Where, const CallExpr &Call) {
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Call);
  if (!Where.Hidden || Depth || !Operator ||
      Operator->getOperator() != OO_Call || Where.Subscripts.size() != 1 ||
      !Where.Member.empty())
    return;
  // With every argument 0, the subscript must be 0 too.
  const FunctionDecl *Callee = Call.getDirectCallee()->getDefinition();
  Place First = inCallee(Call, [&](const Expr *Inner) {
    for (const ParmVarDecl *Parameter : Callee->parameters())
      Bindings[Parameter] = {Polynomial(0)};
    return place(Inner);
  });
  if (First.Subscripts != std::vector<Polynomial>{0})
    return;
  Place Object = objectOf(Call);
  if (!Object.Address.empty() || Object.Hidden)
    return;
  Where.Address =
      "&" + Object.Root + "(" +
      llvm::join(std::vector<StringRef>(Callee->param_size(), "0"), ", ") + ")";
  Where.Root = Object.Root;
  Where.Hidden = nullptr;
  // Another method may reach the same array under its own name.
  Where.IsObject = false;
}

std::optional<Place> Evaluator::indirectPlace(const Expr *Element) {
  const auto *Subscript = dyn_cast<ArraySubscriptExpr>(Element);
  const auto *Call = dyn_cast<CXXOperatorCallExpr>(Element);
  if (!Subscript && !(Call && containerMethod(*Call) == "operator[]"))
    return std::nullopt;
  const Expr *Index = Subscript ? Subscript->getIdx() : Call->getArg(1);
  size_t Known = Result.Limits.size();
  size_t Accesses = Current.Accesses.size();
  std::set<size_t> Needs = Current.Needs;
  bool IsAffine = tryInteger(Index).has_value();
  Current.Needs = Needs;
  Result.Limits.resize(Known);
  Current.Accesses.resize(Accesses);
  if (IsAffine)
    return std::nullopt;
  addEffects(Index, IsUnderTest);
  Place Array = Subscript ? pointer(Subscript->getBase())
                          : elementsOf(objectOf(*Call), *Call);
  if (Array.HasRowPointers || Array.Address.empty())
    refuse(Index, "rests on data, and is used in a subscript");
  Array.IsIndirect = true;
  return Array;
}

Place Evaluator::pointer(const Expr *Value) {
  Value = withoutWrappers(Value);
  if (std::optional<Place> Object = baseOf(Value))
    return *Object;
  if (isa<CXXThisExpr>(Value)) {
    return This.value_or(Place{.Root = "this", .IsPointee = true});
  }
  if (const auto *Sum = dyn_cast<BinaryOperator>(Value);
      Sum && Sum->isAdditiveOp()) {
    bool PointerFirst = Sum->getLHS()->getType()->isPointerType();
    Place Target = pointer(PointerFirst ? Sum->getLHS() : Sum->getRHS());
    if (Target.Subscripts.empty() || !Target.Member.empty())
      refuse(Value, "steps from an object that is in no array");
    Target.Subscripts.back() =
        Target.Subscripts.back() +
        integer(PointerFirst ? Sum->getRHS() : Sum->getLHS()) *
            (Sum->getOpcode() == BO_Add ? 1 : -1);
    return Target;
  }
  if (const auto *Address = dyn_cast<UnaryOperator>(Value);
      Address && Address->getOpcode() == UO_AddrOf)
    if (Place Target = place(Address->getSubExpr());
        !Target.Subscripts.empty() && Target.Member.empty())
      return Target;
  if (const auto *Call = dyn_cast<CallExpr>(Value))
    return isOneOf(containerMethod(*Call), "data get")
               ? elementsOf(objectOf(*Call), *Call)
               : inCallee(*Call,
                          [&](const Expr *Inner) { return pointer(Inner); });
  const auto *Cast = dyn_cast<ImplicitCastExpr>(Value);
  bool IsArray = Cast && Cast->getCastKind() == CK_ArrayToPointerDecay;
  if (!IsArray && (!Cast || Cast->getCastKind() != CK_LValueToRValue))
    refuse(Value, "is a pointer that cannot be followed");
  const Expr *Source = Cast->getSubExpr();
  if (const Binding *Bound = bindingOf(Source);
      Bound && Bound->Target && !IsArray &&
      cast<DeclRefExpr>(withoutWrappers(Source))
          ->getDecl()
          ->getType()
          ->isPointerType())
    return *Bound->Target;
  Place Target = place(Source);
  if (Changed.contains(Target.Variable))
    refuse(Source, IsArray ? "is an array that the nest declares"
                           : "is a pointer that the nest changes");
  bool IsRow = !IsArray && !Target.Address.empty();
  if (!Target.Member.empty())
    refuse(Source, "is an array or a pointer within an element");
  // A store to a row could otherwise change the pointers.
  if (IsRow && (Target.Subscripts.size() > 1 || Target.OwnRows ||
                !Result.HasStrictAliasing ||
                !Source->getType()->getPointeeType()->isArithmeticType() ||
                Source->getType()->getPointeeType()->isAnyCharacterType()))
    refuse(
        Source,
        "is a pointer that is loaded from an array which a store might change");
  Target.HasRowPointers |= IsRow;
  if (!IsArray) {
    if (!IsRow)
      noteLoad(Target, Source);
    Target.Through = Target.Hidden || IsRow ? "" : Target.Root;
    Target.IsObject = false;
    Target.Owner.clear();
    Target.IsRestrict = !IsRow &&
                        isa_and_nonnull<ParmVarDecl>(Target.Variable) &&
                        !Uses.Escaping.contains(Target.Variable) &&
                        Source->getType().isRestrictQualified();
  }
  Target.IsWithinObject = IsArray;
  if (Target.Address.empty())
    Target.Address = Target.Root;
  Target.Subscripts.emplace_back();
  return Target;
}

} // namespace loopreport::rewrite
