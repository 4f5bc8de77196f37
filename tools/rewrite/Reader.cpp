//===- Reader.cpp - From source to a nest ---------------------------------===//

#include "tools/rewrite/Reader.h"

#include "tools/rewrite/Directives.h"
#include "tools/rewrite/NestReader.h"
#include "tools/rewrite/Subscripts.h"

#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace loopreport::rewrite {
namespace {

/// See Statement::SumUses.
size_t sumUsesOf(const BinaryOperator &Assignment, const Evaluator &Values) {
  if (!Assignment.getType()->isRealFloatingType())
    return 0;
  if (Assignment.getOpcode() != BO_Assign)
    return Assignment.getOpcode() == BO_AddAssign ||
           Assignment.getOpcode() == BO_SubAssign;
  const Expr *First = Assignment.getRHS()->IgnoreImpCasts();
  for (const BinaryOperator *Sum;
       (Sum = dyn_cast<BinaryOperator>(First)) && Sum->isAdditiveOp();)
    First = Sum->getLHS()->IgnoreImpCasts();
  std::optional<StringRef> Text = Values.textOf(First->getSourceRange());
  return Text && Text == Values.textOf(Assignment.getLHS()->getSourceRange())
             ? 2
             : 0;
}

Nest blankNestFor(const LoopSite &Site, const Environment &Build) {
  ASTContext &Ast = Site.Function->getASTContext();
  Nest Result;
  Result.IsCxx = Ast.getLangOpts().CPlusPlus;
  Result.HasStrictAliasing = Build.HasStrictAliasing;
  Result.IsRedefined = Build.IsRedefined;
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

/// The loop of \p Site with those right before and after it.
std::vector<const ForStmt *> loopsInRow(const LoopSite &Site) {
  std::vector<const ForStmt *> Row;
  if (!isa<CompoundStmt>(Site.Parent))
    return Row;
  for (const Stmt *Sibling : Site.Parent->children()) {
    if (const auto *Loop = dyn_cast<ForStmt>(Sibling))
      Row.push_back(Loop);
    else if (llvm::is_contained(Row, Site.Loop))
      break;
    else
      Row.clear();
  }
  return Row;
}

std::variant<Nest, Refusal> readNest(LoopSite Site,
                                     ArrayRef<const ForStmt *> Loops,
                                     const Environment &Build,
                                     bool ReadsTests) {
  Site.Loop = Loops.front();
  try {
    for (bool DefinesLoads : {true, false})
      if (Nest Result = blankNestFor(Site, Build);
          NestReader(Site, Loops, Result, {DefinesLoads, ReadsTests}).read())
        return Result;
  } catch (const Refusal &Why) {
    return Why;
  }
  return Refusal("the nest changes an integer that a subscript rests on");
}

} // namespace

bool continues(const Stmt *Code) {
  return Code && !isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Code) &&
         (isa<ContinueStmt>(Code) || llvm::any_of(Code->children(), continues));
}

NestReader::NestReader(const LoopSite &Site, ArrayRef<const ForStmt *> Loops,
                       Nest &Result, Options With)
    : Ast(Site.Function->getASTContext()), Sources(Ast.getSourceManager()),
      Site(Site), Loops(Loops), Result(Result), With(With),
      InFunction(usesIn(Site.Function->getBody())),
      Values(Ast, *Site.Function, Result, Changed, InFunction),
      File(Sources.getBufferData(
          Sources.getFileID(Sources.getExpansionLoc(Site.Loop->getForLoc())))) {
  for (const ForStmt *Loop : Loops)
    addUses(Loop, InNest);
  Changed = InNest.Assigned;
  Changed.insert(InNest.Declared.begin(), InNest.Declared.end());
}

bool NestReader::read() {
  StringRef Text = statementsText({Loops.front(), Loops.back()});
  Cursor = Text.begin();
  readSurroundings(Text);
  for (const ForStmt *Loop : Loops)
    readLoop(*Loop, Result.Tree);
  passComments(Text.end());
  Result.Tree[0].Comments += Comments;
  for (const Access &Load : Values.Loaded)
    if (Result.Arrays[Load.Array].IsWritten)
      throw Refusal("the nest changes `" + Result.Arrays[Load.Array].Name +
                    "`, which a bound or an address rests on");
  for (size_t Array : ReadByDefinitions)
    if (Result.Arrays[Array].IsWritten)
      return false;
  for (const auto &[Name, Read] : Values.PointersRead)
    if (Read == Evaluator::Certainty::UnderTest)
      throw Refusal("a bound or an address is read through `" + Name +
                    "` only under a test");
    else if (Read == Evaluator::Certainty::InLoop)
      Result.MayBeNull.push_back(Name);
  limitTestedValues();
  finishLocals();
  findPrivateScalars(Result);
  delinearize(Result);
  readPrivateClauses();
  return true;
}

StringRef NestReader::statementText(const Stmt *Code) const {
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

StringRef NestReader::statementsText(Statements Code) const {
  const char *Begin = statementText(Code.front()).begin();
  return {Begin, static_cast<size_t>(statementText(Code.back()).end() - Begin)};
}

std::string NestReader::indentAt(const char *At) const {
  StringRef Before(File.begin(), At - File.begin());
  return Before.substr(Before.rfind('\n') + 1).take_while(llvm::isSpace).str();
}

void NestReader::readSurroundings(StringRef Text) {
  for (StringRef Line : llvm::split(Text, '\n'))
    if (Line.ltrim().starts_with("#") || Line.contains("_Pragma") ||
        Line.contains("__LINE__"))
      throw Refusal("the nest has a pragma or another directive in it");
  Result.Indent = indentAt(Text.begin());
  StringRef Next = Text.split('\n').second.take_while(
      [](char Next) { return Next == ' ' || Next == '\t'; });
  Result.IndentStep =
      Next.consume_front(Result.Indent) && !Next.empty() ? Next : "  ";
  Directives Before = directivesBefore(Site);
  if (Before.HasOthers || (Loops.size() > 1 && !Before.ParallelFor.empty()))
    throw Refusal("the nest stands under a pragma or a macro that a rewrite "
                  "could not keep");
  Result.Directive = Before.ParallelFor;
  Private = Before.Private;
  if (!Result.Directive.empty())
    Text = {Before.ParallelFor.begin(),
            static_cast<size_t>(Text.end() - Before.ParallelFor.begin())};
  Result.Offset = Text.begin() - File.begin();
  Result.Text = Values.NestText = Text;
  Result.FirstLine = File.take_front(Result.Offset).count('\n') + 1;
  Result.LastLine = Result.FirstLine + Text.count('\n');
  Result.NeedsBraces = !isa<CompoundStmt>(Site.Parent);
}

std::string NestReader::commentsOf(StringRef Text) {
  passComments(Text.begin());
  Cursor = Text.end();
  StringRef Line =
      StringRef(Cursor, Values.NestText.end() - Cursor).split('\n').first;
  if (Line.ltrim(" \t{").starts_with("//"))
    passComments(Line.end());
  return std::exchange(Comments, "");
}

void NestReader::passComments(const char *End) {
  StringRef Gap(Cursor, std::max(End, Cursor) - Cursor);
  while (!(Gap = Gap.ltrim(" \t\f\r\n{};")).empty()) {
    if (!Gap.starts_with("/*") && !Gap.starts_with("//"))
      throw Refusal(
          "the nest has a macro that makes no statement in this build");
    size_t Length =
        Gap.starts_with("/*") ? Gap.find("*/") + 2 : Gap.find_first_of("\r\n");
    Comments += Gap.take_front(Length).str() + "\n";
    Gap = Gap.substr(Length);
  }
  Cursor = std::max(End, Cursor);
}

void NestReader::begin(StringRef Text, const Stmt *Code) {
  Values.CurrentText = Text;
  Values.Current = {.Text = Text.str(),
                    .Line = Sources.getExpansionLineNumber(Code->getBeginLoc()),
                    .Accesses = {},
                    .Needs = {},
                    .Counters = OpenLoops,
                    .Assigns = {},
                    .Indent = indentAt(Text.begin()),
                    .Tests = OpenTests};
}

void NestReader::finish(Nodes &Into, std::string Before) {
  for (Access Load : Values.Loaded) {
    Load.IsConditional = true;
    Values.Current.Accesses.push_back(Load);
  }
  Into.push_back(
      {.Comments = std::move(Before), .Statement = Result.Statements.size()});
  Result.Statements.push_back(std::move(Values.Current));
}

void NestReader::readStatement(const Stmt *Code, Nodes &Into) {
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
    readDeclarations(*Declarations, Into);
  } else if (!isa<NullStmt>(Code) && !readTest(Code, std::nullopt, Into)) {
    StringRef Text = statementText(Code);
    begin(Text, Code);
    Statement &New = Values.Current;
    New.IsIf = isa<IfStmt>(Code);
    Values.addEffects(Code);
    const auto *Full = dyn_cast<FullExpr>(Code);
    if (const auto *Assignment =
            dyn_cast<BinaryOperator>(Full ? Full->getSubExpr() : Code);
        Assignment && Assignment->isAssignmentOp() && !New.Accesses.empty() &&
        New.Accesses[0].Writes && !New.Accesses[0].IsConditional) {
      New.SumUses = sumUsesOf(*Assignment, Values);
      if (Assignment->getOpcode() == BO_Assign)
        New.Assigns = 0;
    }
    finish(Into, commentsOf(Text));
  }
}

void NestReader::readBody(Statements Code, Nodes &Into) {
  for (auto [Index, Next] : llvm::enumerate(Code)) {
    HasInnerLoops = llvm::any_of(Code, llvm::IsaPred<ForStmt>);
    if (!continues(Next)) {
      readStatement(Next, Into);
      continue;
    }
    if (readTest(Next, Code.drop_front(Index + 1), Into))
      return;
    StringRef Text = statementsText(Code.drop_front(Index));
    begin(Text, Next);
    Values.Current.IsIf = Values.Current.Continues = true;
    for (const Stmt *Part : Code.drop_front(Index))
      Values.addEffects(Part, /*IsConditional=*/Part != Next);
    // At the start of a line, `if (c) continue; s += x;` would get a warning.
    if (Index + 1 < Code.size() && !Text.contains('\n')) {
      Values.Current.Text = "{ " + Text.str() + " }";
      for (Access &Use : Values.Current.Accesses)
        if (Use.At)
          *Use.At += 2;
    }
    return finish(Into, commentsOf(Text));
  }
}

std::vector<std::variant<Nest, Refusal>> readNests(ArrayRef<LoopSite> Sites,
                                                   const Environment &Build) {
  constexpr size_t MostInRow = 4;
  const LoopSite &Site = Sites.back();
  for (size_t Outer = 0; Outer + 1 < Sites.size(); ++Outer)
    if (directivesBefore(Sites[Outer]).Depth >= Sites.size() - Outer)
      return {Refusal("the nest may be part of an OpenMP `collapse`")};
  std::vector<std::variant<Nest, Refusal>> Readings = {
      readNest(Site, Site.Loop, Build, /*ReadsTests=*/false)};
  auto Add = [&](ArrayRef<const ForStmt *> Loops, bool ReadsTests) {
    std::variant<Nest, Refusal> Read = readNest(Site, Loops, Build, ReadsTests);
    Nest *New = std::get_if<Nest>(&Read);
    if (!New ||
        (ReadsTests && llvm::all_of(New->Statements, [](const Statement &Code) {
           return Code.Tests.empty();
         })))
      return;
    New->HasTests = ReadsTests;
    Readings.push_back(std::move(Read));
  };
  Add(Site.Loop, /*ReadsTests=*/true);
  std::vector<const ForStmt *> Row = loopsInRow(Site);
  for (auto [First, Second] :
       llvm::zip(Row, llvm::drop_begin(Row, !Row.empty())))
    if (First == Site.Loop || Second == Site.Loop)
      Add({First, Second}, /*ReadsTests=*/false);
  if (Row.size() > 2 && Row.size() <= MostInRow)
    Add(Row, /*ReadsTests=*/false);
  return Readings;
}

} // namespace loopreport::rewrite
