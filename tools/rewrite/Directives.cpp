//===- Directives.cpp - The pragmas that stand before a loop --------------===//

#include "tools/rewrite/Directives.h"

#include "tools/support/Strings.h"

#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace loopreport::rewrite {
namespace {

constexpr Directives UnknownMacro = {.HasOthers = true, .Depth = SIZE_MAX};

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

  Directives Pending;

private:
  static void merge(Directives &Into, const Directives &Other) {
    Into.HasOthers |= Other.HasOthers;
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
    if (llvm::join(Words.take_front(3), " ") == "omp parallel for" &&
        !Text.contains('\n') &&
        !HasClause("simd private firstprivate lastprivate ordered linear "
                   "default"))
      Pending.ParallelFor = Text;
    else
      Pending.HasOthers = true;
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

Directives directivesBefore(const LoopSite &Site) {
  const ASTContext &Ast = Site.Function->getASTContext();
  const SourceManager &Sources = Ast.getSourceManager();
  auto [File, End] = Sources.getDecomposedExpansionLoc(Site.Loop->getForLoc());
  auto [BodyFile, Begin] = Sources.getDecomposedExpansionLoc(
      Site.Function->getBody()->getBeginLoc());
  if (BodyFile != File)
    return UnknownMacro;
  StringRef Bytes = Sources.getBufferData(File);
  Lexer Tokens(Sources.getLocForStartOfFile(File), Ast.getLangOpts(),
               Bytes.begin(), Bytes.begin() + Begin, Bytes.end());
  Token Next;
  auto Advance = [&] {
    Tokens.LexFromRawLexer(Next);
    return Bytes.substr(Sources.getFileOffset(Next.getLocation()),
                        Next.getLength());
  };
  DirectiveScanner Scanner;
  for (StringRef Word = Advance(); Word.begin() < Bytes.begin() + End;) {
    if (!Next.is(tok::hash)) {
      Scanner.passCode(Word);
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
  return Scanner.Pending;
}

} // namespace loopreport::rewrite
