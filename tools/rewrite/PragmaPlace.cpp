//===- PragmaPlace.cpp - Where a loop takes a pragma ----------------------===//

#include "tools/rewrite/PragmaPlace.h"

#include "tools/rewrite/Directives.h"

#include "clang/AST/RecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace loopreport::rewrite {
namespace {

/// Finds the first loop that starts at or after a position. It looks at the
/// text of templates, whatever their instances.
class NextLoopFinder : public RecursiveASTVisitor<NextLoopFinder> {
public:
  NextLoopFinder(const SourceManager &Sources, FileEntryRef File, unsigned Line,
                 unsigned Column)
      : Sources(Sources), File(File), From(Line, Column) {}

  // NOLINTNEXTLINE(readability-identifier-naming)
  bool VisitStmt(Stmt *Code) {
    if (!isa<ForStmt, CXXForRangeStmt, WhileStmt, DoStmt>(Code))
      return true;
    SourceLocation Start = Sources.getExpansionLoc(Code->getBeginLoc());
    if (Sources.getFileEntryRefForID(Sources.getFileID(Start)) != File)
      return true;
    std::pair Position(Sources.getExpansionLineNumber(Start),
                       Sources.getExpansionColumnNumber(Start));
    if (Position >= From && (Found.isInvalid() || Position < FoundAt)) {
      Found = Code->getBeginLoc();
      FoundAt = Position;
    }
    return true;
  }

  SourceLocation Found;
  std::pair<unsigned, unsigned> FoundAt;

private:
  const SourceManager &Sources;
  FileEntryRef File;
  std::pair<unsigned, unsigned> From;
};

PragmaPlace placeBefore(StringRef Text, size_t LoopOffset) {
  StringRef Line = Text.substr(Text.take_front(LoopOffset).rfind('\n') + 1);
  StringRef Code = Line.take_front(Text.begin() + LoopOffset - Line.begin());
  std::string End = Line.split('\n').first.ends_with("\r") ? "\r\n" : "\n";
  std::string Indent = Code.take_while(llvm::isSpace).str();
  // The white space before the loop is replaced.
  size_t Length = Code.size() - Code.rtrim().size();
  if (Length == Code.size())
    return {LoopOffset - Length, Length, Indent, End + Indent};
  std::string NewLine = End + Indent + "  ";
  return {LoopOffset - Length, Length, NewLine, NewLine};
}

} // namespace

PragmaPlace pragmaPlaceAt(ASTContext &Ast, StringRef File, unsigned Line,
                          unsigned Column) {
  const SourceManager &Sources = Ast.getSourceManager();
  OptionalFileEntryRef Entry =
      Sources.getFileManager().getOptionalFileRef(File);
  if (!Entry)
    throw Refusal("its file is missing");
  NextLoopFinder Finder(Sources, *Entry, Line, Column);
  Finder.TraverseAST(Ast);
  if (Finder.Found.isInvalid())
    throw Refusal("no loop starts there");
  Directives Before = directivesBefore(Ast, Finder.Found);
  auto [Id, Offset] = Sources.getDecomposedExpansionLoc(Finder.Found);
  // An OpenMP loop may go by its directive.
  if (Finder.FoundAt != std::pair(Line, Column) &&
      (Sources.getLineNumber(Id, Before.EndOfCode) >= Line ||
       Finder.FoundAt.first == Line))
    throw Refusal("no loop starts there");
  if (Finder.Found.isMacroID())
    throw Refusal("it is in a macro");
  if (Before.SteersOptimizer)
    throw Refusal("it has a pragma that steers the optimizer, or a macro that "
                  "may hold one");
  return placeBefore(Sources.getBufferData(Id), Offset);
}

} // namespace loopreport::rewrite
