//===- Section.h - A table of a YAML file, with `--set` ---------*- C++ -*-===//
//
// A key that nobody asks for is reported with the nearest that somebody did. As
// in Values.h, a refusal is an exception, here with the key's whole name.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_CONFIG_SECTION_H
#define LOOPREPORT_TOOLS_CONFIG_SECTION_H

#include "tools/config/Values.h"

#include "llvm/ADT/STLFunctionalExtras.h"

namespace loopreport::config {

/// `--set a.b=text`
struct Override {
  std::string Key;
  Node Value;
};

/// What the sections of one file share.
struct Source {
  std::string Path;
  std::vector<Override> Overrides;
  std::vector<std::string> Warnings;
  /// Whether an unknown or repeated key is refused, not warned of.
  bool IsStrict = false;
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

  /// Calls Read with the key's value, unless that is missing or null.
  void read(llvm::StringRef Key, llvm::function_ref<void(const Node &)> Read);
  /// These leave Into alone in that case.
  void read(llvm::StringRef Key, std::string &Into);
  void read(llvm::StringRef Key, bool &Into);
  void read(llvm::StringRef Key, uint64_t &Into, uint64_t Least, uint64_t Most);
  void read(llvm::StringRef Key, std::vector<std::string> &Into);
  /// Calls Read even if the table is missing, and then sees to unknown keys.
  void enter(llvm::StringRef Key, llvm::function_ref<void(Section &)> Read);
  /// The same for each table of a list; one table is a list of one.
  void enterEach(llvm::StringRef Key, llvm::function_ref<void(Section &)> Read);
  void accept(llvm::ArrayRef<llvm::StringRef> Keys);

  /// `FILE:LINE: a.b`, or `--set a.b`.
  std::string where(llvm::StringRef Key) const;
  [[noreturn]] void refuse(llvm::StringRef Key, const llvm::Twine &Why) const;
  void warn(llvm::StringRef Key, const llvm::Twine &Why);

  /// Warns of the file's unknown keys, and refuses those of `--set`.
  void finish();

private:
  struct Member {
    std::string Key;
    /// Assigning to a Node would change the one that it stood for.
    std::shared_ptr<const Node> Value;
    YAML::Mark At;
    bool IsSet;
  };

  const Member *find(llvm::StringRef Key) const;
  void put(Member Added);
  void addMembers(const Node &Table, bool IsSet, unsigned Depth);

  Source &From;
  std::string Prefix;
  /// Stands for a key that is missing.
  YAML::Mark Start;
  std::vector<Member> Members;
  std::vector<std::string> Asked;
  std::vector<std::string> Entered;
  std::vector<std::string> Removed;
};

} // namespace loopreport::config

#endif // LOOPREPORT_TOOLS_CONFIG_SECTION_H
