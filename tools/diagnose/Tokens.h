//===- Tokens.h - The words and signs of source lines -----------*- C++ -*-===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_TOKENS_H
#define LOOPREPORT_TOOLS_DIAGNOSE_TOKENS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringExtras.h"

#include <vector>

namespace loopreport::diagnose {

struct Token {
  llvm::StringRef Text;
  uint32_t Line = 0;
  uint32_t Column = 0;

  /// \p Word is in lower case; Fortran's may be in either.
  bool is(llvm::StringRef Word) const {
    return Text.size() == Word.size() && (Text[0] | ' ') == (Word[0] | ' ') &&
           Text.equals_insensitive(Word);
  }
  bool isAny(std::initializer_list<llvm::StringRef> Words) const {
    return llvm::any_of(Words, [&](llvm::StringRef Word) { return is(Word); });
  }
  bool isName() const { return llvm::isAlpha(Text[0]) || Text[0] == '_'; }
  bool isNumber() const {
    return llvm::isDigit(Text[Text.size() > 1 && Text[0] == '.']);
  }
  bool opens() const { return Text == "(" || Text == "["; }
  bool closes() const { return Text == ")" || Text == "]"; }
};

using Span = llvm::ArrayRef<Token>;

/// Leaves out comments and directives. The end of a Fortran statement is a `;`.
std::vector<Token> tokenize(llvm::ArrayRef<llvm::StringRef> Lines,
                            uint32_t FirstLine, bool Fortran);

/// The index of the bracket or `}` that pairs with the token at \p Index, or
/// the size of \p Span.
size_t partner(Span Span, size_t Index);
/// What the bracket or brace at \p Open encloses, up to the end if it is not
/// closed.
Span enclosed(Span Span, size_t Open);

/// The index of the first of \p Words outside brackets and braces, or the size
/// of \p Span.
size_t findOutside(Span Span, std::initializer_list<llvm::StringRef> Words);
/// Removes and returns the tokens before findOutside(), and drops the
/// separator.
Span takeUntil(Span &Rest, std::initializer_list<llvm::StringRef> Separators);

bool containsAny(Span Span, std::initializer_list<llvm::StringRef> Words);
bool spelledAlike(Span Left, Span Right);

/// The line on which the loop that \p In starts with ends; 0 if it is no loop,
/// or does not end there.
uint32_t lastLineOfLoop(Span In, bool Fortran);

/// The text on one line, with single spaces where it had any.
std::string spell(Span Span);

} // namespace loopreport::diagnose

#endif // LOOPREPORT_TOOLS_DIAGNOSE_TOKENS_H
