//===- Placeholders.h - Filling <names> into shell text ---------*- C++ -*-===//
//
// A value is quoted to suit the place where it lands, so that it stays text:
//
//   cat <dataset> "<dataset>/in"   becomes   cat 'a $b' "a \$b/in"
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_CONFIG_PLACEHOLDERS_H
#define LOOPREPORT_TOOLS_CONFIG_PLACEHOLDERS_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"

#include <map>
#include <set>
#include <string>

namespace loopreport::config {

/// Text for a shell, and how much of a shell it needs.
struct ShellText {
  std::string Text;
  /// Whether it has redirections, expansions or other than plain words.
  bool NeedsShell = false;
  /// Whether it has several commands, as a pipeline does.
  bool Compound = false;
};

class Placeholders {
public:
  void setText(const std::string &Name, std::string Value) {
    Values[Name] = {std::move(Value), false};
  }
  /// A command is quoted only if it lands between quotes.
  void setCommand(const std::string &Name, std::string Value) {
    Values[Name] = {std::move(Value), true};
  }
  bool has(const std::string &Name) const { return Values.contains(Name); }
  bool wasUsed(const std::string &Name) const { return Used.contains(Name); }

  /// An error for text of several lines starts with the line.
  llvm::Expected<ShellText> fill(llvm::StringRef Text);
  /// For text that no shell reads.
  llvm::Expected<std::string> fillPath(llvm::StringRef Text);

private:
  struct Value {
    std::string Text;
    bool IsCommand = false;
  };

  llvm::Expected<Value> use(llvm::StringRef Name);

  std::map<std::string, Value> Values;
  std::set<std::string> Used;
};

} // namespace loopreport::config

#endif // LOOPREPORT_TOOLS_CONFIG_PLACEHOLDERS_H
