//===- SweepOutput.cpp - Where a sweep's results go -----------------------===//

#include "tools/cli/SweepOutput.h"

#include "tools/cli/Sharing.h"
#include "tools/support/Errors.h"
#include "tools/views/Views.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <unistd.h>

using namespace llvm;

namespace loopreport::cli {
namespace {

constexpr std::pair<StringLiteral, views::SweepView *> Formats[] = {
    {"csv", views::printSweepCsv},
    {"json", views::printSweepJson},
    {"html", views::printSweepHtml},
    {"text", views::printSweepText}};

views::SweepView *viewNamed(StringRef Name) {
  const auto *Found = find_if(
      Formats, [&](const auto &Format) { return Format.first == Name; });
  return Found == std::end(Formats) ? nullptr : Found->second;
}

std::string formatOf(StringRef Path, StringRef Otherwise) {
  std::string Extension = sys::path::extension(Path).substr(1).lower();
  return Extension == "htm"     ? "html"
         : Extension == "txt"   ? "text"
         : viewNamed(Extension) ? Extension
                                : Otherwise.str();
}

std::string withExtension(StringRef Path, const Twine &Extension) {
  return (Path.drop_back(sys::path::extension(Path).size()) + Extension).str();
}

Error keepEarlier(StringRef Path, StringRef New) {
  if (Path == "-" || !sys::fs::is_regular_file(Path))
    return Error::success();
  if (auto Old = MemoryBuffer::getFile(Path);
      Old && is_contained({StringRef(), New}, (*Old)->getBuffer()))
    return Error::success();
  for (size_t Number = 1;; ++Number) {
    std::string Copy =
        withExtension(Path, "." + Twine(Number) + sys::path::extension(Path));
    int File = -1;
    ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(Path);
    std::error_code Code = sys::fs::openFileForWrite(
        Copy, File, sys::fs::CD_CreateNew, sys::fs::OF_None,
        Mode ? *Mode : sys::fs::owner_read);
    if (Code == std::errc::file_exists)
      continue;
    if (!Code) {
      Code = sys::fs::copy_file(Path, File);
      close(File);
    }
    if (Code)
      return cannot("keep the earlier " + Path + " as " + Copy, Code);
    complain(("the earlier " + Path + " is now " + Copy).str());
    return Error::success();
  }
}

Error write(StringRef Path, StringRef Format, const sweep::Table &Whole) {
  sweep::Table Results = Format == "html" ? redacted(Whole) : Whole;
  std::string Text;
  raw_string_ostream Stream(Text);
  viewNamed(Format)(Stream, Results, sweep::summarize(Results));
  if (Error Failure = keepEarlier(Path, Text))
    return Failure;
  return writeOutput(Path, [&](raw_ostream &Out) { Out << Text; });
}

} // namespace

Expected<std::vector<Destination>>
destinationsOf(const po::variables_map &Values, const sweep::Output &ByFile) {
  std::string Chosen = word(Values, "format");
  if (Values.count("format") && !viewNamed(Chosen))
    return createStringError("--format takes csv, json, html or text, not '" +
                             Chosen + "'");
  std::vector<std::string> Paths = {ByFile.Name};
  if (Values.count("output"))
    Paths = words(Values, "output");
  else if (ByFile.Name != "-" && formatOf(ByFile.Name, "").empty())
    Paths.front() += "." + (Chosen.empty()     ? ByFile.Format
                            : Chosen == "text" ? "txt"
                                               : Chosen);
  std::vector<Destination> All;
  for (const std::string &Path : Paths) {
    if (Error Failure = checkWritable(Path, operands(Values).front()))
      return Failure;
    All.push_back({Path,
                   Chosen.empty() ? formatOf(Path, ByFile.Format) : Chosen,
                   ByFile.Report && All.empty()});
  }
  return All;
}

Error deliver(const Destination &To) {
  if (Error Failure = write(To.Path, To.Format, To.Results))
    return Failure;
  if (!sys::fs::is_regular_file(To.Path) || To.Path == "-")
    return Error::success();
  complain("wrote " + To.Path);
  std::string Report = withExtension(To.Path, ".txt");
  return To.WithReport && Report != To.Path ? write(Report, "text", To.Results)
                                            : Error::success();
}

Error storeResults(StringRef Path, const sweep::Table &Results) {
  return writeOutput(Path, [&](raw_ostream &Out) {
    views::printSweepJson(Out, Results, sweep::summarize(Results));
  });
}

} // namespace loopreport::cli
