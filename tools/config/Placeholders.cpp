//===- Placeholders.cpp - Filling <names> into shell text -----------------===//
//
// Follows as much of the shell's grammar as decides how text is quoted.
//
//===----------------------------------------------------------------------===//

#include "tools/config/Placeholders.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::config {
namespace {

constexpr size_t MaxFilledSize = 1 << 20;

enum class Place : uint8_t {
  Bare,
  SingleQuotes,
  DoubleQuotes,
  /// Where no quoting is safe: `...`, $'...', ${...} and $((...)).
  Expression,
  Comment,
  /// Such as #SBATCH, which a batch system splits into words.
  Directive,
  Document,
  QuotedDocument
};

/// Walks through shell text, and knows what kind of place it is at.
class Scanner {
public:
  explicit Scanner(StringRef Text) : Text(Text) {}

  StringRef rest() const { return Text.drop_front(At); }
  Place place() const { return Open.empty() ? Place::Bare : Open.back().Kind; }
  size_t line() const { return Text.take_front(At).count('\n') + 1; }
  /// Whether what a command's output replaces is read again.
  bool inExpression() const {
    return any_of(Open,
                  [](Span Span) { return Span.Kind == Place::Expression; });
  }
  void skip(size_t Size) { At += Size; }

  /// Passes one character or more, and returns them.
  StringRef advance() {
    size_t From = At;
    At += std::min(step(rest()), rest().size());
    return Text.slice(From, At);
  }

  bool NeedsShell = false;
  bool Compound = false;

private:
  struct Span {
    Place Kind;
    StringRef End;
  };

  size_t open(Place Kind, StringRef Start, StringRef End) {
    Open.push_back({Kind, End});
    return Start.size();
  }

  size_t step(StringRef Next) {
    Place Here = place();
    if (Here == Place::Document || Here == Place::QuotedDocument) {
      StringRef Line = Next.take_until([](char C) { return C == '\n'; });
      if (Text[At - 1] == '\n' && Line.ltrim('\t') == Open.back().End) {
        Open.pop_back();
        return Line.size();
      }
    } else if (!Open.empty() && Next.starts_with(Open.back().End)) {
      StringRef End = Open.pop_back_val().End;
      return End == "\n" ? 0 : End.size();
    }
    if (Here == Place::SingleQuotes || Here == Place::Comment ||
        Here == Place::Directive || Here == Place::QuotedDocument)
      return 1;
    if (Next.front() == '\\')
      return 2;
    if (Next.front() == '$' || Next.front() == '`')
      return stepExpansion(Next);
    if (Here == Place::Expression && Next.front() == '(' &&
        Open.back().End.starts_with(")"))
      return open(Place::Expression, "(", ")");
    return Here == Place::Bare ? stepBare(Next) : 1;
  }

  size_t stepExpansion(StringRef Next) {
    NeedsShell = true;
    if (Next.starts_with("$(("))
      return open(Place::Expression, "$((", "))");
    if (Next.starts_with("$("))
      return open(Place::Bare, "$(", ")");
    if (Next.starts_with("${"))
      return open(Place::Expression, "${", "}");
    if (Next.starts_with("$'") && place() == Place::Bare)
      return open(Place::Expression, "$'", "'");
    return Next.front() == '`' ? open(Place::Expression, "`", "`") : 1;
  }

  size_t stepBare(StringRef Next) {
    char Before = At ? Text[At - 1] : '\n';
    char First = Next.front();
    if (First == '\'')
      return open(Place::SingleQuotes, "'", "'");
    if (First == '"')
      return open(Place::DoubleQuotes, "\"", "\"");
    NeedsShell |= StringRef("<>|&;(){}*?[~#\n").contains(First);
    if (First == '#' && isSpace(Before)) {
      bool IsDirective = Before == '\n' && Next.size() > 1 &&
                         (isUpper(Next[1]) || Next[1] == '$');
      return open(IsDirective ? Place::Directive : Place::Comment, "#", "\n");
    }
    Compound |= Open.empty() && (StringRef("|;(\n").contains(First) ||
                                 (First == '&' && Before != '>'));
    if (Next.starts_with("(("))
      return open(Place::Expression, "((", "))");
    if (First == '(')
      return open(Place::Bare, "(", ")");
    if (Next.starts_with("<<<"))
      return 3;
    if (Next.consume_front("<<"))
      awaitDocument(Next);
    if (First == '\n' && Awaited)
      Open.push_back(*std::exchange(Awaited, std::nullopt));
    return 1;
  }

  void awaitDocument(StringRef Next) {
    StringRef Word = Next.ltrim("- ").take_until(
        [](char C) { return isSpace(C) || StringRef("<>|&;)").contains(C); });
    StringRef End = Word.trim("'\"\\");
    Awaited = {End == Word ? Place::Document : Place::QuotedDocument, End};
  }

  StringRef Text;
  size_t At = 0;
  SmallVector<Span> Open;
  /// A here-document that starts on the next line.
  std::optional<Span> Awaited;
};

/// The name of the placeholder that Text starts with; empty if there is none.
StringRef placeholderAt(StringRef Text) {
  if (!Text.consume_front("<"))
    return "";
  StringRef Name = Text.take_while(isIdentifierCharacter);
  return isIdentifier(Name) && Text.drop_front(Name.size()).starts_with(">")
             ? Name
             : "";
}

/// Nothing if there is no safe way to write Text there.
std::optional<std::string> quote(const std::string &Text, const Scanner &At) {
  std::string Word = commandLine({Text});
  if (Word == Text)
    return Text;
  if (At.inExpression())
    return std::nullopt;
  Place Here = At.place();
  if (Here == Place::Bare)
    return Word;
  if (Here == Place::SingleQuotes)
    return join(split(Text, '\''), R"('\'')");
  if (Here == Place::DoubleQuotes)
    return backslashed(Text, "\\$`\"");
  if (StringRef(Text).contains('\n'))
    return std::nullopt;
  if (Here != Place::Directive)
    return Here == Place::Document ? backslashed(Text, "\\$`") : Text;
  if (Text.find_first_of("'\"\\") != std::string::npos)
    return std::nullopt;
  // An odd number of quotes is left on the line if some are open.
  StringRef Line = At.rest().split('\n').first;
  return Line.count('"') % 2 || Line.count('\'') % 2 ? Text : '"' + Text + '"';
}

} // namespace

Expected<Placeholders::Value> Placeholders::use(StringRef Name) {
  if (auto Found = Values.find(Name.str()); Found != Values.end()) {
    Used.insert(Name.str());
    return Found->second;
  }
  if (Name == "executable" || Name == "dataset")
    return createStringError("<" + Name + "> needs the key " +
                             (Name == "dataset" ? Name : "binary"));
  SmallVector<StringRef> Names(make_first_range(Values));
  return createStringError("unknown placeholder <" + Name +
                           ">; the nearest is <" + nearest(Name, Names) + ">");
}

Expected<ShellText> Placeholders::fill(StringRef Text) {
  Scanner Scan(Text);
  auto Fault = [&](const Twine &Message) {
    std::string Line =
        Text.contains('\n') ? "line " + utostr(Scan.line()) + ": " : "";
    return createStringError(Line + Message);
  };
  std::string Filled;
  while (!Scan.rest().empty()) {
    StringRef Name = placeholderAt(Scan.rest());
    Place Here = Scan.place();
    // Text that only looks like a placeholder, such as XML, is quoted.
    bool MayBeText = Here != Place::Bare && Here != Place::Directive;
    if (Name.empty() || Here == Place::Comment ||
        (MayBeText && !has(Name.str()))) {
      Filled += Scan.advance();
      continue;
    }
    Expected<Value> Found = use(Name);
    if (!Found)
      return Fault(toString(Found.takeError()));
    std::optional<std::string> Quoted = Found->IsCommand && Here == Place::Bare
                                            ? Found->Text
                                            : quote(Found->Text, Scan);
    if (!Quoted)
      return Fault("the value of <" + Name + ">, '" + Found->Text +
                   "', cannot be quoted in this place");
    Filled += *Quoted;
    if (Filled.size() > MaxFilledSize)
      return Fault("with its placeholders filled, it is over 1 MiB");
    Scan.skip(Name.size() + 2);
  }
  if (!Text.contains('\n') &&
      is_contained({Place::SingleQuotes, Place::DoubleQuotes}, Scan.place()))
    return Fault("a quote is not closed");
  return ShellText{Filled, Scan.NeedsShell, Scan.Compound};
}

Expected<std::string> Placeholders::fillPath(StringRef Text) {
  std::string Filled;
  while (!Text.empty() && Filled.size() <= MaxFilledSize) {
    StringRef Name = placeholderAt(Text);
    if (Name.empty()) {
      Filled += Text.front();
      Text = Text.drop_front();
      continue;
    }
    Expected<Value> Found = use(Name);
    if (!Found)
      return Found.takeError();
    Filled += Found->Text;
    Text = Text.drop_front(Name.size() + 2);
  }
  return Filled;
}

} // namespace loopreport::config
