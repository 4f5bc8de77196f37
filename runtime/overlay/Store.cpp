//===- Store.cpp - Putting a compilation in the cache ---------------------===//

#include "runtime/overlay/Store.h"

#include "runtime/overlay/CacheEntry.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <link.h>
#include <span>
#include <sys/resource.h>

namespace loopreport::overlay {
namespace {

/// Standard output or standard error. A build may read either, as `-pipe` and
/// the checks of a configure script do.
struct HeldStream {
  int Descriptor;
  int Original = -1;
  int Held = -1;

  bool hold() {
    Original = fcntl(Descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    Held = Original < 0 ? -1 : memfd_create("stream", MFD_CLOEXEC);
    return Held >= 0 && dup2(Held, Descriptor) >= 0;
  }
  bool release() const {
    MappedFile Text(Held);
    return Held < 0 || (Text.Bytes && dup2(Original, Descriptor) >= 0 &&
                        writeAll(Descriptor, Text.Bytes, Text.Size));
  }
};

/// It grows whenever a child process has been waited for.
long faultsOfChildren() {
  rusage Usage = {};
  getrusage(RUSAGE_CHILDREN, &Usage);
  return Usage.ru_minflt;
}

class Recorder {
public:
  void start(const Command &Compiling, const char *Folder) {
    Process = getpid();
    MainOutput = Compiling.MainOutput;
    FaultsAtStart = faultsOfChildren();
    Inputs = memfd_create("inputs", MFD_CLOEXEC);
    // With a standard descriptor closed, one of ours would take its number.
    if (Inputs >= 0 && Inputs <= STDERR_FILENO)
      close(Inputs);
    IsComplete = Inputs > STDERR_FILENO &&
                 Compiling.entryIn(Folder, EntryPath) && Streams[0].hold() &&
                 Streams[1].hold();
  }

  void note(int Directory, const char *Path, Use Purpose) {
    if (IsComplete &&
        (gettid() != Process || (Directory != AT_FDCWD && *Path != '/') ||
         !tryToNote(Path, Purpose)))
      IsComplete = false;
  }

  void finish(int Status) {
    if (getpid() != Process)
      return;
    fflush(nullptr);
    if (IsComplete.exchange(false) && !Status &&
        faultsOfChildren() == FaultsAtStart)
      saveEntry();
    if (!Streams[0].release() || !Streams[1].release())
      _exit(EXIT_FAILURE);
  }

private:
  std::span<char *const> written() const { return {Written, NumWritten}; }

  bool tryToNote(const char *Path, Use Purpose) {
    // A compiler may read back what it wrote. Clang names temporary files by
    // random numbers.
    for (const char *Known : written())
      if (!strcmp(Path, Known))
        return true;
    if (!strcmp(Path, "/dev/urandom"))
      return true;
    mode_t Mode = statusOf(Path).st_mode;
    if (Purpose == Use::Inspect ||
        (Purpose == Use::Read && (!Mode || S_ISDIR(Mode))))
      return noteInput(RecordKind::Lookup, Path);
    if (Purpose == Use::Read)
      return noteInput(RecordKind::Read, Path);
    if ((Mode && (Purpose == Use::Update || !S_ISREG(Mode))) ||
        NumWritten == MostWritten)
      return false;
    Written[NumWritten] = strdup(Path);
    return Written[NumWritten++];
  }

  bool noteInput(RecordKind Kind, const char *Path) const {
    uint64_t Fingerprint = fingerprintOf(Kind, Path);
    return Fingerprint != Unreadable &&
           writeRecord(Inputs, {Kind, Path, Fingerprint});
  }

  /// The compiler, its libraries and its plugins.
  bool noteLoaded() {
    return !dl_iterate_phdr(
        [](dl_phdr_info *Object, size_t, void *Self) -> int {
          return !static_cast<Recorder *>(Self)->noteInput(
              RecordKind::Loaded,
              *Object->dlpi_name ? Object->dlpi_name : "/proc/self/exe");
        },
        this);
  }

  bool isOutput(const char *Path) const {
    struct stat Status = statusOf(Path);
    for (const char *Output : written())
      if (isSameFile(Status, statusOf(Output)))
        return true;
    return false;
  }

  bool writeInputs(int Entry) const {
    MappedFile Noted(Inputs);
    RecordReader Reader(Noted);
    for (Record Input; Reader.next(Input);) {
      // Whether an output was there before does not matter, unless it was read.
      if (isOutput(Input.Path) ? Input.Kind != RecordKind::Lookup
                               : !writeRecord(Entry, Input))
        return false;
    }
    return Noted.Bytes;
  }

  bool writeOutputs(int Entry) const {
    if (MainOutput && !isOutput(MainOutput))
      return false;
    for (const char *Path : written()) {
      struct stat Status = statusOf(Path);
      if (!Status.st_mode)
        continue;
      bool IsMain = MainOutput && isSameFile(Status, statusOf(MainOutput));
      // A precompiled header holds the times of its inputs, which Clang checks.
      MappedFile Output(Path);
      if (!Output.Bytes || isClangAst(Output) ||
          !writeRecord(Entry,
                       {IsMain ? RecordKind::MainOutput : RecordKind::Output,
                        Path, 0, Output.Bytes, Output.Size}))
        return false;
    }
    for (const HeldStream &Stream : Streams)
      if (MappedFile Text(Stream.Held);
          !Text.Bytes ||
          !writeRecord(Entry, {RecordKind::Stream, "",
                               static_cast<uint64_t>(Stream.Descriptor),
                               Text.Bytes, Text.Size}))
        return false;
    return true;
  }

  /// An entry appears whole or not at all.
  void saveEntry() {
    char Partial[PATH_MAX + 16];
    snprintf(Partial, sizeof(Partial), "%s.%d", EntryPath, Process);
    int Entry = openDirectly(Partial, O_WRONLY | O_CREAT | O_EXCL);
    if (Entry < 0)
      return;
    bool IsWritten = noteLoaded() && writeInputs(Entry) && writeOutputs(Entry);
    if (close(Entry) || !IsWritten ||
        renameat(AT_FDCWD, Partial, AT_FDCWD, EntryPath))
      unlink(Partial);
  }

  static constexpr size_t MostWritten = 64;

  /// Whether all that the compiler did so far is noted.
  std::atomic<bool> IsComplete = false;
  pid_t Process = 0;
  char EntryPath[PATH_MAX] = {};
  const char *MainOutput = nullptr;
  long FaultsAtStart = 0;
  /// A file of records.
  int Inputs = -1;
  /// Some of these are temporary, and are gone by the end.
  char *Written[MostWritten] = {};
  size_t NumWritten = 0;
  HeldStream Streams[2] = {{STDOUT_FILENO}, {STDERR_FILENO}};
};

constinit Recorder Compilation;

} // namespace

void storeAtExit(const Command &Compiling, const char *Folder) {
  if (!on_exit([](int Status, void *) { Compilation.finish(Status); }, nullptr))
    Compilation.start(Compiling, Folder);
}

void noteUse(int Directory, const char *Path, Use Purpose) {
  int SavedErrno = errno;
  Compilation.note(Directory, Path, Purpose);
  errno = SavedErrno;
}

} // namespace loopreport::overlay
