//===- Strings.cpp - Showing names that may hold anything -----------------===//
//
// Widths are a terminal's columns, so a CJK character counts as two.
//
//===----------------------------------------------------------------------===//

#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/Unicode.h"

#include <charconv>
#include <ctime>

using namespace llvm;

namespace loopreport {
namespace {

constexpr StringLiteral Ellipsis = "...";

StringRef firstCharacter(StringRef Text) {
  return Text.take_front(getNumBytesForUTF8(Text.front()));
}

/// Formatting characters are not: some reverse the text that follows them.
bool isShown(StringRef Character) {
  const UTF8 *Next = Character.bytes_begin();
  UTF32 Code = 0;
  return convertUTF8Sequence(&Next, Character.bytes_end(), &Code,
                             strictConversion) == conversionOK &&
         sys::unicode::isPrintable(Code) && !sys::unicode::isFormatting(Code);
}

/// The longest start of Text that fits Width.
StringRef takeColumns(StringRef Text, size_t Width) {
  size_t Bytes = 0;
  for (size_t Used = 0; Bytes < Text.size();) {
    StringRef Character = firstCharacter(Text.drop_front(Bytes));
    if ((Used += columns(Character)) > Width)
      break;
    Bytes += Character.size();
  }
  return Text.take_front(Bytes);
}

} // namespace

std::string printable(StringRef Bytes) {
  std::string Text;
  while (!Bytes.empty()) {
    StringRef Character = firstCharacter(Bytes);
    if (isPrint(Bytes.front()) || isShown(Character)) {
      Text += Character;
    } else {
      Character = Bytes.take_front();
      Text += "\\x" + toHex(Character, /*LowerCase=*/true);
    }
    Bytes = Bytes.drop_front(Character.size());
  }
  return Text;
}

size_t columns(StringRef Text) {
  int Width = sys::unicode::columnWidthUTF8(Text);
  return Width < 0 ? Text.size() : Width;
}

std::string elideEnd(StringRef Text, size_t Width) {
  if (columns(Text) <= Width)
    return Text.str();
  return (takeColumns(Text, Width - std::min(Width, Ellipsis.size())) +
          Ellipsis.take_front(Width))
      .str();
}

std::string elideStart(StringRef Text, size_t Width) {
  size_t Used = columns(Text);
  if (Used <= Width)
    return Text.str();
  while (!Text.empty() && Used + Ellipsis.size() > Width) {
    StringRef Character = firstCharacter(Text);
    Used -= columns(Character);
    Text = Text.drop_front(Character.size());
  }
  return (Ellipsis.take_front(Width) + Text).str();
}

std::vector<std::string> wrap(StringRef Text, size_t Width) {
  assert(Width >= 2 && "a line must hold any one character");
  std::vector<std::string> Lines;
  while (!(Text = Text.ltrim(' ')).empty()) {
    StringRef Line = takeColumns(Text, Width);
    if (Line.size() < Text.size() && Text[Line.size()] != ' ')
      Line = Line.take_front(Line.rfind(' '));
    Lines.push_back(Line.rtrim(' ').str());
    Text = Text.drop_front(Line.size());
  }
  return Lines;
}

void complain(StringRef Message) {
  errs() << "loopreport: " << printable(Message) << '\n';
}

// LLVM's ItaniumPartialDemangler needs a mangled name. Facts and reports hold
// only demangled ones, and some are from Fortran or DWARF, so this reads text.
std::string shortFunctionName(StringRef Name) {
  constexpr StringLiteral Operator = "operator";
  std::string Short;
  unsigned Depth = 0;
  for (StringRef Rest = Name; !Rest.empty();) {
    if (Rest.consume_front("(anonymous namespace)::"))
      continue;
    if (Depth == 0 && Rest.consume_front(" (."))
      return Short + "." + Rest.rtrim(')').str();
    size_t Length = 1;
    char Next = Rest.front();
    if (Rest.starts_with("operator()") || Rest.starts_with("operator[]") ||
        Rest.starts_with("operator ")) {
      Length = Operator.size() + 2;
    } else if (Rest.starts_with(Operator)) {
      Length = std::min(Rest.size(),
                        Rest.find_first_not_of("<>=-", Operator.size()));
      // In `operator=<T>`, the last sign opens the template's arguments.
      if (Rest[Length - 1] == '<' && Length > Operator.size() + 1 &&
          Length < Rest.size() && !StringRef("( ").contains(Rest[Length]))
        --Length;
    } else if (Next == '<' || Next == '(') {
      ++Depth;
    } else if ((Next == '>' || Next == ')') && Depth > 0) {
      --Depth;
      Length = 0;
    } else if (Next == ' ' && Depth == 0) {
      // What follows is a qualifier, or else the name itself.
      StringRef Word = Rest.drop_front().take_while(isAlpha);
      if (!Word.empty() && Word != "const" && Word != "volatile")
        Short.clear();
      else
        Rest = Rest.drop_front(Word.size());
      Length = 0;
    }
    if (Depth == 0)
      Short += Rest.take_front(Length);
    Rest = Rest.drop_front(std::max<size_t>(Length, 1));
  }
  return Short.empty() || Name.starts_with("[") ? Name.str() : Short;
}

std::string bareFunctionName(StringRef Name) {
  std::string Short = shortFunctionName(Name);
  // A clone or an OpenMP region has its function's name, a dot and more.
  Short.resize(std::min(Short.size(), Short.find('.', 1)));
  size_t Scope = Short.rfind("::");
  return Scope == std::string::npos ? Short : Short.substr(Scope + 2);
}

bool isOneOf(StringRef Text, StringRef Words) {
  return is_contained(split(Words, ' '), Text);
}

bool startsAsOneOf(StringRef Text, StringRef Words) {
  return any_of(split(Words, ' '),
                [&](StringRef Word) { return Text.starts_with(Word); });
}

bool isIdentifierCharacter(char Character) {
  return isAlnum(Character) || Character == '_';
}

bool isIdentifier(StringRef Text) {
  return !Text.empty() && !isDigit(Text.front()) &&
         all_of(Text, isIdentifierCharacter);
}

StringRef nearest(StringRef Typed, ArrayRef<StringRef> Names) {
  constexpr size_t LongestCompared = 64;
  Typed = Typed.take_front(LongestCompared);
  return *std::ranges::min_element(Names, {}, [&](StringRef Name) {
    return Typed.edit_distance_insensitive(Name);
  });
}

StringRef pathEnd(StringRef Path, size_t Components) {
  if (!Components)
    return {};
  size_t Slash = Path.size();
  while (Components-- > 0)
    if ((Slash = Path.rfind('/', Slash)) == StringRef::npos)
      return Path;
  return Path.substr(Slash + 1);
}

size_t sharedEnd(StringRef A, StringRef B) {
  auto First = sys::path::rbegin(A);
  auto Second = sys::path::rbegin(B);
  size_t Components = 0;
  for (; First != sys::path::rend(A) && Second != sys::path::rend(B) &&
         *First == *Second;
       ++First, ++Second)
    ++Components;
  return Components;
}

std::string counted(uint64_t Number, StringRef One, StringRef Many) {
  return formatv("{0:N} {1}", Number, Number == 1 ? One : Many);
}

std::string exactDigits(double Number) {
  std::array<char, 32> Digits;
  return {
      Digits.data(),
      std::to_chars(Digits.data(), Digits.data() + Digits.size(), Number).ptr};
}

std::string currentDate(const char *Format) {
  std::time_t Now = std::time(nullptr);
  std::array<char, 32> Date = {};
  std::strftime(Date.data(), Date.size(), Format, std::gmtime(&Now));
  return Date.data();
}

std::string backslashed(StringRef Text, StringRef Special) {
  std::string Escaped;
  for (char Char : Text) {
    if (Special.contains(Char))
      Escaped += '\\';
    Escaped += Char;
  }
  return Escaped;
}

std::string shellQuote(StringRef Word) {
  return "'" + join(split(Word, '\''), R"('\'')") + "'";
}

std::string commandLine(ArrayRef<std::string> Words) {
  auto IsPlain = [](char Char) {
    return isAlnum(Char) || StringRef("%+,-./:=@_").contains(Char);
  };
  std::vector<std::string> Typed;
  for (const std::string &Word : Words)
    Typed.push_back(!Word.empty() && all_of(Word, IsPlain) ? Word
                                                           : shellQuote(Word));
  return join(Typed, " ");
}

std::vector<std::string> splitWords(StringRef Line) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  cl::TokenizeGNUCommandLine(Line, Saver, Words);
  return {Words.begin(), Words.end()};
}

} // namespace loopreport
