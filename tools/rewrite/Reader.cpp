//===- Reader.cpp - From source to a nest ---------------------------------===//

#include "tools/rewrite/Reader.h"

#include "tools/rewrite/Directives.h"
#include "tools/rewrite/Evaluator.h"
#include "tools/rewrite/Subscripts.h"

#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace loopreport::rewrite {
namespace {

class NestReader {
public:
  /// With \p DefinesLoads, a local that only names an element is a Definition.
  NestReader(const LoopSite &Site, Nest &Result, bool DefinesLoads)
      : Ast(Site.Function->getASTContext()), Sources(Ast.getSourceManager()),
        Site(Site), Result(Result), DefinesLoads(DefinesLoads),
        InFunction(usesIn(Site.Function->getBody())), InNest(usesIn(Site.Loop)),
        Values(Ast, *Site.Function, Result, Changed, InFunction) {
    Changed = InNest.Assigned;
    Changed.insert(InNest.Declared.begin(), InNest.Declared.end());
    File = Sources.getBufferData(
        Sources.getFileID(Sources.getExpansionLoc(Site.Loop->getForLoc())));
  }

  /// Returns false if the nest writes what a definition reads.
  bool read() {
    StringRef Text = statementText(Site.Loop);
    Cursor = Text.begin();
    readSurroundings(Text);
    readStatement(Site.Loop, Result.Tree);
    passComments(Text.end());
    Result.Tree[0].Comments += Comments;
    for (const Access &Load : Values.Loaded)
      if (Result.Arrays[Load.Array].IsWritten)
        throw Refusal("the nest changes `" + Result.Arrays[Load.Array].Name +
                      "`, which a bound or an address rests on");
    for (size_t Array : ReadByDefinitions)
      if (Result.Arrays[Array].IsWritten)
        return false;
    for (auto [Variable, Index] : Values.Locals) {
      Storage &Local = Result.Arrays[Index];
      Local.DeclaredInNest = InNest.Declared.contains(Variable);
      Local.IsLiveAfter = !Local.DeclaredInNest &&
                          isLiveAfter(*Variable, *Site.Loop, *Site.Function);
      if (Counters.contains(Variable))
        throw Refusal("`" + Local.Name +
                      "` is used outside the loop that it counts");
    }
    for (const auto &[Name, Read] : Values.PointersRead)
      if (Read == Evaluator::Certainty::UnderTest)
        throw Refusal("a bound or an address is read through `" + Name +
                      "` only under a test");
      else if (Read == Evaluator::Certainty::InLoop)
        Result.MayBeNull.push_back(Name);
    findPrivateScalars(Result);
    delinearize(Result);
    return true;
  }

private:
  /// With its `;`.
  StringRef statementText(const Stmt *Code) const {
    std::optional<StringRef> Text = Values.textOf(Code->getSourceRange());
    if (!Text || Text->begin() < File.begin() || Text->end() > File.end())
      Values.refuse(Code, "is made by a macro");
    if (Text->ends_with(";") || Text->ends_with("}"))
      return *Text;
    StringRef Rest(Text->end(), File.end() - Text->end());
    if (!Rest.ltrim().starts_with(";"))
      Values.refuse(Code, "does not end in a plain `;`");
    return {Text->begin(), Text->size() + Rest.find(';') + 1};
  }

  /// What stands before \p At on its line.
  StringRef lineBefore(const char *At) const {
    StringRef Before(File.begin(), At - File.begin());
    return Before.substr(Before.rfind('\n') + 1);
  }

  void readSurroundings(StringRef Text) {
    for (StringRef Line : llvm::split(Text, '\n'))
      if (Line.ltrim().starts_with("#") || Line.contains("_Pragma") ||
          Line.contains("__LINE__"))
        throw Refusal("the nest has a pragma or another directive in it");
    Result.Indent = lineBefore(Text.begin()).take_while(llvm::isSpace);
    StringRef Next = Text.split('\n').second.take_while(
        [](char Next) { return Next == ' ' || Next == '\t'; });
    Result.IndentStep =
        Next.consume_front(Result.Indent) && !Next.empty() ? Next : "  ";
    Directives Before = directivesBefore(Site);
    if (Before.HasOthers)
      throw Refusal("the nest stands under a pragma or a macro that a rewrite "
                    "could not keep");
    Result.Directive = Before.ParallelFor;
    if (!Result.Directive.empty())
      Text = {Before.ParallelFor.begin(),
              static_cast<size_t>(Text.end() - Before.ParallelFor.begin())};
    Result.Offset = Text.begin() - File.begin();
    Result.Text = Text;
    Result.FirstLine = File.take_front(Result.Offset).count('\n') + 1;
    Result.LastLine = Result.FirstLine + Text.count('\n');
    Result.NeedsBraces = !isa<CompoundStmt>(Site.Parent);
  }

  /// The comments since the last statement, and one that ends the line of \p
  /// Text.
  std::string commentsOf(StringRef Text) {
    passComments(Text.begin());
    Cursor = Text.end();
    StringRef Line = StringRef(Cursor, Result.Offset + Result.Text.size() -
                                           (Cursor - File.begin()))
                         .split('\n')
                         .first;
    if (Line.ltrim(" \t{").starts_with("//"))
      passComments(Line.end());
    return std::exchange(Comments, "");
  }

  void passComments(const char *End) {
    StringRef Gap(Cursor, std::max(End, Cursor) - Cursor);
    while (!(Gap = Gap.ltrim(" \t\f\r\n{};")).empty()) {
      if (!Gap.starts_with("/*") && !Gap.starts_with("//"))
        throw Refusal(
            "the nest has a macro that makes no statement in this build");
      size_t Length = Gap.starts_with("/*") ? Gap.find("*/") + 2
                                            : Gap.find_first_of("\r\n");
      Comments += Gap.take_front(Length).str() + "\n";
      Gap = Gap.substr(Length);
    }
    Cursor = std::max(End, Cursor);
  }

  void begin(StringRef Text, const Stmt *Code) {
    Values.CurrentText = Text;
    Values.Current = {Text.str(),
                      Sources.getExpansionLineNumber(Code->getBeginLoc()),
                      {},
                      {},
                      OpenLoops,
                      {},
                      lineBefore(Text.begin()).take_while(llvm::isSpace).str()};
  }

  void finish(Nodes &Into, std::string Before) {
    llvm::append_range(Values.Current.Accesses,
                       llvm::map_range(Values.Loaded, [](Access Load) {
                         Load.IsConditional = true;
                         return Load;
                       }));
    Into.push_back(
        {.Comments = std::move(Before), .Statement = Result.Statements.size()});
    Result.Statements.push_back(std::move(Values.Current));
  }

  /// Returns false unless the variable only names a value.
  bool readDefinition(const VarDecl &Variable, const std::string &Text) {
    QualType Type = Variable.getType();
    if (InNest.Assigned.contains(&Variable) ||
        InNest.Escaping.contains(&Variable))
      return false;
    Evaluator::Binding Bound;
    if (Type->isPointerType()) {
      Bound.Target = Values.pointer(Variable.getInit());
    } else {
      Values.addEffects(Variable.getInit());
      if (Type->isIntegerType())
        try {
          Bound.Integer = Values.integer(Variable.getInit());
        } catch (const Refusal &) {
          Bound.Integer.reset();
        }
      for (Access Read : Values.Current.Accesses) {
        if (!Bound.Integer && (!DefinesLoads || !HasInnerLoops || Read.Writes ||
                               Result.Arrays[Read.Array].Address.empty()))
          return false;
        Read.At.reset();
        Bound.Reads.push_back(Read);
      }
      for (const Access &Read : Bound.Reads)
        ReadByDefinitions.insert(Read.Array);
    }
    Bound.Defined = Result.Definitions.size();
    Result.Definitions.push_back({Text, Values.Current.Needs});
    Values.Bindings[&Variable] = std::move(Bound);
    return true;
  }

  void readDeclaration(const DeclStmt &Declarations, Nodes &Into) {
    StringRef Whole = statementText(&Declarations);
    std::string Before = commentsOf(Whole);
    for (const Decl *Declaration : Declarations.decls()) {
      const auto *Variable = dyn_cast<VarDecl>(Declaration);
      if (!Variable || !Variable->hasLocalStorage() ||
          !Variable->getType()->isScalarType() ||
          Variable->getType().isVolatileQualified() || !Variable->hasInit() ||
          Variable->getInitStyle() != VarDecl::CInit ||
          Variable->getLocation().isMacroID())
        Values.refuse(
            &Declarations,
            "declares what is no number or pointer with a value after `=`");
      // Fission and definitions move declarations, so no two may share a name.
      claimName(*Variable, &Declarations);
      LoopsOfLocals.emplace_back(Variable->getName(), OpenLoops);
      const char *Name = Sources.getCharacterData(Variable->getLocation());
      std::optional<StringRef> Value =
          Values.textOf(Variable->getInit()->getSourceRange());
      if (!Value || (!Declarations.isSingleDecl() &&
                     Variable->getType()->isPointerType()))
        Values.refuse(&Declarations,
                      "is made by a macro, or declares several pointers");
      StringRef Own(Name, Value->end() - Name);
      const auto *First = cast<VarDecl>(*Declarations.decl_begin());
      StringRef Type(Whole.begin(),
                     Sources.getCharacterData(First->getLocation()) -
                         Whole.begin());
      std::string Text = (Type + Own + ";").str();
      begin(Own, &Declarations);
      if (readDefinition(*Variable, Text))
        continue;
      if (InNest.Escaping.contains(Variable) &&
          !Variable->getType()->isArithmeticType())
        Values.refuse(&Declarations,
                      "declares a variable whose address is taken");
      begin(Own, &Declarations);
      Access &Target = Values.addAccess(
          {.Root = Variable->getNameAsString(), .Variable = Variable},
          Variable->getType());
      Target.Reads = false;
      Target.Writes = Result.Arrays[Target.Array].IsWritten = true;
      if (!Result.Arrays[Target.Array].Address.empty())
        Values.refuse(&Declarations,
                      "declares a variable whose address is taken");
      Target.Text = Variable->getName();
      Target.At = 0;
      Target.TypeLength = Type.size();
      Values.addEffects(Variable->getInit());
      for (Access &Use : Values.Current.Accesses)
        if (Use.At)
          *Use.At += Type.size();
      Values.Current.Text = Text;
      Values.Current.Assigns = 0;
      finish(Into, std::exchange(Before, ""));
    }
    Comments = Before;
  }

  void claimName(const VarDecl &Variable, const Stmt *Code) {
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
    if (llvm::any_of(InNest.Named, IsOuter) ||
        InNest.OtherNames.contains(Name) ||
        llvm::any_of(LoopsOfLocals, SharesLoop) ||
        llvm::any_of(Values.Bindings, [&](const auto &Entry) {
          return Entry.first->getName() == Name;
        }))
      Values.refuse(Code, "hides something else of that name");
  }

  /// The counter that \p Loop starts, and its first value.
  std::pair<const VarDecl *, const Expr *>
  readStart(const ForStmt &Loop) const {
    if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(Loop.getInit());
        Declaration && Declaration->isSingleDecl())
      if (const auto *Counter = dyn_cast<VarDecl>(Declaration->getSingleDecl());
          Counter && Counter->hasInit())
        return {Counter, Counter->getInit()};
    if (const auto *Assignment =
            dyn_cast_or_null<BinaryOperator>(Loop.getInit());
        Assignment && Assignment->getOpcode() == BO_Assign)
      if (const VarDecl *Counter = variableNamed(Assignment->getLHS()))
        return {Counter, Assignment->getRHS()};
    Values.refuse(&Loop, "is a loop that does not start one counter");
  }

  /// 1 or -1.
  int64_t readStep(const ForStmt &Loop, const VarDecl *Counter) const {
    const Expr *Step = Loop.getInc();
    if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(Step);
        Unary && Unary->isIncrementDecrementOp() &&
        variableNamed(Unary->getSubExpr()) == Counter)
      return Unary->isIncrementOp() ? 1 : -1;
    if (const auto *Binary = dyn_cast_or_null<CompoundAssignOperator>(Step);
        Binary && variableNamed(Binary->getLHS()) == Counter &&
        Values.textOf(Binary->getRHS()->getSourceRange()) == "1" &&
        (Binary->getOpcode() == BO_AddAssign ||
         Binary->getOpcode() == BO_SubAssign))
      return Binary->getOpcode() == BO_AddAssign ? 1 : -1;
    Values.refuse(Step ? static_cast<const Stmt *>(Step) : &Loop,
                  "does not step a counter by 1");
  }

  Polynomial readBound(const Expr *Bound) {
    Polynomial Value = Values.integer(Bound);
    if (!isLinear(Result, Value))
      Values.refuse(Bound, "is a bound that is not linear in the counters");
    return Value;
  }

  void readLoop(const ForStmt &Loop, Nodes &Into) {
    auto [Counter, Start] = readStart(Loop);
    std::optional<StringRef> Header =
        Values.textOf({Loop.getForLoc(), Loop.getRParenLoc()});
    QualType Type = Counter->getType();
    if (!Header || Loop.getForLoc().isMacroID() || !Type->isIntegerType() ||
        Ast.getIntWidth(Type) < 32 || Type.isVolatileQualified())
      Values.refuse(&Loop, "is a loop that a macro makes, or whose counter is "
                           "narrower than `int`");
    bool Declares = isa<DeclStmt>(Loop.getInit());
    if (Values.Bindings.contains(Counter) ||
        usesIn(Loop.getBody()).Assigned.contains(Counter) ||
        !Counter->hasLocalStorage() || InFunction.Escaping.contains(Counter) ||
        (!Declares && (Counter->getDeclContext() != Site.Function ||
                       InNest.Declared.contains(Counter) ||
                       isLiveAfter(*Counter, *Site.Loop, *Site.Function))))
      throw Refusal("the counter `" + Counter->getNameAsString() +
                    "` is changed in its loop, or is used after it");
    claimName(*Counter, &Loop);
    Counters.insert(Counter);
    Node New{.Is = Node::Kind::Loop, .Comments = commentsOf(*Header)};
    begin(*Header, &Loop);
    New.Down = readStep(Loop, Counter) < 0;
    const auto *Test = dyn_cast_or_null<BinaryOperator>(Loop.getCond());
    if (!Test || !Test->isRelationalOp() ||
        variableNamed(Test->getLHS()->IgnoreParenImpCasts()) != Counter ||
        New.Down != (Test->getOpcode() == BO_GT || Test->getOpcode() == BO_GE))
      Values.refuse(
          &Loop,
          "is a loop whose test does not compare its counter with a bound");
    bool IsUnsigned = Test->getLHS()->getType()->isUnsignedIntegerType();
    bool Inclusive = Test->getOpcode() == BO_LE || Test->getOpcode() == BO_GE;
    Polynomial First = readBound(Start);
    Polynomial Bound = readBound(Test->getRHS());
    New.Lower = {New.Down ? Bound + !Inclusive : First};
    New.Upper = {New.Down ? First + 1 : Bound + Inclusive};
    if (IsUnsigned && (New.Down || !isNeverNegative(Result, New.Lower[0])))
      Values.refuse(&Loop,
                    "is a loop with an unsigned test that might wrap around");
    bool UsesDefinitions = !Values.Current.Needs.empty();

    std::optional<StringRef> Increment =
        Values.textOf(Loop.getInc()->getSourceRange());
    New.Counter = Result.Symbols.size();
    Result.Symbols.push_back(
        {Counter->getNameAsString(), Values.nameOf(Type), true,
         Type->isUnsignedIntegerType(), Declares,
         Increment ? Increment->str()
                   : (New.Down ? "--" : "++") + Counter->getNameAsString()});
    Result.Symbols.back().IsNonNegative = isNeverNegative(Result, New.Lower[0]);
    Result.Symbols.back().TestIsUnsigned = IsUnsigned;
    Result.Symbols.back().TestIsInclusive = Inclusive;
    if (!UsesDefinitions)
      Result.Headers[New.Counter] = {New, Header->str()};
    auto Outer = Values.Bindings;
    Values.Bindings[Counter] = {Polynomial::symbol(New.Counter)};
    OpenLoops.push_back(New.Counter);
    readStatement(Loop.getBody(), New.Body);
    OpenLoops.pop_back();
    Values.Bindings = std::move(Outer);
    if (New.Body.empty())
      Values.refuse(&Loop, "is a loop that does nothing");
    Into.push_back(std::move(New));
  }

  void readStatement(const Stmt *Code, Nodes &Into) {
    if (const auto *Block = dyn_cast<CompoundStmt>(Code)) {
      if (Block->getLBracLoc().isMacroID())
        Values.refuse(Code, "is made by a macro");
      for (const Stmt *Inner : Block->body()) {
        HasInnerLoops = llvm::any_of(Block->body(), llvm::IsaPred<ForStmt>);
        readStatement(Inner, Into);
      }
    } else if (const auto *Loop = dyn_cast<ForStmt>(Code)) {
      readLoop(*Loop, Into);
    } else if (const auto *Declarations = dyn_cast<DeclStmt>(Code)) {
      readDeclaration(*Declarations, Into);
    } else if (!isa<NullStmt>(Code)) {
      StringRef Text = statementText(Code);
      begin(Text, Code);
      Values.Current.IsIf = isa<IfStmt>(Code);
      Values.addEffects(Code);
      if (const auto *Assignment = dyn_cast<BinaryOperator>(Code);
          Assignment && Assignment->getOpcode() == BO_Assign &&
          !Values.Current.Accesses.empty() && Values.Current.Accesses[0].Writes)
        Values.Current.Assigns = 0;
      finish(Into, commentsOf(Text));
    }
  }

  ASTContext &Ast;
  const SourceManager &Sources;
  LoopSite Site;
  Nest &Result;
  bool DefinesLoads;
  /// Of the block that is being read.
  bool HasInnerLoops = false;
  VariableUses InFunction;
  VariableUses InNest;
  VariableSet Changed;
  Evaluator Values;
  StringRef File;
  /// The end of the text that has been read.
  const char *Cursor = nullptr;
  /// Those of definitions, which go to the next statement.
  std::string Comments;
  std::vector<SymbolId> OpenLoops;
  std::vector<std::pair<StringRef, std::vector<SymbolId>>> LoopsOfLocals;
  VariableSet Counters;
  std::set<size_t> ReadByDefinitions;
};

Nest blankNestFor(const LoopSite &Site, bool HasStrictAliasing) {
  ASTContext &Ast = Site.Function->getASTContext();
  Nest Result;
  Result.IsCxx = Ast.getLangOpts().CPlusPlus;
  Result.HasStrictAliasing = HasStrictAliasing;
  Result.IsTaken = [&Ast](StringRef Name) {
    return Ast.Idents.find(Name) != Ast.Idents.end();
  };
  bool HasSizeT = llvm::any_of(
      Ast.getTranslationUnitDecl()->lookup(&Ast.Idents.get("size_t")),
      [&](const NamedDecl *Type) {
        return Ast.getSourceManager().isBeforeInTranslationUnit(
            Type->getCanonicalDecl()->getLocation(), Site.Loop->getForLoc());
      });
  Result.SizeType = HasSizeT ? "size_t" : "unsigned long";
  return Result;
}

} // namespace

Nest readNest(ArrayRef<LoopSite> Sites, bool HasStrictAliasing) {
  const LoopSite &Site = Sites.back();
  Nest Blank = blankNestFor(Site, HasStrictAliasing);
  for (size_t Outer = 0; Outer + 1 < Sites.size(); ++Outer)
    if (directivesBefore(Sites[Outer]).Depth >= Sites.size() - Outer)
      throw Refusal("the nest may be part of an OpenMP `collapse`");
  for (bool DefinesLoads : {true, false})
    if (Nest Result = Blank; NestReader(Site, Result, DefinesLoads).read())
      return Result;
  throw Refusal("the nest changes an integer that a subscript rests on");
}

} // namespace loopreport::rewrite
