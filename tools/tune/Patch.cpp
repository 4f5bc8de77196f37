//===- Patch.cpp - Pragmas as a diff --------------------------------------===//

#include "tools/tune/Patch.h"

#include "tools/diagnose/Tokens.h"
#include "tools/support/Files.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

#include <map>

using namespace llvm;

namespace loopreport::tune {
namespace {

bool isDirective(StringRef Line) { return Line.ltrim().starts_with("#"); }

bool steersOptimizer(StringRef Line) {
  return Line.contains_insensitive("pragma") &&
         any_of(std::array{"clang loop", "unroll", "simd", "ivdep", "collapse",
                           "tile"},
                [&](StringRef Word) { return Line.contains(Word); });
}

bool startsLoop(StringRef Code) {
  return is_contained<StringRef>({"for", "while", "do"},
                                 Code.take_while(isIdentifierCharacter));
}

/// Whether Code, which precedes a statement, ends in a macro that may expand to
/// a pragma. It does unless it ends as a statement or the head of one does.
bool endsInMacro(diagnose::Span Code) {
  if (Code.empty() || Code.back().isAny({";", "{", "}", ":", "else", "do"}))
    return false;
  size_t Open = Code.back().is(")") ? partner(Code, Code.size() - 1) : 0;
  return Open == 0 || Open == Code.size() ||
         !Code[Open - 1].isAny({"for", "while", "if", "constexpr"});
}

/// A folder that holds the working directory and all of Files.
std::string commonFolder(ArrayRef<StringRef> Files) {
  SmallString<256> Here;
  std::ignore = sys::fs::current_path(Here);
  StringRef Folder = Here;
  for (StringRef File : Files)
    while (Folder.size() > 1 && !File.starts_with((Folder + "/").str()))
      Folder = sys::path::parent_path(Folder);
  return Folder.rtrim('/').str() + "/";
}

Expected<std::string> diff(const std::string &File, StringRef Name,
                           StringRef Changed, const std::string &Folder) {
  std::string New = Folder + "/patched";
  std::string Printed = Folder + "/diff";
  std::ignore = sys::fs::remove(Printed);
  if (Error Failure = writeFile(New, Changed))
    return Failure;
  // A tab ends a name that has spaces.
  std::string Label = Name.str() + (Name.contains(' ') ? "\t" : "");
  std::string Labels[] = {"--label=a/" + Label, "--label=b/" + Label};
  std::optional<StringRef> Streams[] = {std::nullopt, Printed, std::nullopt};
  ErrorOr<std::string> Program = sys::findProgramByName("diff");
  if (!Program ||
      sys::ExecuteAndWait(*Program,
                          {"diff", "-au", Labels[0], Labels[1], File, New},
                          std::nullopt, Streams) != 1)
    return createStringError("cannot run `diff` to make the patch");
  return contentsOf(Printed);
}

std::string preamble(const TuneResult &TuneResult) {
  if (!TuneResult.Best)
    return "";
  const Recommendation &Best = *TuneResult.Best;
  std::string Text =
      formatv("Measured: {0:F2}x ({1:F2}x to {2:F2}x)\n", *Best.Program.Ratio,
              Best.Program.bounds().Low, Best.Program.bounds().High);
  if (!Best.Compiler.empty())
    Text += "Compiler: " + printable(Best.Compiler) + "\n";
  if (!Best.Flags.empty())
    Text += "Flags: " + printable(join(Best.Flags, " ")) + "\n";
  for (const Trial &Trial : TuneResult.Trials)
    if (Trial.Recommended)
      for (const std::string &Claim : Trial.What.Assumes)
        Text +=
            "Assumes: " +
            printable(
                Trial.What.Loop
                    ? "at " + TuneResult.Loops[*Trial.What.Loop].Where.label() +
                          ", "
                    : "") +
            Claim + "\n";
  return Text;
}

} // namespace

std::optional<std::string>
withPragma(StringRef Text, const report::Location &Where, StringRef Pragma) {
  SmallVector<StringRef, 0> Lines;
  Text.split(Lines, '\n');
  if (!Where.Line || !Where.Column || Where.Line > Lines.size())
    return std::nullopt;
  size_t At = Where.Line - 1;
  size_t Column = Where.Column - 1;
  // An OpenMP loop may go by its directive.
  if (isDirective(Lines[At])) {
    while (At + 1 < Lines.size() &&
           (isDirective(Lines[At]) || Lines[At].trim().empty() ||
            Lines[At - 1].rtrim().ends_with("\\")))
      ++At;
    Column = Lines[At].size() - Lines[At].ltrim().size();
  }
  StringRef Line = Lines[At];
  StringRef Before = Line.take_front(Column);
  if (!startsLoop(Line.substr(Column)))
    return std::nullopt;
  std::vector<diagnose::Token> Code =
      diagnose::tokenize(ArrayRef(Lines).take_front(At + 1), 1, false);
  erase_if(Code, [&](const diagnose::Token &Token) {
    return Token.Text.data() >= Line.data() + Column;
  });
  if (endsInMacro(Code))
    return std::nullopt;
  // Only directives, comments and blank lines lie between.
  for (size_t Up = Code.empty() ? 0 : Code.back().Line; Up < At; ++Up)
    if ((isDirective(Lines[Up]) && steersOptimizer(Lines[Up])) ||
        (Up && Lines[Up - 1].rtrim().ends_with("\\") &&
         steersOptimizer(("pragma" + Lines[Up]).str())))
      return std::nullopt;

  StringRef End = Line.ends_with("\r") ? "\r\n" : "\n";
  std::string Indent = Line.take_while(isSpace).str();
  std::string Result = Text.take_front(Line.data() - Text.data()).str();
  if (!Before.trim().empty()) {
    Result += (Before.rtrim() + End).str();
    Indent += "  ";
  }
  return (Result + Indent + Pragma + End + Indent +
          Text.substr(Line.data() + Column - Text.data()))
      .str();
}

Expected<std::string> patchOf(const TuneResult &TuneResult,
                              const std::string &Folder) {
  // From the end of each file, so that the places before stay as they are.
  std::map<StringRef, std::map<std::pair<uint32_t, uint32_t>, const Change *,
                               std::greater<>>>
      ByFile;
  for (const Trial &Trial : TuneResult.Trials)
    if (Trial.Recommended && Trial.What.Loop) {
      const report::Location &Where = TuneResult.Loops[*Trial.What.Loop].Where;
      ByFile[Where.File][{Where.Line, Where.Column}] = &Trial.What;
    }
  std::string Root = commonFolder(to_vector(make_first_range(ByFile)));
  std::string Patch = preamble(TuneResult);
  if (!ByFile.empty())
    Patch += "Apply with `patch -p1" +
             (sys::fs::equivalent(Root, ".")
                  ? ""
                  : " -d " + printable(shellQuote(Root))) +
             "`\n\n";
  for (const auto &[File, Changes] : ByFile) {
    std::optional<std::string> Text = contentsOf(File);
    for (const Change *Change : make_second_range(Changes))
      Text = Text ? withPragma(*Text, TuneResult.Loops[*Change->Loop].Where,
                               Change->pragma())
                  : std::nullopt;
    if (!Text)
      return createStringError("cannot make the patch, as " + File +
                               " has changed since it was built");
    Expected<std::string> Part =
        diff(File.str(), File.drop_front(Root.size()), *Text, Folder);
    if (!Part)
      return Part.takeError();
    Patch += *Part;
  }
  return Patch;
}

} // namespace loopreport::tune
