//===- Store.cpp - A sweep's directory ------------------------------------===//

#include "tools/sweep/Store.h"

#include "runtime/Format.h"
#include "tools/support/Errors.h"
#include "tools/support/OutOfMemory.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/MemoryBuffer.h"

#include <chrono>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;

namespace loopreport::sweep {
namespace {

constexpr StringLiteral JournalExtension = ".jsonl";

/// Empty if it cannot be read.
std::string hashOf(const std::string &Path) {
  ErrorOr<MD5::MD5Result> Sum = sys::fs::md5_contents(Path);
  return Sum ? Sum->digest().str().str() : "";
}

void forEachMember(const json::Object &Object, StringRef Key,
                   function_ref<void(std::string, const json::Value &)> Use) {
  if (const json::Object *Members = Object.getObject(Key))
    for (const auto &[Name, Value] : *Members)
      Use(Name.str(), Value);
}

} // namespace

Expected<std::unique_ptr<Store>> Store::claim(const ParameterSpace &Space,
                                              StringRef Fingerprint,
                                              bool MayResume, Tools &With) {
  std::string Name = Space.Asked.Name.substr(0, 64);
  std::ranges::replace_if(Name, [](char Char) { return !isAlnum(Char); }, '_');
  std::string Parent = absolutePath(format::DefaultParentDirectory) + "/sweeps";
  if (std::error_code Code = sys::fs::create_directories(Parent))
    return cannot("create " + Parent, Code);
  auto Numbered = [&](size_t Number) {
    return std::make_unique<Store>(
        formatv("{0}/{1}-{2}-{3}", Parent, Name, Fingerprint, Number),
        Space.Points.size());
  };
  size_t Next = 1;
  while (sys::fs::exists(Numbered(Next)->Directory))
    ++Next;

  if (std::unique_ptr<Store> Last = Numbered(Next - 1);
      MayResume && Next > 1 && Last->lock() &&
      !sys::fs::exists(Last->resultsPath())) {
    Last->refresh();
    auto Changed = find_if(Last->Sources, [](const auto &Source) {
      return hashOf(Source.first) != Source.second;
    });
    if (Changed == Last->Sources.end())
      return Last;
    With.Screen.say(Changed->first +
                    " has changed, so the unfinished sweep starts again");
  }
  for (;; ++Next) {
    std::unique_ptr<Store> New = Numbered(Next);
    std::error_code Code =
        sys::fs::create_directory(New->Directory, /*IgnoreExisting=*/false);
    if (Code && Code != std::errc::file_exists)
      return cannot("create " + New->Directory, Code);
    if (!Code && New->lock())
      return New;
  }
}

Store::~Store() {
  if (Lock >= 0)
    close(Lock);
}

/// Some cluster file systems have no locks, and then nobody is kept out.
bool Store::lock() {
  Lock =
      open((Directory + "/lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  return flock(Lock, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void Store::replay(const json::Object &Line) {
  forEachMember(Line, "sources",
                [&](const std::string &Path, const json::Value &Hash) {
                  Sources.try_emplace(Path, Hash.getAsString().value_or(""));
                });
  auto Number = static_cast<size_t>(Line.getInteger("point").value_or(-1));
  if (Number >= Points.size())
    return;
  Record &Record = Points[Number];
  forEachMember(
      Line, "samples", [&](const std::string &Name, const json::Value &Values) {
        append_range(Record.Samples[Name], Cell::fromJson(Values).asNumbers());
      });
  forEachMember(Line, "facts",
                [&](const std::string &Name, const json::Value &Value) {
                  Record.Facts[Name] = Cell::fromJson(Value);
                });
  forEachMember(Line, "instructions",
                [&](const std::string &Name, const json::Value &Count) {
                  Record.Instructions[Name] = Count.getAsUINT64().value_or(0);
                });
  Record.Status = Line.getString("status").value_or(Record.Status);
}

void Store::refresh() {
  for (const std::string &Name : namesIn(Directory))
    if (std::string Path = Directory + "/" + Name;
        Name.ends_with(JournalExtension) && Path != JournalPath)
      Offsets.try_emplace(Path, 0);
  for (auto &[Path, Offset] : Offsets) {
    auto File = MemoryBuffer::getFile(Path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false,
                                      /*IsVolatile=*/true);
    exitIfOutOfMemory(File.getError());
    // A last line without its end is still being written, or never will be.
    for (StringRef Rest = File ? (*File)->getBuffer().substr(Offset) : "";
         Rest.contains('\n');) {
      StringRef Text;
      std::tie(Text, Rest) = Rest.split('\n');
      Offset += Text.size() + 1;
      if (std::optional<json::Value> Line =
              expectedToStdOptional(json::parse(Text));
          Line && Line->getAsObject())
        replay(*Line->getAsObject());
    }
  }
}

size_t Store::numFinished() const {
  return count_if(Points,
                  [](const Record &Record) { return !Record.Status.empty(); });
}

size_t Store::numLaunches() const {
  size_t Sum = 0;
  for (const Record &Record : Points)
    if (auto Timed = Record.Samples.find("time"); Timed != Record.Samples.end())
      Sum += Timed->second.size();
  return Sum;
}

Error Store::append(json::Object Line) {
  replay(Line);
  if (!Journal) {
    // In order of name, they are in order of time.
    auto Now = std::chrono::system_clock::now().time_since_epoch().count();
    SmallString<256> Path;
    sys::fs::createUniquePath(formatv("{0}-%%%%%%%%{1}", Now, JournalExtension),
                              Path, /*MakeAbsolute=*/false);
    JournalPath = Directory + "/" + std::string(Path);
    std::error_code Code;
    Journal.emplace(JournalPath, Code);
    if (Code)
      return cannot("create " + JournalPath, Code);
  }
  *Journal << json::Value(std::move(Line)) << '\n';
  Journal->flush();
  std::error_code Code = Journal->error();
  Journal->clear_error();
  return withContext("cannot write " + JournalPath + ": ",
                     errorCodeToError(Code),
                     "; once that is mended, the same command resumes");
}

Error Store::add(size_t Point, const Record &More) {
  json::Object Line{{"point", Point}};
  auto Put = [&](StringRef Key, const std::string &Name, json::Value Value) {
    (*Line.try_emplace(Key, json::Object()).first->second.getAsObject())[Name] =
        std::move(Value);
  };
  for (const auto &[Name, Values] : More.Samples)
    Put("samples", Name, Values);
  for (const auto &[Name, Value] : More.Facts)
    Put("facts", Name, Value.toJson());
  for (const auto &[Name, Count] : More.Instructions)
    Put("instructions", Name, Count);
  if (!More.Status.empty())
    Line["status"] = More.Status;
  return append(std::move(Line));
}

Error Store::retryBuilds() {
  for (auto [Number, Record] : enumerate(Points))
    if (Record.Status == BuildFailed)
      if (Error Failure =
              append(json::Object{{"point", Number},
                                  {"status", ""},
                                  {"facts", json::Object{{"error", nullptr}}}}))
        return Failure;
  return Error::success();
}

Error Store::noteSources(ArrayRef<std::string> Paths) {
  json::Object New;
  for (const std::string &Path : Paths) {
    auto Known = Sources.find(Path);
    if (Known == Sources.end())
      New[Path] = hashOf(Path);
    else if (Known->second != hashOf(Path))
      return createStringError(
          Path + " changed while the sweep ran; run it again to start afresh");
  }
  return New.empty() ? Error::success()
                     : append(json::Object{{"sources", std::move(New)}});
}

} // namespace loopreport::sweep
