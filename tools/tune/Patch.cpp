//===- Patch.cpp - Pragmas and edits as a diff ----------------------------===//

#include "tools/tune/Patch.h"

#include "tools/diagnose/Tokens.h"
#include "tools/support/Errors.h"
#include "tools/support/Files.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"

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

/// A folder that holds the working directory and all the edited files.
std::string commonFolder(ArrayRef<Replacement> Edits) {
  std::string Here = realPath(".");
  StringRef Folder = Here;
  for (const Replacement &Edit : Edits)
    while (Folder.size() > 1 && !Edit.File.starts_with((Folder + "/").str()))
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
      !is_contained({0, 1}, sys::ExecuteAndWait(*Program,
                                                {"diff", "-au", Labels[0],
                                                 Labels[1], File, New},
                                                std::nullopt, Streams)))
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
  for (const Trial &Trial : TuneResult.Trials) {
    if (!Trial.Recommended)
      continue;
    const Change &Change = Trial.What;
    std::string Place =
        Change.Loop
            ? "at " + TuneResult.Loops[*Change.Loop].Where.label() + ", "
            : "";
    if (Change.isEdit())
      Text += "Edit: " + printable(Place + Change.Description) +
              (Change.Safety ? " (" + name(*Change.Safety).str() + ")" : "") +
              "\n";
    for (const std::string &Claim : Change.Assumes)
      Text += "Assumes: " + printable(Place) + Claim + "\n";
  }
  return Text;
}

} // namespace

std::optional<Replacement>
insertPragma(StringRef Text, const report::Location &Where, StringRef Pragma) {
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
  // The white space before the loop is replaced.
  StringRef Kept = Before.rtrim();
  if (!Kept.empty())
    Indent += "  ";
  return replacing(
      Where.File, Text, Kept.end() - Text.begin(), Before.size() - Kept.size(),
      ((Kept.empty() ? "" : End) + Indent + Pragma + End + Indent).str());
}

Expected<std::string> diffOf(ArrayRef<Replacement> Edits,
                             const std::string &Folder) {
  Expected<EditedFiles> Files = applyEdits(Edits);
  if (!Files)
    return withContext("cannot make the patch, as ", Files.takeError());
  std::string Root = commonFolder(Edits);
  std::string Diff;
  for (const auto &[File, Text] : *Files) {
    Expected<std::string> Part =
        diff(File, StringRef(File).drop_front(Root.size()), Text, Folder);
    if (!Part)
      return Part.takeError();
    Diff += *Part;
  }
  return Diff;
}

Expected<std::string> patchOf(const TuneResult &TuneResult,
                              const std::string &Folder) {
  std::vector<Replacement> Edits;
  for (const Trial &Trial : TuneResult.Trials)
    if (Trial.Recommended)
      append_range(Edits, Trial.What.Edits);
  if (Edits.empty())
    return preamble(TuneResult);
  Expected<std::string> Diff = diffOf(Edits, Folder);
  if (!Diff)
    return Diff.takeError();
  std::string Root = commonFolder(Edits);
  return preamble(TuneResult) + "Apply with `patch -p1" +
         (sys::fs::equivalent(Root, ".")
              ? ""
              : " -d " + printable(shellQuote(Root))) +
         "`\n\n" + *Diff;
}

} // namespace loopreport::tune
