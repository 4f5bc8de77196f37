//===- Declarations.cpp - The locals of a nest ----------------------------===//

#include "tools/rewrite/NestReader.h"

#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace loopreport::rewrite {

bool NestReader::readDefinition(const VarDecl &Variable,
                                const std::string &Text, size_t NameAt) {
  QualType Type = Variable.getType();
  if (!Variable.hasInit() ||
      (!Type->isReferenceType() && (InNest.Assigned.contains(&Variable) ||
                                    InNest.Escaping.contains(&Variable))))
    return false;
  Evaluator::Binding Bound;
  Definition New{Variable.getNameAsString(), Text, {}};
  if (Type->isReferenceType()) {
    Bound.Target = Values.place(Variable.getInit());
  } else if (Type->isPointerType()) {
    Bound.Target = Values.pointer(Variable.getInit());
  } else {
    VariableSet UsedAsValues = Values.UsedAsValues;
    Values.addEffects(Variable.getInit());
    Bound.Integer = Values.tryInteger(Variable.getInit());
    if (Bound.Integer && !Type->getContainedAutoType()) {
      Values.UsedAsValues = UsedAsValues;
      if (Type->isUnsignedIntegerType() && Ast.getIntWidth(Type) == 32 &&
          Ast.getIntWidth(Variable.getInit()->IgnoreImpCasts()->getType()) <=
              32)
        New.WidensAt = NameAt;
    }
    for (Access Read : Values.Current.Accesses) {
      if (!Bound.Integer &&
          (!With.DefinesLoads || !HasInnerLoops || Read.Writes ||
           Result.Arrays[Read.Array].Address.empty()))
        return false;
      Values.Current.Needs.merge(Read.Needs);
      Read.At.reset();
      Bound.Reads.push_back(Read);
    }
    const Expr *Element = elementLoadedBy(Variable.getInit());
    Bound.IsElement = !Bound.Integer && Bound.Reads.size() == 1 && Element &&
                      !isa<DeclRefExpr>(Element);
    for (const Access &Read : Bound.Reads)
      ReadByDefinitions.insert(Read.Array);
  }
  New.Needs = Values.Current.Needs;
  // Two loops may have the same one, and then may share it when they merge.
  auto Same = llvm::find_if(Result.Definitions, [&](const Definition &Other) {
    return Other.Text == Text && Other.Needs == New.Needs;
  });
  Bound.Defined = Same - Result.Definitions.begin();
  if (Same == Result.Definitions.end())
    Result.Definitions.push_back(New);
  else if (!New.WidensAt)
    Same->WidensAt.reset();
  Definitions.emplace(&Variable, *Bound.Defined);
  Values.Bindings[&Variable] = std::move(Bound);
  return true;
}

bool NestReader::isPlainArray(const VarDecl &Variable) const {
  // In C, a `const int` makes an array's length variable.
  QualType Type = Variable.getType();
  if (const auto *Array = dyn_cast<VariableArrayType>(Type)) {
    if (!Array->getSizeExpr()->isEvaluatable(Ast))
      return false;
    Type = Array->getElementType();
  } else if (!isa<ConstantArrayType>(Type)) {
    return false;
  }
  // Its extents may move out of the scope of the nest's other locals.
  auto IsInExtents = [&](const VarDecl *Other) {
    std::optional<StringRef> Text = Values.textOf(Variable.getSourceRange());
    return Other->getType().isConstQualified() &&
           (!Text || Text->split('[').second.contains(Other->getName()));
  };
  while (const auto *Array = dyn_cast<ConstantArrayType>(Type))
    Type = Array->getElementType();
  return !Variable.hasInit() && Type->isArithmeticType() &&
         llvm::none_of(InNest.Declared, IsInExtents);
}

void NestReader::readLocal(const VarDecl &Variable, size_t NameAt,
                           size_t TextAt) {
  Access &Target = Values.addAccess(
      {.Root = Variable.getNameAsString(), .Variable = &Variable},
      Ast.getBaseElementType(Variable.getType()));
  Storage &Local = Result.Arrays[Target.Array];
  if (!Local.Address.empty())
    throw Refusal("the address of `" + Local.Name + "` is taken");
  if (Variable.getType()->isArrayType())
    Local.Extents = Values.CurrentText.substr(Local.Name.size());
  for (const ArrayType *Array = Ast.getAsArrayType(Variable.getType()); Array;
       Array = Ast.getAsArrayType(Array->getElementType())) {
    const auto *Fixed = dyn_cast<ConstantArrayType>(Array);
    Local.NumElements *= Fixed ? Fixed->getZExtSize()
                               : cast<VariableArrayType>(Array)
                                     ->getSizeExpr()
                                     ->EvaluateKnownConstInt(Ast)
                                     .getZExtValue();
  }
  Target.Reads = false;
  Target.Writes = Local.IsWritten = true;
  Target.Text = Local.Name;
  Target.TypeLength = NameAt;
  Values.addEffects(Variable.getInit());
  for (Access &Use : Values.Current.Accesses)
    if (Use.At)
      *Use.At += TextAt;
  Values.Current.Accesses[0].At = NameAt;
  Values.Current.Assigns = 0;
  Values.Current.OnlyDeclares = !Variable.hasInit();
}

void NestReader::readDeclarations(const DeclStmt &Declarations, Nodes &Into) {
  StringRef Whole = statementText(&Declarations);
  std::string Before = commentsOf(Whole);
  for (const Decl *Declaration : Declarations.decls()) {
    const auto *Variable = dyn_cast<VarDecl>(Declaration);
    QualType Type = Variable ? Variable->getType() : Ast.VoidTy;
    bool IsArray = Variable && isPlainArray(*Variable);
    bool Points = Type->isPointerType() || Type->isLValueReferenceType();
    if (!Variable || !isPlainLocal(*Variable) ||
        (!IsArray && Type->isVariablyModifiedType()) ||
        !(Type->isScalarType() || Points || IsArray) ||
        (Points && !Variable->hasInit()) || Variable->getLocation().isMacroID())
      Values.refuse(&Declarations,
                    "declares what is no number, pointer or plain array");
    // Fission and definitions move declarations, so no two may share a name.
    claimName(*Variable, &Declarations);
    LoopsOfLocals.emplace_back(Variable->getName(), OpenLoops);
    std::optional<StringRef> Own =
        Values.textOf({Variable->getLocation(), Variable->getEndLoc()});
    if (!Own || (!Declarations.isSingleDecl() && Points))
      Values.refuse(&Declarations,
                    "is made by a macro, or declares several pointers");
    const auto *First = cast<VarDecl>(*Declarations.decl_begin());
    size_t NameAt =
        Sources.getCharacterData(First->getLocation()) - Whole.begin();
    std::string Text = (Whole.take_front(NameAt) + *Own + ";").str();
    size_t OwnAt = NameAt;
    // `float s{}` and `float s(0)` get a `=`, since they may become
    // assignments.
    if (Variable->getInitStyle() != VarDecl::CInit) {
      Own = Values.textOf(Variable->getInit()->getSourceRange());
      if (!Own || Type->getContainedAutoType())
        Values.refuse(&Declarations, "is made by a macro, or has no `=`");
      Text = (Whole.take_front(NameAt) + Variable->getName() + " = ").str();
      OwnAt = Text.size();
      Text += (*Own + ";").str();
    }
    begin(*Own, &Declarations);
    if (readDefinition(*Variable, Text, NameAt))
      continue;
    begin(*Own, &Declarations);
    readLocal(*Variable, NameAt, OwnAt);
    Values.Current.Text = Text;
    finish(Into, std::exchange(Before, ""));
  }
  Comments = Before;
}

void NestReader::claimName(const VarDecl &Variable, const Stmt *Code) {
  std::string Name = Variable.getNameAsString();
  auto IsOuter = [&](const VarDecl *Other) {
    return Other != &Variable && Other->getName() == Name &&
           !InNest.Declared.contains(Other);
  };
  // A local may move out of its block, to anywhere in its loop.
  auto SharesLoop = [&](const auto &Local) {
    auto [Here, There] = std::ranges::mismatch(OpenLoops, Local.second);
    return Local.first == Name &&
           (Here == OpenLoops.end() || There == Local.second.end());
  };
  if (llvm::any_of(InNest.Named, IsOuter) || InNest.OtherNames.contains(Name) ||
      llvm::any_of(LoopsOfLocals, SharesLoop) ||
      llvm::any_of(Values.Bindings, [&](const auto &Entry) {
        return Entry.first->getName() == Name;
      }))
    Values.refuse(Code, "hides something else of that name");
}

bool NestReader::isLiveAfterNest(const VarDecl &Variable) const {
  return isLiveAfter(Variable, *Loops.back(), *Site.Function);
}

void NestReader::readPrivateClauses() {
  for (Storage &Array : Result.Arrays)
    Array.IsPerThread = Array.DeclaredInNest || (!Array.PrivateTo.empty() &&
                                                 Private.contains(Array.Name));
  // A thread's copy of anything else would not last from one new loop to the
  // next, and has another address than the guard tests.
  for (const VarDecl *Variable : InNest.Named) {
    auto Local = Values.Locals.find(Variable);
    if (Private.contains(Variable->getName()) && !Counters.contains(Variable) &&
        (Local == Values.Locals.end()
             ? !Variable->getType()->isScalarType() ||
                   Changed.contains(Variable) ||
                   InNest.Escaping.contains(Variable)
             : !Result.Arrays[Local->second].IsPerThread))
      throw Refusal("each thread has its own `" + Variable->getNameAsString() +
                    "`, which is not set anew in each iteration");
  }
  // The clauses may list them by a macro.
  for (StringRef Name : Private)
    if (auto Known = Ast.Idents.find(Name);
        Known != Ast.Idents.end() && Known->second->hadMacroDefinition())
      throw Refusal("a macro lists the nest's private variables");
}

void NestReader::finishLocals() {
  for (auto [Variable, Index] : Values.Locals) {
    Storage &Local = Result.Arrays[Index];
    Local.DeclaredInNest = InNest.Declared.contains(Variable);
    Local.IsLiveAfter = !Local.DeclaredInNest && isLiveAfterNest(*Variable);
    if (Counters.contains(Variable))
      throw Refusal("`" + Local.Name +
                    "` is used outside the loop that it counts");
  }
  for (const VarDecl *Variable : Changed)
    if (!InNest.Declared.contains(Variable) &&
        (Counters.contains(Variable) || Values.Locals.contains(Variable)))
      Result.OuterLocals.insert(Variable->getNameAsString());
  // A statement's text may come to name any other variable of the nest.
  for (const VarDecl *Temporary : Values.Temporaries) {
    auto IsHidden = [&](const VarDecl *Other) {
      return Other->getName() == Temporary->getName() &&
             !Values.Temporaries.contains(Other);
    };
    if (llvm::any_of(InNest.Named, IsHidden) ||
        llvm::any_of(InNest.Declared, IsHidden) ||
        InNest.OtherNames.contains(Temporary->getNameAsString()))
      throw Refusal("`" + Temporary->getNameAsString() +
                    "` hides something else of that name");
  }
  for (auto [Variable, Id] : Counters)
    Result.Symbols[Id].MayWiden = Result.Symbols[Id].Greatest == UINT32_MAX &&
                                  !Values.UsedAsValues.contains(Variable);
  for (auto [Variable, Index] : Definitions)
    if (Values.UsedAsValues.contains(Variable))
      Result.Definitions[Index].WidensAt.reset();
}

} // namespace loopreport::rewrite
