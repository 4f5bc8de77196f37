//===- GccRecordFiles.cpp - Finding optimization records ------------------===//

#include "tools/binary/GccRecordFiles.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <deque>
#include <set>

using namespace llvm;

namespace loopreport::binary {

static constexpr StringLiteral RecordSuffix = ".opt-record.json.gz";

/// 0 unless it is a regular file.
static uint64_t modifiedNs(const Twine &Path) {
  sys::fs::file_status Status;
  if (sys::fs::status(Path, Status) || !sys::fs::is_regular_file(Status))
    return 0;
  return Status.getLastModificationTime().time_since_epoch().count();
}

GccRecordFiles::GccRecordFiles(StringRef Module, uint64_t BuiltNs)
    : BuiltNs(BuiltNs ? BuiltNs : modifiedNs(Module)) {
  SmallString<128> Real;
  ModulePath = sys::fs::real_path(Module, Real) ? Module : Real.str();
}

/// The nearest first. The search is bounded, since the folder may be a home.
const std::vector<std::string> &
GccRecordFiles::filesUnder(const std::string &Folder) {
  constexpr size_t MostEntries = 50'000;
  auto [Known, Fresh] = ByFolder.try_emplace(Folder);
  SmallString<128> Real;
  if (!Fresh || sys::fs::real_path(Folder, Real))
    return Known->second;
  std::deque<std::string> Pending = {Real.str().str()};
  for (size_t Seen = 0; !Pending.empty(); Pending.pop_front()) {
    std::error_code Failure;
    for (sys::fs::directory_iterator
             Entry(Pending.front(), Failure, /*follow_symlinks=*/false),
         End;
         !Failure && Entry != End && ++Seen < MostEntries;
         Entry.increment(Failure))
      if (StringRef Name = sys::path::filename(Entry->path());
          Name.ends_with(RecordSuffix))
        Known->second.push_back(Entry->path());
      else if (Entry->type() == sys::fs::file_type::directory_file &&
               Name != ".git")
        Pending.push_back(Entry->path());
  }
  return Known->second;
}

bool GccRecordFiles::isCurrent(StringRef Path, const UnitOrigin &Unit) const {
  SmallString<128> Source(sys::path::is_absolute(Unit.Source) ? ""
                                                              : Unit.Directory);
  sys::path::append(Source, Unit.Source);
  uint64_t Written = modifiedNs(Path);
  return Written && modifiedNs(Source) <= Written && Written <= BuiltNs;
}

bool GccRecordFiles::liesBesideObject(StringRef Path,
                                      const UnitOrigin &Unit) const {
  StringRef Stem = Path.drop_back(RecordSuffix.size());
  if (!Stem.consume_back(sys::path::extension(Unit.Source)))
    return false;
  uint64_t Assembled = modifiedNs(Stem + ".o");
  if (Assembled < modifiedNs(Path) || Assembled > BuiltNs)
    return false;
  auto Object = MemoryBuffer::getFile(Stem + ".o", /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  return Object &&
         all_of(std::array{Unit.Producer, Unit.Source, Unit.Directory},
                [&](const std::string &Text) {
                  return (*Object)->getBuffer().contains(Text + '\0');
                });
}

std::string GccRecordFiles::find(const UnitOrigin &Unit) {
  StringRef Name = sys::path::filename(Unit.Source);
  std::string Home = sys::path::parent_path(ModulePath).str();
  StringRef Program = ModulePath;
  if (sys::path::filename(Program) == "a.out")
    Program = Program.drop_back(StringRef(".out").size());
  std::string InOneStep = sys::path::filename(Program) == sys::path::stem(Name)
                              ? (Home + "/" + Name + RecordSuffix).str()
                              : (Program + "-" + Name + RecordSuffix).str();
  // `gcc -c a.c` writes the first of those names too.
  bool HasObject = modifiedNs(Program + ".o") >= modifiedNs(InOneStep) &&
                   sys::path::filename(Program) == sys::path::stem(Name);
  if (!HasObject && isCurrent(InOneStep, Unit))
    return InOneStep;

  std::set<std::string> Matches;
  for (const std::string &Folder : {Home, Unit.Directory})
    for (const std::string &Path : filesUnder(Folder))
      if (sys::path::filename(Path).contains(sys::path::stem(Name)) &&
          isCurrent(Path, Unit) && liesBesideObject(Path, Unit))
        Matches.insert(Path);
  return Matches.size() == 1 ? *Matches.begin() : "";
}

} // namespace loopreport::binary
