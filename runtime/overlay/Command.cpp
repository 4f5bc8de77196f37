//===- Command.cpp - A compiler's command, as a key of the cache ----------===//

#include "runtime/overlay/Command.h"

#include "runtime/overlay/CacheEntry.h"
#include "runtime/overlay/Protocol.h"

#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

namespace loopreport::overlay {
namespace {

using Strings = std::initializer_list<const char *>;

bool isOneOf(const char *Text, Strings Choices) {
  for (const char *Choice : Choices)
    if (!strcmp(Text, Choice))
      return true;
  return false;
}

bool startsAsOneOf(const char *Text, Strings Starts) {
  for (const char *Start : Starts)
    if (!strncmp(Text, Start, strlen(Start)))
      return true;
  return false;
}

/// Whether the word is one of IgnoredVariable, as a driver or -cc1 has it.
bool isIgnored(const char *Word, size_t Length) {
  constexpr char Passed[] = "-Xclang=";
  const char *List = getenv(IgnoredVariable);
  for (const char *At = List ? List : ""; *At; At += strspn(At, "\n")) {
    const char *End = strchrnul(At, '\n');
    if (startsAsOneOf(At, {Passed}) && !startsAsOneOf(Word, {Passed}))
      At += strlen(Passed);
    if (At + Length == End && !memcmp(At, Word, Length))
      return true;
    At = End;
  }
  return false;
}

/// The rest of the environment, such as MAKEFLAGS, differs in each build.
bool affectsCompilers(const char *Variable) {
  return startsAsOneOf(
      Variable,
      {"CPATH=", "C_INCLUDE_PATH=", "CPLUS_INCLUDE_PATH=", "OBJC",
       "SOURCE_DATE_EPOCH=", "DEPENDENCIES_OUTPUT=", "SUNPRO_DEPENDENCIES=",
       "COMPILER_PATH=", "COLLECT_", "GCC_", "CCC_", "CC_PRINT_", "CLANG_",
       "LANG", "LC_", "PWD=", "LD_LIBRARY_PATH="});
}

/// GCC lists its driver's options, each in quotes, in COLLECT_GCC_OPTIONS.
void addVariable(Hash &Key, const char *Variable) {
  for (const char *At = Variable; *At; At += strspn(At, "'")) {
    size_t Length = strcspn(At, "'");
    if (!isIgnored(At, Length))
      Key.add(At, Length).add("");
    At += Length;
  }
}

/// Standard input and response files may hold anything, modules may come from a
/// server, and -v prints the ignored words.
bool preventsCaching(const char *Argument) {
  return isOneOf(Argument, {"-", "-v", "-###"}) ||
         startsAsOneOf(Argument, {"@", "-fmodule", "-working-directory"});
}

} // namespace

bool Command::read(const char *Program, int NumArguments, char **Arguments) {
  char Directory[PATH_MAX];
  if (NumArguments < 2 || !getcwd(Directory, sizeof(Directory)))
    return false;
  bool IsDriver = strstr(strrchr(Program, '/'), "lang") &&
                  !isOneOf(Arguments[1], {"-cc1", "-fc1"});
  // Clang's driver compiles a single file in its own process.
  bool Compiles = !IsDriver;
  Hash Sum;
  Sum.add(Program).add(Directory);
  for (int Index = 0; Index < NumArguments; ++Index) {
    const char *Argument = Arguments[Index];
    if (preventsCaching(Argument))
      return false;
    if (!isIgnored(Argument, strlen(Argument)))
      Sum.add(Argument);
    Compiles |= isOneOf(Argument, {"-c", "-S"});
    if (IsDriver || Index + 1 == NumArguments)
      continue;
    // These two only copy the driver's command into the output.
    if (isOneOf(Argument, {"-record-command-line", "-dwarf-debug-flags"}))
      ++Index;
    else if (!strcmp(Argument, "-o") && !strcmp(Arguments[++Index], "-"))
      Sum.add("-");
    else if (!strcmp(Argument, "-o"))
      MainOutput = Arguments[Index];
  }
  // A shell may pass the variables on in any order.
  Key = Sum.Value;
  for (char **Variable = environ; *Variable; ++Variable)
    if (Hash One; affectsCompilers(*Variable)) {
      addVariable(One, *Variable);
      Key += One.Value;
    }
  return Compiles;
}

bool Command::entryIn(const char *Folder, char (&Path)[PATH_MAX]) const {
  return snprintf(Path, PATH_MAX, "%s/%016" PRIx64, Folder, Key) < PATH_MAX;
}

} // namespace loopreport::overlay
