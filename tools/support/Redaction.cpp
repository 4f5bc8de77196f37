//===- Redaction.cpp - Keeping values out of what is passed on ------------===//
//
// Text is split into words as a shell would split it, and each word is searched
// again without its quotes, since it may be a command or a list of flags. Every
// byte remembers its place in the first text, so all but the values stays as it
// was typed. Where the end of a value is unsure, the rest of its word is
// hidden.
//
//===----------------------------------------------------------------------===//

#include "tools/support/Redaction.h"

#include "tools/support/Strings.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"

#include <numeric>
#include <optional>

using namespace llvm;

namespace loopreport {
namespace {

constexpr StringLiteral PerformancePrefixes =
    "OMP_ KMP_ GOMP_ LIBOMP_ MKL_ OPENBLAS_ GOTO_ BLIS_ TBB_ I_MPI_PIN MALLOC_ "
    "GLIBC_TUNABLES LOOPREPORT_FREQUENCY LOOPREPORT_COUNTERS LOOPREPORT_START";
/// A name that holds one of these is no performance variable's.
constexpr StringLiteral SecretWords = "KEY TOKEN SECRET PASS CREDENTIAL AUTH";
/// The macros and build variables that choose a compiler or its optimizations.
constexpr StringLiteral BuildSettings =
    "NDEBUG _FORTIFY_SOURCE _GLIBCXX_ASSERTIONS _LIBCPP_HARDENING_MODE "
    "CC CXX FC CFLAGS CXXFLAGS CPPFLAGS FFLAGS FCFLAGS LDFLAGS "
    "CMAKE_BUILD_TYPE CMAKE_C_COMPILER CMAKE_CXX_COMPILER "
    "CMAKE_Fortran_COMPILER";
constexpr StringLiteral BuildSettingPrefixes =
    "CMAKE_C_FLAGS CMAKE_CXX_FLAGS CMAKE_Fortran_FLAGS";

/// A shorter value, such as `1` or `on`, is in most texts by chance.
constexpr size_t ShortestValue = 4;
/// A value of this length is hidden even within a longer word.
constexpr size_t DistinctiveValue = 8;

bool isKnownSetting(StringRef Name) {
  return isPerformanceVariable(Name) || isOneOf(Name, BuildSettings) ||
         startsAsOneOf(Name, BuildSettingPrefixes);
}

/// Some bytes of the text that is being redacted, and the offset of each.
struct Fragment {
  std::string Text;
  std::vector<size_t> Offsets;

  static Fragment at(StringRef Text, size_t Offset) {
    Fragment Whole = {Text.str(), std::vector<size_t>(Text.size())};
    std::iota(Whole.Offsets.begin(), Whole.Offsets.end(), Offset);
    return Whole;
  }

  Fragment from(size_t Start) const {
    return {Text.substr(Start), {Offsets.begin() + Start, Offsets.end()}};
  }
};

/// The index of what closes the quote or `$(` at Start; npos if nothing does.
size_t closingOf(StringRef Text, size_t Start) {
  char Opening = Text[Start];
  unsigned Depth = 0;
  for (size_t Index = Start + 1; Index < Text.size(); ++Index) {
    if (Text[Index] == '\\' && Opening != '\'')
      ++Index;
    else if (Opening == '(' && Text[Index] == '(')
      ++Depth;
    else if (Text[Index] == (Opening == '(' ? ')' : Opening) && Depth-- == 0)
      return Index;
  }
  return StringRef::npos;
}

/// Takes off one level of quotes and backslashes.
std::vector<Fragment> shellWordsOf(const Fragment &Command) {
  StringRef Text = Command.Text;
  std::vector<Fragment> Words(1);
  size_t Closing = StringRef::npos;
  for (size_t Index = 0; Index < Text.size(); ++Index) {
    bool IsQuoted = Closing != StringRef::npos;
    if (Index == Closing) {
      Closing = StringRef::npos;
      continue;
    }
    if (!IsQuoted && isSpace(Text[Index])) {
      if (!Words.back().Text.empty())
        Words.emplace_back();
      continue;
    }
    if (!IsQuoted && (StringRef("'\"`").contains(Text[Index]) ||
                      Text.take_front(Index + 1).ends_with("$("))) {
      Closing = closingOf(Text, Index);
      if (Closing != StringRef::npos && Text[Index] != '(')
        continue;
    }
    if (Text[Index] == '\\' && Index + 1 < Text.size() &&
        !(IsQuoted && Text[Closing] == '\''))
      ++Index;
    Words.back().Text += Text[Index];
    Words.back().Offsets.push_back(Command.Offsets[Index]);
  }
  return Words;
}

/// Marks the bytes of a text that are to be hidden.
class ValueFinder {
public:
  ValueFinder(StringRef Text, const std::set<std::string> &Values,
              const std::set<std::string> &AllowedNames)
      : Whole(Text), Values(Values), AllowedNames(AllowedNames),
        Hidden(Text.size()) {}

  void searchText(const Fragment &Command, bool IsCommand = true) {
    searchForValues(Command);
    searchWords(shellWordsOf(Command), Command.Text.size(), IsCommand);
  }

  /// A word is searched again as a text if it is shorter than OuterSize.
  void searchWords(ArrayRef<Fragment> Words, size_t OuterSize,
                   bool IsCommand = true) {
    Expecting Next = IsCommand ? Expecting::Variable : Expecting::Argument;
    for (auto [Index, Word] : enumerate(Words)) {
      StringRef Text = Word.Text;
      StringRef Previous = Index ? StringRef(Words[Index - 1].Text) : "";
      bool IsScript = isOneOf(Previous, "-c -ec -lc") && !Text.starts_with("-");
      // MPICH's launcher takes the name and the value as two words.
      if (Index > 1 && isOneOf(Words[Index - 2].Text, "-env -genv") &&
          all_of(Previous, isIdentifierCharacter))
        hideDefinition(Previous, Word);
      else if (!IsScript)
        searchWord(Word, Next);
      if (Text.size() < OuterSize && Depth < DeepestQuoting) {
        ++Depth;
        searchText(Word, IsScript);
        --Depth;
      }
      Next = expectedAfter(Text, Next);
    }
  }

  std::string redacted() const {
    std::string Text;
    for (size_t Index = 0; Index < Whole.size(); ++Index)
      if (!Hidden[Index])
        Text += Whole[Index];
      else if (Index == 0 || !Hidden[Index - 1])
        Text += HiddenValue;
    return Text;
  }

  std::vector<std::pair<std::string, std::string>> Definitions;

private:
  /// What `name=value` would be in some place. As an argument it is a
  /// definition only if the name has no lower-case letter.
  enum class Expecting : uint8_t { Argument, Variable, Macro };
  static constexpr unsigned DeepestQuoting = 8;

  static Expecting expectedAfter(StringRef Word, Expecting Before) {
    if (isOneOf(Word, "-D --define-macro") || Word.ends_with(",-D") ||
        (Before == Expecting::Macro && Word.starts_with("-X")))
      return Expecting::Macro;
    if (isOneOf(pathEnd(Word, 1),
                "env export make sudo -x -e --env --export") ||
        isOneOf(Word, "&& || | & ( { then do else") || Word.ends_with(";") ||
        (Before == Expecting::Variable &&
         (Word.contains('=') || Word.starts_with("-"))))
      return Expecting::Variable;
    return Expecting::Argument;
  }

  /// A definition can start a word, or follow `-Wp,`, `--export=` or `cd x;`.
  void searchWord(const Fragment &Word, Expecting First) {
    StringRef Text = Word.Text;
    if (startsAsOneOf(Text, "--export= --env="))
      First = Expecting::Variable;
    for (size_t Start = 0; Start < Text.size(); ++Start) {
      if (Start && !StringRef(",=;&|(").contains(Text[Start - 1]))
        continue;
      StringRef Before = Text.take_front(Start);
      StringRef Rest = Text.drop_front(Start);
      bool IsMacro = Rest.consume_front("-D") || Before.ends_with("-D,") ||
                     Before.ends_with("--define-macro=") ||
                     (!Start && First == Expecting::Macro);
      bool IsVariable = Start && StringRef(";&|").contains(Before.back());
      IsVariable |=
          First == Expecting::Variable && (!Start || Text.starts_with("--e"));
      // A macro may have parameters, and CMake's variable a type.
      StringRef Name = Rest.take_while(isIdentifierCharacter);
      size_t Equals = IsMacro ? Rest.find('=') : Name.size();
      if (Name.empty() || !Rest.substr(Equals).starts_with("=") ||
          !(IsMacro || IsVariable ||
            (!isDigit(Name.front()) && none_of(Name, isLower))))
        continue;
      Fragment Value = Word.from(Text.size() - Rest.size() + Equals + 1);
      if (hideDefinition(Name, Value))
        return;
    }
  }

  /// False if the value may be shown.
  bool hideDefinition(StringRef Name, const Fragment &Value) {
    if (isKnownSetting(Name) || AllowedNames.contains(Name.str()))
      return false;
    // The `;` ends a command, and tune fills in its own placeholders.
    StringRef Text = StringRef(Value.Text).rtrim(';');
    if (Text.empty() || Text == HiddenValue || isOneOf(Text, "{flags} {cc}"))
      return true;
    hide(Value, 0, Text.size());
    Definitions.emplace_back(Name, Text);
    return true;
  }

  void searchForValues(const Fragment &Searched) {
    StringRef Text = Searched.Text;
    for (StringRef Value : Values)
      for (size_t Start = 0; (Start = Text.find(Value.take_front(ShortestValue),
                                                Start)) != StringRef::npos;
           ++Start) {
        StringRef Rest = Text.drop_front(Start);
        size_t Length = std::ranges::mismatch(Value, Rest).in1 - Value.begin();
        StringRef After = Rest.drop_front(Length);
        bool StandsAlone = (!Start || !isAlnum(Text[Start - 1])) &&
                           (After.empty() || !isAlnum(After.front()));
        // A message may quote only the start of a long line.
        bool IsWhole = Length == Value.size() || After.starts_with("...");
        if (IsWhole && (StandsAlone || Length >= DistinctiveValue))
          hide(Searched, Start, Length);
      }
  }

  void hide(const Fragment &Holder, size_t Start, size_t Length) {
    Hidden.set(Holder.Offsets[Start], Holder.Offsets[Start + Length - 1] + 1);
  }

  StringRef Whole;
  const std::set<std::string> &Values;
  const std::set<std::string> &AllowedNames;
  BitVector Hidden;
  unsigned Depth = 0;
};

} // namespace

bool isPerformanceVariable(StringRef Name) {
  return startsAsOneOf(Name, PerformancePrefixes) &&
         none_of(split(SecretWords, ' '), [&](StringRef Word) {
           return Name.contains_insensitive(Word);
         });
}

std::vector<std::pair<std::string, std::string>> definitionsIn(StringRef Text) {
  const std::set<std::string> None;
  ValueFinder Finder(Text, None, None);
  Finder.searchText(Fragment::at(Text, 0));
  return std::move(Finder.Definitions);
}

void Redactor::addValue(StringRef Value) {
  // A message quotes one line, and a program prints a string without quotes.
  for (StringRef Line : split(Value, '\n'))
    if (Line = Line.trim(" \t\r\"'"); Line.size() >= ShortestValue)
      Values.insert({Line.str(), printable(Line)});
}

void Redactor::addVariables(
    const std::map<std::string, std::string> &Variables) {
  for (const auto &[Name, Value] : Variables)
    if (!isPerformanceVariable(Name))
      addValue(Value);
}

void Redactor::addDefinitions(StringRef Text) {
  for (const auto &[Name, Value] : definitionsIn(Text)) {
    if (AllowedNames.contains(Name))
      continue;
    addValue(Value);
    // A compiler's error quotes one token of a macro, after the shell has put
    // in the variables that the macro names.
    for (StringRef Rest = Value; !Rest.empty();) {
      bool IsVariable = Rest.consume_front("${") || Rest.consume_front("$");
      StringRef Token = Rest.take_while(isIdentifierCharacter);
      if (IsVariable)
        addValue(sys::Process::GetEnv(Token).value_or(""));
      else if (Token.size() >= DistinctiveValue)
        addValue(Token);
      Rest = Rest.substr(std::max<size_t>(Token.size(), 1));
    }
  }
}

std::string Redactor::redact(StringRef Text) const {
  ValueFinder Finder(Text, Values, AllowedNames);
  Finder.searchText(Fragment::at(Text, 0));
  return Finder.redacted();
}

std::vector<std::string>
Redactor::redactWords(ArrayRef<std::string> Words) const {
  std::string Joined;
  std::vector<Fragment> Fragments;
  for (const std::string &Word : Words) {
    Fragments.push_back(Fragment::at(Word, Joined.size()));
    Joined += Word + '\0';
  }
  ValueFinder Finder(Joined, Values, AllowedNames);
  Finder.searchWords(Fragments, Joined.size());
  std::string Redacted = Finder.redacted();
  std::vector<std::string> Result;
  for (StringRef Word : split(Redacted, '\0'))
    Result.emplace_back(Word);
  Result.resize(Words.size());
  return Result;
}

std::map<std::string, std::string>
Redactor::redactVariables(std::map<std::string, std::string> Variables) const {
  for (auto &[Name, Value] : Variables)
    if (!isPerformanceVariable(Name) && !AllowedNames.contains(Name))
      Value = HiddenValue;
  return Variables;
}

} // namespace loopreport
