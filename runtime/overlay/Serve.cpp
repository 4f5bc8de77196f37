//===- Serve.cpp - Taking a compilation from the cache --------------------===//

#include "runtime/overlay/Serve.h"

#include "runtime/overlay/CacheEntry.h"
#include "runtime/overlay/Protocol.h"

#include <cstdio>
#include <cstdlib>

namespace loopreport::overlay {
namespace {

/// Whether a file that the compiler read may hold code of HintedVariable's
/// files. It may be one of them, name one in a line marker, or be precompiled.
bool mayHoldHintedLoop(const char *Path) {
  const char *List = getenv(HintedVariable);
  if (!List || !*List)
    return false;
  MappedFile Text(Path);
  if (!Text.Bytes)
    return statusOf(Path).st_size > 0;
  if (isClangAst(Text))
    return true;
  const char *Slash = strrchr(Path, '/');
  const char *Name = Slash ? Slash + 1 : Path;
  for (const char *At = List; *At; At += strspn(At, "\n")) {
    size_t Length = strcspn(At, "\n");
    char Quoted[NAME_MAX + 2];
    snprintf(Quoted, sizeof(Quoted), "%.*s\"", static_cast<int>(Length), At);
    if ((strlen(Name) == Length && !memcmp(Name, At, Length)) ||
        memmem(Text.Bytes, Text.Size, Quoted, strlen(Quoted)))
      return true;
    At += Length;
  }
  return false;
}

bool writeOutput(const char *Path, const Record &Output) {
  // Clang replaces its output, which leaves other links to it as they were.
  if (struct stat Status = statusOf(Path);
      S_ISREG(Status.st_mode) && Status.st_nlink > 1)
    unlink(Path);
  int File = openDirectly(Path, O_WRONLY | O_CREAT | O_TRUNC, 0666);
  if (File < 0)
    return false;
  bool IsWritten = writeAll(File, Output.Bytes, Output.Size);
  return !close(File) && IsWritten;
}

} // namespace

void serve(const Command &Compiling, const char *Folder,
           bool (*IsEdited)(const char *Path)) {
  char Path[PATH_MAX];
  if (!Compiling.entryIn(Folder, Path))
    return;
  MappedFile Entry(Path);
  if (!Entry.Size)
    return;
  RecordReader Reader(Entry);
  for (Record Next; Reader.next(Next);) {
    if (Next.isInput()) {
      if (IsEdited(Next.Path) ||
          fingerprintOf(Next.Kind, Next.Path) != Next.Value ||
          (Next.Kind == RecordKind::Read && mayHoldHintedLoop(Next.Path)))
        return;
    } else if (Next.Kind == RecordKind::Stream) {
      // These come last, since the compiler could not take them back.
      if (!writeAll(Next.Value, Next.Bytes, Next.Size))
        _exit(EXIT_FAILURE);
    } else if (!writeOutput(Next.Kind == RecordKind::MainOutput
                                ? Compiling.MainOutput
                                : Next.Path,
                            Next)) {
      return;
    }
  }
  _exit(EXIT_SUCCESS);
}

} // namespace loopreport::overlay
