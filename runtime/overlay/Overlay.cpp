//===- Overlay.cpp - Showing a compiler an edited source ------------------===//
//
// `tune` preloads this library into the user's build command. In a compiler
// process, reading an overlaid source gives the edited copy, under the source's
// own name. A source is known by its device and inode, so any path to it will
// do. Other programs see the real files: a `cp` or a formatter in the build
// cannot carry an edit into the user's tree.
//
// The library also records each compiler's command and the files that it read,
// and keeps a compile cache (CacheEntry.h). Protocol.h has the variables.
//
//===----------------------------------------------------------------------===//

// The fortified headers define open() inline.
#undef _FORTIFY_SOURCE

#include "runtime/overlay/Files.h"
#include "runtime/overlay/Protocol.h"
#include "runtime/overlay/Serve.h"
#include "runtime/overlay/Store.h"

#include <cerrno>
#include <climits>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace loopreport::overlay {
namespace {

struct OverlaidSource {
  dev_t Device;
  ino_t Inode;
  char *Copy;
  char *OpenedMark;
  OverlaidSource *Next;
};

// These are set before main, and only in a compiler.
OverlaidSource *Sources = nullptr;
char *RecordPath = nullptr;

/// `clang-19` and `x86_64-linux-gnu-clang++` are compilers, and `clang-format`
/// is not.
bool isCompiler(const char *Name) {
  if (!strcmp(Name, "cc1") || !strcmp(Name, "cc1plus") || !strcmp(Name, "f951"))
    return true;
  const char *Rest = strstr(Name, "clang");
  if (!Rest)
    Rest = strstr(Name, "flang");
  if (!Rest)
    return false;
  Rest += strlen("clang");
  if (!strncmp(Rest, "-new", strlen("-new")))
    Rest += strlen("-new");
  return !Rest[strspn(Rest, "+-.0123456789")];
}

/// No descriptor stays open, since the compiler could close or reuse it.
void record(const char *Text) {
  int File = RecordPath ? openDirectly(RecordPath, O_WRONLY | O_APPEND) : -1;
  if (File < 0)
    return;
  [[maybe_unused]] ssize_t Written = write(File, Text, strlen(Text) + 1);
  close(File);
}

void startRecord(const char *Folder, int NumArguments, char **Arguments) {
  char Directory[PATH_MAX];
  char *Path = nullptr;
  if (!getcwd(Directory, sizeof(Directory)) ||
      asprintf(&Path, "%s/%010d-XXXXXX", Folder, getpid()) < 0)
    return;
  int File = mkstemp(Path);
  if (File < 0)
    return;
  close(File);
  RecordPath = Path;
  char Count[16];
  snprintf(Count, sizeof(Count), "%d", NumArguments);
  record(Directory);
  record(Count);
  for (int Index = 0; Index < NumArguments; ++Index)
    record(Arguments[Index]);
}

/// Each compiler looks the sources up anew, since a build may recreate one.
void readOverlay(const char *Folder) {
  for (unsigned Number = 0;; ++Number) {
    char Copy[PATH_MAX];
    char Link[PATH_MAX];
    char Mark[PATH_MAX];
    snprintf(Copy, sizeof(Copy), "%s/%u", Folder, Number);
    snprintf(Link, sizeof(Link), "%s/%u%s", Folder, Number, SourceSuffix);
    snprintf(Mark, sizeof(Mark), "%s/%u%s", Folder, Number, OpenedSuffix);
    if (access(Copy, R_OK))
      return;
    struct stat Status;
    if (fstatat(AT_FDCWD, Link, &Status, 0))
      continue;
    auto *Source =
        static_cast<OverlaidSource *>(malloc(sizeof(OverlaidSource)));
    if (!Source)
      return;
    *Source = {Status.st_dev, Status.st_ino, strdup(Copy), strdup(Mark),
               Sources};
    Sources = Source;
  }
}

const OverlaidSource *overlayOf(const struct stat &Status) {
  const OverlaidSource *Source = Sources;
  while (Source &&
         (Source->Device != Status.st_dev || Source->Inode != Status.st_ino))
    Source = Source->Next;
  return Source;
}

bool isEdited(const char *Path) { return Sources && overlayOf(statusOf(Path)); }

void useCache(const char *Program, int NumArguments, char **Arguments) {
  const char *ToStore = getenv(StoreVariable);
  const char *ToServe = getenv(ServeVariable);
  Command Compiling;
  if ((!ToStore && !ToServe) ||
      !Compiling.read(Program, NumArguments, Arguments))
    return;
  if (ToServe)
    serve(Compiling, ToServe, isEdited);
  else
    storeAtExit(Compiling, ToStore);
}

[[gnu::constructor]] void start(int NumArguments, char **Arguments) {
  int SavedErrno = errno;
  char Program[PATH_MAX] = {};
  if (readlink("/proc/self/exe", Program, sizeof(Program) - 1) > 0 &&
      *Program == '/' && isCompiler(strrchr(Program, '/') + 1)) {
    if (const char *Folder = getenv(RecordsVariable))
      startRecord(Folder, NumArguments, Arguments);
    if (const char *Folder = getenv(OverlayVariable))
      readOverlay(Folder);
    useCache(Program, NumArguments, Arguments);
  }
  errno = SavedErrno;
}

/// The path to use in place of Path.
const char *redirect(int Directory, const char *Path, Use Purpose) {
  noteUse(Directory, Path, Purpose);
  if (Purpose > Use::Read || (!Sources && !RecordPath))
    return Path;
  int SavedErrno = errno;
  struct stat Status;
  if (!fstatat(Directory, Path, &Status, 0) && S_ISREG(Status.st_mode)) {
    if (Purpose == Use::Read && (Directory == AT_FDCWD || *Path == '/'))
      record(Path);
    if (const OverlaidSource *Source = overlayOf(Status)) {
      if (Purpose == Use::Read)
        close(openDirectly(Source->OpenedMark, O_WRONLY | O_CREAT));
      Path = Source->Copy;
    }
  }
  errno = SavedErrno;
  return Path;
}

const char *pathForFlags(int Directory, const char *Path, int Flags) {
  Use Purpose = Use::Update;
  if ((Flags & (O_ACCMODE | O_CREAT | O_TRUNC)) == O_RDONLY)
    Purpose = Use::Read;
  else if (Flags & O_TRUNC)
    Purpose = Use::Replace;
  return redirect(Directory, Path, Purpose);
}

const char *pathForMode(const char *Path, const char *Mode) {
  Use Purpose = Use::Update;
  if (*Mode == 'r' && !strchr(Mode, '+'))
    Purpose = Use::Read;
  else if (*Mode == 'w')
    Purpose = Use::Replace;
  return redirect(AT_FDCWD, Path, Purpose);
}

/// The definition that Wrapper hides. Other libraries' constructors may call a
/// wrapper before start() has run.
template <auto *Wrapper> auto *next(const char *Name) {
  static void *Cached = nullptr;
  void *Found = __atomic_load_n(&Cached, __ATOMIC_RELAXED);
  if (!Found) {
    Found = dlsym(RTLD_NEXT, Name);
    __atomic_store_n(&Cached, Found, __ATOMIC_RELAXED);
  }
  return reinterpret_cast<decltype(Wrapper)>(Found);
}

} // namespace
} // namespace loopreport::overlay

using namespace loopreport::overlay;

#define NEXT(Name) next<&::Name>(#Name)

/// Declares Mode, which the caller passes only if it may create a file.
#define READ_MODE(Flags)                                                       \
  va_list Rest;                                                                \
  va_start(Rest, Flags);                                                       \
  mode_t Mode = ((Flags) & O_CREAT) || ((Flags) & O_TMPFILE) == O_TMPFILE      \
                    ? va_arg(Rest, mode_t)                                     \
                    : 0;                                                       \
  va_end(Rest)

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
#pragma GCC visibility push(default)
extern "C" {

int open(const char *Path, int Flags, ...) {
  READ_MODE(Flags);
  return NEXT(open)(pathForFlags(AT_FDCWD, Path, Flags), Flags, Mode);
}

int open64(const char *Path, int Flags, ...) {
  READ_MODE(Flags);
  return NEXT(open64)(pathForFlags(AT_FDCWD, Path, Flags), Flags, Mode);
}

int openat(int Directory, const char *Path, int Flags, ...) {
  READ_MODE(Flags);
  return NEXT(openat)(Directory, pathForFlags(Directory, Path, Flags), Flags,
                      Mode);
}

int openat64(int Directory, const char *Path, int Flags, ...) {
  READ_MODE(Flags);
  return NEXT(openat64)(Directory, pathForFlags(Directory, Path, Flags), Flags,
                        Mode);
}

FILE *fopen(const char *Path, const char *Mode) {
  return NEXT(fopen)(pathForMode(Path, Mode), Mode);
}

FILE *fopen64(const char *Path, const char *Mode) {
  return NEXT(fopen64)(pathForMode(Path, Mode), Mode);
}

int rename(const char *From, const char *To) noexcept {
  noteUse(AT_FDCWD, To, Use::Replace);
  return NEXT(rename)(From, To);
}

int access(const char *Path, int Mode) noexcept {
  noteUse(AT_FDCWD, Path, Use::Inspect);
  return NEXT(access)(Path, Mode);
}

// Clang refuses a file whose size is not what stat() gave, as when it checks
// the inputs of a precompiled header.

int stat(const char *Path, struct stat *Status) noexcept {
  return fstatat(AT_FDCWD, redirect(AT_FDCWD, Path, Use::Inspect), Status, 0);
}

int stat64(const char *Path, struct stat64 *Status) noexcept {
  return fstatat64(AT_FDCWD, redirect(AT_FDCWD, Path, Use::Inspect), Status, 0);
}

} // extern "C"
#pragma GCC visibility pop
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
