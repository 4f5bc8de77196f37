//===- Patch.cpp - Pragmas and edits as a diff ----------------------------===//

#include "tools/tune/Patch.h"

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
