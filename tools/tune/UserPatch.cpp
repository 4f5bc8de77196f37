//===- UserPatch.cpp - A diff from --try-patch as a change ----------------===//

#include "tools/tune/UserPatch.h"

#include "tools/support/Errors.h"
#include "tools/support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace loopreport::tune {
namespace {

/// The name on a `---` or `+++` line. Git quotes an unusual one as C does.
std::string nameOn(StringRef Line) {
  StringRef Rest = Line.drop_front(strlen("--- ")).split('\t').first.trim();
  if (!Rest.consume_front("\""))
    return Rest.str();
  Rest.consume_back("\"");
  std::string Name;
  while (!Rest.empty()) {
    unsigned Byte = 0;
    bool IsOctal =
        Rest.consume_front("\\") && !Rest.take_front(3).getAsInteger(8, Byte);
    Name += IsOctal ? std::string(1, static_cast<char>(Byte))
                    : Rest.take_front().str();
    Rest = Rest.substr(IsOctal ? 3 : 1);
  }
  return Name;
}

/// The file that the diff means: with -p0 or -p1, from the working directory
/// or, as for `git diff` in a subfolder, from one above it.
Expected<std::string> findSource(const FileDiff &Diff,
                                 const CompilationLog &Log) {
  std::string Here = realPath(".");
  std::string Uncompiled;
  for (StringRef Folder = Here; !Folder.empty();
       Folder = sys::path::parent_path(Folder)) {
    for (StringRef Name : {StringRef(Diff.OldName), StringRef(Diff.NewName)})
      for (StringRef Stripped : {Name, Name.split('/').second}) {
        std::string Path = Stripped.starts_with("/")
                               ? Stripped.str()
                               : (Folder + "/" + Stripped).str();
        if (!sys::fs::is_regular_file(Path))
          continue;
        if (!Log.readersOf(Path).empty())
          return realPath(Path);
        if (Uncompiled.empty())
          Uncompiled = Stripped;
      }
    if (!Uncompiled.empty())
      return createStringError("the build does not compile " + Uncompiled);
  }
  return createStringError("there is no file " + Diff.OldName);
}

std::string withLineEnds(StringRef Hunks, StringRef End) {
  std::string Result;
  while (!Hunks.empty()) {
    auto [Line, Rest] = Hunks.split('\n');
    Line.consume_back("\r");
    // `\ No newline at end of file` takes away only the line feed.
    Result += (Line + (Rest.starts_with("\\") ? "\n" : End)).str();
    Hunks = Rest;
  }
  return Result;
}

Expected<std::string> runPatch(StringRef Source, StringRef Hunks,
                               Context &Ctx) {
  constexpr double MostSeconds = 60;
  std::string Copy = Ctx.Folder + "/to-patch";
  std::string Input = Ctx.Folder + "/hunks";
  std::string Log = Ctx.Folder + "/patch.log";
  if (Error Failure =
          joinErrors(writeFile(Copy, Source),
                     writeFile(Input, ("--- old\n+++ new\n" + Hunks).str())))
    return Failure;
  Error Failure =
      Ctx.Jobs
          .run({.Command = {"patch", "--unified", "--force", "--binary",
                            "--no-backup-if-mismatch", "--reject-file=-",
                            "--input=" + Input, Copy},
                .Set = {{"LC_ALL", "C"}},
                .Log = Log,
                .MostSeconds = MostSeconds})
          .takeError();
  if (!Failure)
    return contentsOf(Copy);
  std::string Cause = "`patch` " + toString(std::move(Failure));
  std::string Said = contentsOf(Log);
  for (StringRef Line : split(Said, '\n'))
    if (Line.consume_front("patch: **** ") || Line.contains("FAILED at"))
      return createStringError(Line.trim());
  return createStringError(Cause);
}

Expected<std::string> patched(StringRef Source, StringRef Hunks, Context &Ctx) {
  // Mail and editors change a diff's line ends. Only for a source with both
  // kinds do the diff's own matter.
  size_t NumCrLf = Source.count("\r\n");
  if (NumCrLf && NumCrLf < Source.count('\n'))
    return runPatch(Source, Hunks, Ctx);
  return runPatch(Source, withLineEnds(Hunks, NumCrLf ? "\r\n" : "\n"), Ctx);
}

/// Replaces the whole lines from the first that differs to the last.
Replacement spanOfChanges(StringRef File, StringRef Old, StringRef New) {
  size_t Same = std::ranges::mismatch(Old, New).in1 - Old.begin();
  size_t Start = Old.take_front(Same).rfind('\n') + 1;
  StringRef OldRest = Old.drop_front(Start);
  StringRef NewRest = New.drop_front(Start);
  size_t Tail = 0;
  while (Tail < std::min(OldRest.size(), NewRest.size()) &&
         OldRest.drop_back(Tail).back() == NewRest.drop_back(Tail).back())
    ++Tail;
  auto StartsLine = [&](StringRef Rest) {
    return Tail == Rest.size() || Rest.drop_back(Tail).ends_with("\n");
  };
  while (Tail && !(StartsLine(OldRest) && StartsLine(NewRest)))
    --Tail;
  return replacing(File, Old, Start, OldRest.size() - Tail,
                   NewRest.drop_back(Tail).str());
}

} // namespace

Expected<std::vector<FileDiff>> splitDiff(StringRef Text) {
  SmallVector<StringRef, 0> Lines;
  Text.consume_back("\n");
  Text.split(Lines, '\n');
  std::vector<FileDiff> Diffs;
  bool InHunks = false;
  for (size_t At = 0; At < Lines.size(); ++At) {
    StringRef Line = Lines[At];
    if (At + 2 < Lines.size() && Line.starts_with("--- ") &&
        Lines[At + 1].starts_with("+++ ") && Lines[At + 2].starts_with("@@")) {
      Diffs.push_back({nameOn(Line), nameOn(Lines[++At]), ""});
      if (is_contained({Diffs.back().OldName, Diffs.back().NewName},
                       "/dev/null"))
        return createStringError("it adds or deletes a file, and only edits "
                                 "of existing files can be tried");
      InHunks = true;
    } else if (Line.starts_with("rename from ")) {
      return createStringError("it renames a file, and only edits of existing "
                               "files can be tried");
    } else if (Line.starts_with("diff ")) {
      InHunks = false;
    } else if (InHunks) {
      Diffs.back().Hunks += (Line + "\n").str();
    }
  }
  if (Diffs.empty())
    return createStringError(
        "it is not a unified diff, as from `git diff` or `diff -u`");
  return Diffs;
}

Expected<Change> changeFrom(const UserPatch &Patch, const CompilationLog &Log,
                            Context &Ctx) {
  Expected<std::vector<FileDiff>> Diffs = splitDiff(Patch.Text);
  if (!Diffs)
    return Diffs.takeError();
  EditedFiles Files;
  for (const FileDiff &Diff : *Diffs) {
    Expected<std::string> File = findSource(Diff, Log);
    if (!File)
      return File.takeError();
    std::string &Text =
        Files.try_emplace(*File, contentsOf(*File)).first->second;
    if (Error Failure = patched(Text, Diff.Hunks, Ctx).moveInto(Text))
      return withContext("it does not apply to " + *File + ": ",
                         std::move(Failure));
  }
  Change Result;
  Result.Kind = report::FixKind::Edit;
  Result.Description = "apply " + Patch.Path;
  Result.Group = Result.Description;
  for (const auto &[File, Text] : Files)
    if (std::string Source = contentsOf(File); Source != Text)
      Result.Edits.push_back(spanOfChanges(File, Source, Text));
  if (Result.Edits.empty())
    return createStringError("it changes nothing");
  return Result;
}

} // namespace loopreport::tune
