//===- Calibration.cpp - A machine's peaks, and their cache ---------------===//

#include "tools/roofline/Calibration.h"

#include "tools/support/Files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace loopreport::roofline {

// LLVM finds it by its name and its argument.
static bool fromJSON(const json::Value &In, Rates &Read, json::Path At) {
  json::ObjectMapper Members(In, At);
  return Members && Members.map("name", Read.Name) &&
         Members.map("one_thread", Read.OneThread) &&
         Members.map("all_threads", Read.AllThreads) &&
         Members.mapOptional("cache_bytes", Read.Bytes) && Read.OneThread > 0 &&
         Read.AllThreads > 0;
}

namespace {

constexpr int64_t Version = 1;

/// Empty if the user has no home.
std::string cacheFolder() {
  SmallString<256> Cache;
  return sys::path::cache_directory(Cache) ? (Cache + "/loopreport").str() : "";
}

std::string hashOf(const Twine &Text) {
  return utohexstr(Lo_32(xxh3_64bits(Text.str())), /*LowerCase=*/true, 8);
}

std::string prefixFor(const Identity &Of) {
  return "calibration-" + hashOf(Of.CpuName + " " + Twine(Of.CpuSignature)) +
         "-";
}

std::string nameFor(const Identity &Of) {
  return prefixFor(Of) + hashOf(Of.Host) + ".json";
}

std::optional<Calibration> parse(StringRef Text) {
  std::optional<json::Value> Parsed = expectedToStdOptional(parseJson(Text));
  if (!Parsed)
    return std::nullopt;
  json::Path::Root Root;
  json::ObjectMapper Members(*Parsed, Root);
  Calibration Read;
  int64_t Written = 0;
  bool Good = Members && Members.map("version", Written) &&
              Written == Version && Members.map("host", Read.Of.Host) &&
              Members.map("date", Read.Date) &&
              Members.map("threads", Read.Threads) &&
              Members.map("peaks", Read.Peaks) &&
              Members.map("bandwidths", Read.Levels) &&
              Read.Peaks.size() == PeakNames.size() && !Read.Levels.empty();
  return Good ? std::optional(Read) : std::nullopt;
}

} // namespace

void writeCalibration(json::OStream &Out, const Calibration &Of) {
  Out.attribute("version", Version);
  Out.attribute("host", jsonText(Of.Of.Host));
  Out.attribute("cpu", jsonText(Of.Of.CpuName));
  Out.attribute("date", Of.Date);
  Out.attribute("threads", Of.Threads);
  auto List = [&](StringRef Name, ArrayRef<Rates> All) {
    Out.attributeArray(Name, [&] {
      for (const Rates &Each : All)
        Out.object([&] {
          Out.attribute("name", Each.Name);
          Out.attribute("one_thread", Each.OneThread);
          Out.attribute("all_threads", Each.AllThreads);
          if (Each.Bytes)
            Out.attribute("cache_bytes", Each.Bytes);
        });
    });
  };
  List("peaks", Of.Peaks);
  List("bandwidths", Of.Levels);
}

Expected<std::string> cacheFileFor(const Identity &Of) {
  std::string Folder = cacheFolder();
  if (std::error_code Code = sys::fs::create_directories(Folder))
    return createStringError("cannot create the cache '" + Folder +
                             "': " + Code.message() +
                             "; set XDG_CACHE_HOME to another folder");
  return Folder + "/" + nameFor(Of);
}

Expected<std::optional<Calibration>> findCalibration(const Identity &For) {
  std::string Folder = cacheFolder();
  std::string Chosen;
  for (const std::string &Name : namesIn(Folder))
    if (Name == nameFor(For) ||
        (Chosen.empty() && Name.starts_with(prefixFor(For)) &&
         Name.ends_with(".json")))
      Chosen = Folder + "/" + Name;
  if (Chosen.empty())
    return std::nullopt;
  auto Text = MemoryBuffer::getFile(Chosen);
  std::optional<Calibration> Read =
      Text ? parse((*Text)->getBuffer()) : std::nullopt;
  if (!Read)
    return createStringError("cannot read the calibration in " + Chosen +
                             "; run `loopreport calibrate` again");
  return Read;
}

} // namespace loopreport::roofline
