//===- Command.h - A compiler's command, as a key of the cache --*- C++ -*-===//

#ifndef LOOPREPORT_RUNTIME_OVERLAY_COMMAND_H
#define LOOPREPORT_RUNTIME_OVERLAY_COMMAND_H

#include <climits>
#include <cstdint>

namespace loopreport::overlay {

struct Command {
  /// A hash of the program, its directory, its arguments and the variables that
  /// compilers read. It leaves out IgnoredVariable's words and MainOutput.
  uint64_t Key = 0;
  /// The file that -o names, if a driver chose it. It is then often temporary,
  /// and does not affect what is written. Otherwise it is null.
  const char *MainOutput = nullptr;

  /// False if this process must always run: a driver that links, or a command
  /// with inputs that the wrappers would not see.
  bool read(const char *Program, int NumArguments, char **Arguments);

  /// False if the path is too long.
  bool entryIn(const char *Folder, char (&Path)[PATH_MAX]) const;
};

} // namespace loopreport::overlay

#endif // LOOPREPORT_RUNTIME_OVERLAY_COMMAND_H
