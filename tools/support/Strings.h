//===- Strings.h - Showing names that may hold anything ---------*- C++ -*-===//
//
// Paths, symbols and source lines are bytes from outside. They pass through
// printable() before they reach a terminal.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_SUPPORT_STRINGS_H
#define LOOPREPORT_TOOLS_SUPPORT_STRINGS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace loopreport {

/// Spells control characters, and bytes that are not UTF-8, as `\xNN`.
std::string printable(llvm::StringRef Bytes);

/// The columns that printable text takes on a terminal.
size_t columns(llvm::StringRef Text);

/// Printable text cut to Width, with "..." for its lost end or start.
std::string elideEnd(llvm::StringRef Text, size_t Width);
std::string elideStart(llvm::StringRef Text, size_t Width);

/// Printable text in lines of at most Width, broken at spaces where it can be.
std::vector<std::string> wrap(llvm::StringRef Text, size_t Width);

/// Prints a line on standard error, after the program's name.
void complain(llvm::StringRef Message);

/// A demangled name without return type, template arguments or parameters.
std::string shortFunctionName(llvm::StringRef Name);

/// The same without its namespace or class, as every compiler gives it.
std::string bareFunctionName(llvm::StringRef Name);

/// Words is separated by spaces.
bool isOneOf(llvm::StringRef Text, llvm::StringRef Words);
bool startsAsOneOf(llvm::StringRef Text, llvm::StringRef Words);

bool isIdentifierCharacter(char Character);
/// Whether Text can name a variable, a macro or a placeholder.
bool isIdentifier(llvm::StringRef Text);

/// The name that is the fewest edits from Typed. Names is not empty.
llvm::StringRef nearest(llvm::StringRef Typed,
                        llvm::ArrayRef<llvm::StringRef> Names);

/// The last Components of Path, or all of it.
llvm::StringRef pathEnd(llvm::StringRef Path, size_t Components);
/// How many of their last components two paths share.
size_t sharedEnd(llvm::StringRef A, llvm::StringRef B);

/// "1 entry", "1,000 entries"
std::string counted(uint64_t Number, llvm::StringRef One, llvm::StringRef Many);

/// The fewest digits that read back as Number.
std::string exactDigits(double Number);

/// The time in UTC, in a format of strftime. By default "2026-01-31T12:00:00Z".
std::string currentDate(const char *Format = "%FT%TZ");

/// Puts a backslash before each character that is in Special.
std::string backslashed(llvm::StringRef Text, llvm::StringRef Special);

std::string shellQuote(llvm::StringRef Word);

/// Words as one would type them, quoted only where a shell needs it.
std::string commandLine(llvm::ArrayRef<std::string> Words);
/// Splits Line as a shell would, but expands nothing.
std::vector<std::string> splitWords(llvm::StringRef Line);

} // namespace loopreport

#endif // LOOPREPORT_TOOLS_SUPPORT_STRINGS_H
