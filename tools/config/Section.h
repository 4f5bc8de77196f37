//===- Section.h - A table of a YAML file, with `--set` ---------*- C++ -*-===//
//
// Run configs, suites and sweep files are all read through this class:
//
//   From.read("warmup", Into.Warmups, 0, MaxSamples);
//   From.read("budget", Into.BudgetSeconds, seconds);
//   From.finish();
//
// The keys that the reader asks for are the valid ones, and finish() reports
// any other with the nearest valid name. As in Values.h, a refusal is an
// exception, which here starts with the key's full name.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_CONFIG_SECTION_H
#define LOOPREPORT_TOOLS_CONFIG_SECTION_H

#include "tools/config/Values.h"

#include "llvm/ADT/STLExtras.h"

namespace loopreport::config {

/// `--set a.b=text`
struct Override {
  std::string Key;
  Node Value;
};

enum class FileKind : uint8_t {
  /// An unknown or repeated key gets a warning.
  Sweep,
  /// It is refused.
  Suite,
  /// It is refused too. An empty value counts as missing, and a refusal gives
  /// the line of the value, as one key can hold a long list.
  RunConfig
};

/// What the sections of one file share.
struct Source {
  std::string Path;
  std::vector<Override> Overrides;
  std::vector<std::string> Warnings;
  FileKind Kind = FileKind::Sweep;
  /// What a message puts before the key of an override.
  std::string OverrideOption = "--set ";
};

class Section {
public:
  /// Value is a table, or empty. Its keys' names start with Prefix.
  Section(Source &From, const Node &Value, std::string Prefix = "",
          bool IsSet = false);

  /// In the file's order.
  std::vector<std::string> keys() const;
  bool has(llvm::StringRef Key) const { return find(Key) != nullptr; }
  bool isTable(llvm::StringRef Key) const;
  /// Whether Key has been read or accepted.
  bool isKnown(llvm::StringRef Key) const {
    return llvm::is_contained(Asked, Key);
  }
  /// The line of a key that the file has, from 1.
  unsigned line(llvm::StringRef Key) const { return find(Key)->At.line + 1; }

  /// Calls Read with the key's value, unless that is missing or null.
  void read(llvm::StringRef Key, llvm::function_ref<void(const Node &)> Read);
  /// These leave Into unchanged if the value is missing or null.
  template <typename T, typename Parser>
  void read(llvm::StringRef Key, T &Into, Parser Parse) {
    read(Key, [&](const Node &Value) { Into = Parse(Value); });
  }
  void read(llvm::StringRef Key, std::string &Into);
  void read(llvm::StringRef Key, bool &Into);
  void read(llvm::StringRef Key, uint64_t &Into, uint64_t Least, uint64_t Most);
  void read(llvm::StringRef Key, std::vector<std::string> &Into);
  /// Calls Read even if the table is missing, and then finishes the table.
  void enter(llvm::StringRef Key, llvm::function_ref<void(Section &)> Read);
  /// The same for each table of a list; one table is a list of one.
  void enterEach(llvm::StringRef Key, llvm::function_ref<void(Section &)> Read);
  /// Makes Keys valid without reading them.
  void accept(llvm::ArrayRef<llvm::StringRef> Keys);

  /// `FILE:LINE: a.b`, or `--set a.b`.
  std::string where(llvm::StringRef Key) const;
  [[noreturn]] void refuse(llvm::StringRef Key, const llvm::Twine &Why) const;
  void warn(llvm::StringRef Key, const llvm::Twine &Why);

  /// Reports the keys that were never asked for. An override is always refused.
  void finish();

private:
  struct Member {
    std::string Key;
    /// A pointer, since assigning to a YAML::Node changes the document.
    std::shared_ptr<const Node> Value;
    YAML::Mark At;
    bool IsSet;
  };

  const Member *find(llvm::StringRef Key) const;
  void put(Member Added);
  void addMembers(const Node &Table, bool IsSet, unsigned Depth);

  Source &From;
  std::string Prefix;
  /// The table's position, for messages about a key that is missing.
  YAML::Mark Start;
  std::vector<Member> Members;
  std::vector<std::string> Asked;
  std::vector<std::string> Entered;
  std::vector<std::string> Removed;
};

} // namespace loopreport::config

#endif // LOOPREPORT_TOOLS_CONFIG_SECTION_H
