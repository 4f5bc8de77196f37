//===- Calibration.cpp - A machine's peaks, and their cache ---------------===//

#include "tools/roofline/Calibration.h"

#include "tools/support/CacheFolder.h"
#include "tools/support/Files.h"

#include "llvm/ADT/STLExtras.h"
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
         Read.AllThreads.value_or(1) > 0;
}

namespace {

constexpr int64_t Version = 1;

std::string hashOf(const Twine &Text) {
  return utohexstr(Lo_32(xxh3_64bits(Text.str())), /*LowerCase=*/true, 8);
}

std::string prefixFor(const Identity &Identity) {
  return "calibration-" +
         hashOf(Identity.CpuName + " " + Twine(Identity.CpuSignature)) + "-";
}

std::string nameFor(const Identity &Identity) {
  return prefixFor(Identity) + hashOf(Identity.Host) + ".json";
}

/// Whether its peaks grow with the threads, as those of idle cores do.
bool peaksScale(const Calibration &Calibration) {
  constexpr double LeastEfficiency = 0.8;
  return all_of(Calibration.Peaks, [&](const Rates &Peak) {
    return Peak.AllThreads >=
           LeastEfficiency * Calibration.Threads * Peak.OneThread;
  });
}

std::optional<Calibration> parse(StringRef Text) {
  std::optional<json::Value> Parsed = expectedToStdOptional(parseJson(Text));
  if (!Parsed)
    return std::nullopt;
  json::Path::Root Root;
  json::ObjectMapper Members(*Parsed, Root);
  Calibration Read;
  Read.Checked = false;
  int64_t Written = 0;
  bool Good = Members && Members.map("version", Written) &&
              Written == Version && Members.map("host", Read.Machine.Host) &&
              Members.map("date", Read.Date) &&
              Members.map("threads", Read.Threads) &&
              Members.mapOptional("checked", Read.Checked) &&
              Read.Threads > 0 && Members.map("peaks", Read.Peaks) &&
              Members.map("bandwidths", Read.Levels) &&
              Read.Peaks.size() == PeakNames.size() && !Read.Levels.empty();
  if (!Good)
    return std::nullopt;
  if (any_of(concat<Rates>(Read.Peaks, Read.Levels),
             [](const Rates &Roof) { return !Roof.AllThreads; }) ||
      Read.Threads == 1 || (!Read.Checked && !peaksScale(Read)))
    forgetAllThreads(Read);
  return Read;
}

std::optional<Calibration> load(const Twine &Path) {
  auto Text = MemoryBuffer::getFile(Path);
  return Text ? parse((*Text)->getBuffer()) : std::nullopt;
}

} // namespace

void forgetAllThreads(Calibration &Calibration) {
  Calibration.Threads = 1;
  for (Rates &Roof : concat<Rates>(Calibration.Peaks, Calibration.Levels))
    Roof.AllThreads.reset();
}

bool keepCachedRoofs(Calibration &Fresh, uint64_t OnlineCpus) {
  std::optional<Calibration> Cached =
      load(cacheFolder() + "/" + nameFor(Fresh.Machine));
  if (!Cached || !Cached->Checked || Cached->Threads <= Fresh.Threads ||
      Cached->Threads > OnlineCpus ||
      Cached->Levels.size() != Fresh.Levels.size())
    return false;
  Fresh.Threads = Cached->Threads;
  for (auto Roofs : {&Calibration::Peaks, &Calibration::Levels})
    for (auto [New, Old] : zip(Fresh.*Roofs, *Cached.*Roofs)) {
      New.OneThread = std::max(New.OneThread, Old.OneThread);
      New.AllThreads = std::max(New.OneThread, *Old.AllThreads);
    }
  return true;
}

void writeCalibration(json::OStream &Out, const Calibration &Calibration) {
  Out.attribute("version", Version);
  Out.attribute("host", jsonText(Calibration.Machine.Host));
  Out.attribute("cpu", jsonText(Calibration.Machine.CpuName));
  Out.attribute("date", Calibration.Date);
  Out.attribute("threads", Calibration.Threads);
  Out.attribute("checked", Calibration.Checked);
  auto List = [&](StringRef Name, ArrayRef<Rates> All) {
    Out.attributeArray(Name, [&] {
      for (const Rates &Rates : All)
        Out.object([&] {
          Out.attribute("name", Rates.Name);
          Out.attribute("one_thread", Rates.OneThread);
          Out.attribute("all_threads", Rates.AllThreads);
          if (Rates.Bytes)
            Out.attribute("cache_bytes", Rates.Bytes);
        });
    });
  };
  List("peaks", Calibration.Peaks);
  List("bandwidths", Calibration.Levels);
}

Expected<std::string> cacheFileFor(const Identity &Identity) {
  std::string Folder = cacheFolder();
  if (std::error_code Code = sys::fs::create_directories(Folder))
    return createStringError("cannot create the cache '" + Folder +
                             "': " + Code.message() +
                             "; set XDG_CACHE_HOME to another folder");
  return Folder + "/" + nameFor(Identity);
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
  std::optional<Calibration> Read = load(Chosen);
  if (!Read)
    return createStringError("cannot read the calibration in " + Chosen +
                             "; run `loopreport calibrate` again");
  return Read;
}

} // namespace loopreport::roofline
