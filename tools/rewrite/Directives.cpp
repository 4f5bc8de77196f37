//===- Directives.cpp - The pragmas that stand before a loop --------------===//

#include "tools/rewrite/Directives.h"

#include "tools/support/Strings.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace loopreport::rewrite {
namespace {

const Directives UnknownMacro = {
    .HasOthers = true, .SteersOptimizer = true, .Depth = SIZE_MAX};

/// Follows a function's tokens, and knows what would govern a loop at the next.
class DirectiveScanner {
public:
  void passCode(StringRef Word) {
    bool StartsStatement = isOneOf(Word, "; { } : else do");
    if (Word == "(")
      OpensHeader.push_back(isOneOf(Previous, "for if constexpr while switch"));
    else if (Word == ")" && !OpensHeader.empty())
      StartsStatement = OpensHeader.pop_back_val();
    Pending = StartsStatement ? Directives() : UnknownMacro;
    Previous = Word;
  }

  /// \p Words has the tokens after the `#`.
  void passDirective(StringRef Text, ArrayRef<StringRef> Words) {
    if (Words.size() > 1 && Words[0] == "pragma")
      return passPragma(Text, Words.drop_front());
    // A rewrite could not move a pragma across another directive.
    Pending.HasOthers |= !Pending.ParallelFor.empty();
    StringRef Name = Words.empty() ? "" : Words[0];
    if (Name.starts_with("if"))
      EarlierBranches.push_back(Pending);
    else if (Name.starts_with("el") && !EarlierBranches.empty())
      merge(EarlierBranches.back(), Pending);
    else if (Name == "endif" && !EarlierBranches.empty())
      merge(Pending, EarlierBranches.pop_back_val());
  }

  /// The file that includes this one may have a pragma before it.
  Directives Pending = UnknownMacro;

private:
  static void merge(Directives &Into, const Directives &Other) {
    Into.HasOthers |= Other.HasOthers;
    Into.SteersOptimizer |= Other.SteersOptimizer;
    Into.Depth = std::max(Into.Depth, Other.Depth);
  }

  void passPragma(StringRef Text, ArrayRef<StringRef> Words) {
    Pending.HasOthers |= !Pending.ParallelFor.empty();
    if (!startsAsOneOf(Words[0],
                       "omp acc clang GCC unroll nounroll ivdep simd vector"))
      return;
    auto HasClause = [&](StringRef Names) {
      return llvm::any_of(Words,
                          [&](StringRef Word) { return isOneOf(Word, Names); });
    };
    Pending.SteersOptimizer |=
        (Words[0] == "clang" && HasClause("loop")) ||
        HasClause("simd ivdep vector novector collapse tile") ||
        llvm::any_of(Words.take_front(2), [](StringRef Word) {
          return startsAsOneOf(Word, "unroll nounroll");
        });
    if (llvm::join(Words.take_front(3), " ") == "omp parallel for" &&
        !Text.contains('\n') &&
        !HasClause("simd lastprivate ordered linear default"))
      Pending.ParallelFor = Text;
    else
      Pending.HasOthers = true;
    bool InList = false;
    for (StringRef Word : Words) {
      InList = isOneOf(Word, "private firstprivate") || (InList && Word != ")");
      if (InList)
        Pending.Private.insert(Word);
    }
    ArrayRef<StringRef> Collapse =
        Words.drop_until([](StringRef Word) { return Word == "collapse"; });
    size_t Depth = 1;
    if (HasClause("ordered tile") ||
        (!Collapse.empty() && (Collapse.size() < 4 || Collapse[3] != ")" ||
                               Collapse[2].getAsInteger(10, Depth))))
      Depth = SIZE_MAX;
    Pending.Depth = std::max(Pending.Depth, Depth);
  }

  StringRef Previous;
  /// For each open parenthesis, whether it is that of a loop or a test.
  SmallVector<bool> OpensHeader;
  /// For each open `#if`, what its earlier branches ended in.
  SmallVector<Directives> EarlierBranches;
};

} // namespace

Directives directivesBefore(const ASTContext &Ast, SourceLocation Loop,
                            size_t From) {
  const SourceManager &Sources = Ast.getSourceManager();
  auto [File, End] = Sources.getDecomposedExpansionLoc(Loop);
  StringRef Bytes = Sources.getBufferData(File);
  Lexer Tokens(Sources.getLocForStartOfFile(File), Ast.getLangOpts(),
               Bytes.begin(), Bytes.begin() + From, Bytes.end());
  Token Next;
  auto Advance = [&] {
    Tokens.LexFromRawLexer(Next);
    // A token includes an escaped line end that is right before it.
    return Bytes
        .substr(Sources.getFileOffset(Next.getLocation()), Next.getLength())
        .ltrim("\\\r\n");
  };
  DirectiveScanner Scanner;
  size_t EndOfCode = From;
  for (StringRef Word = Advance(); Word.begin() < Bytes.begin() + End;) {
    if (!Next.is(tok::hash)) {
      Scanner.passCode(Word);
      EndOfCode = Word.end() - Bytes.begin();
      Word = Advance();
      continue;
    }
    StringRef Text = Word;
    SmallVector<StringRef> Words;
    while (!(Word = Advance()).empty() && !Next.isAtStartOfLine()) {
      Words.push_back(Word);
      Text = {Text.begin(), static_cast<size_t>(Word.end() - Text.begin())};
    }
    Scanner.passDirective(Text, Words);
  }
  Scanner.Pending.EndOfCode = EndOfCode;
  return Scanner.Pending;
}

Directives directivesBefore(const LoopSite &Site) {
  const ASTContext &Ast = Site.Function->getASTContext();
  const SourceManager &Sources = Ast.getSourceManager();
  SourceLocation Loop = Sources.getExpansionLoc(Site.Loop->getForLoc());
  auto [BodyFile, Begin] = Sources.getDecomposedExpansionLoc(
      Site.Function->getBody()->getBeginLoc());
  return BodyFile == Sources.getFileID(Loop)
             ? directivesBefore(Ast, Loop, Begin)
             : UnknownMacro;
}

} // namespace loopreport::rewrite
