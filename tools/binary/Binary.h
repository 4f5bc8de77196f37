//===- Binary.h - What a module's ELF file says -----------------*- C++ -*-===//
//
// Loop facts, the version that each instruction belongs to, what those
// instructions are, and names. Addresses are the file's virtual addresses.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_BINARY_BINARY_H
#define LOOPREPORT_TOOLS_BINARY_BINARY_H

#include "passes/facts/Facts.h"
#include "tools/machine/Cpus.h"
#include "tools/machine/Figures.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <set>

namespace loopreport::profile {
struct Module;
struct Profile;
} // namespace loopreport::profile

namespace loopreport::binary {

/// A function that has loops.
struct Function {
  facts::Function Facts;
  /// 0 if it has no code.
  uint64_t Address = 0;
  /// The index of its first counter in a block of the module's counters.
  std::optional<uint64_t> FirstSlot;
  /// Whether Binary::Tags covers it, so that its loops can be timed.
  bool Tagged = false;
  /// Whether Facts come from its machine code and DWARF, not from the plugin.
  bool Recovered = false;
  /// Whether it has no symbol, and goes by its module and offset.
  bool Nameless = false;
  /// The figures of each version's machine code, by its tag.
  std::map<uint32_t, std::shared_ptr<const machine::Figures>> Code;
  /// The widest vectors that its code is measured against; 0 if it was not
  /// read.
  uint32_t VectorBits = 0;
};

/// Instructions that carry one tag.
struct TagRange {
  uint64_t Begin = 0;
  uint64_t End = 0;
  uint32_t Function = 0; ///< Index into Binary::Functions.
  uint32_t Tag = 0;
};

struct Region {
  std::string File;
  uint32_t First = 0;
  uint32_t Last = 0;

  bool operator==(const Region &) const = default;
};

struct Symbol {
  uint64_t Begin = 0;
  uint64_t End = 0;
  /// Mangled; empty for a function known only from its unwind entry.
  std::string Name;
  /// Where its body starts; Line is 0 if unknown.
  std::string File;
  uint32_t Line = 0;
  /// Its own lines and those inlined into it, if it was sampled.
  std::vector<Region> Regions = {};
  /// Whether its loops, if it has any, are known.
  bool Analysed = false;
  /// The demangled names of what was inlined into it, if it was sampled.
  std::set<std::string> Inlined = {};
  /// Its name in the source, if it was sampled and Name does not tell.
  std::string Declared = {};
  /// For blocks that Clang moved away from their function, where that starts.
  uint64_t PartOf = 0;
};

/// One way in which some of a module's code was compiled.
struct Build {
  std::string Module;
  std::string Compiler;
  /// Empty if unknown.
  std::string Flags;
  uint64_t Samples = 0;
};

/// One level of the calls that were inlined around an instruction.
struct InlinedFrame {
  /// Demangled; empty for the function that holds the instruction.
  std::string Function;
  /// Of the instruction, or of the call of the next level in.
  facts::SourcePosition Where;
};

/// The code of a function outside its loops.
struct Body {
  /// Only its files, and how it was compiled.
  facts::Function Built;
  std::shared_ptr<const machine::Figures> Code;
  uint64_t Paths = 0;
  std::vector<machine::Line> Listing;
};

struct Binary {
  llvm::Triple::ArchType Kind = llvm::Triple::UnknownArch;
  std::vector<Function> Functions;
  /// Both in order of address.
  std::vector<TagRange> Tags;
  std::vector<Symbol> Symbols;
  /// The mangled name that a calling frame's instruction calls, where certain.
  std::map<uint64_t, std::string> Callees;
  /// What could not be read and what to do about it; empty if all was well.
  std::string Problem;
  /// Whether the user built it, by all signs.
  bool IsUsers = false;
  /// Empty unless it is the user's.
  std::vector<Build> Builds;
  /// Disassembles a version, given an index into Functions and its tag.
  std::function<std::vector<machine::Line>(uint32_t, uint32_t)> List;
  /// Of the function at an address, with its listing if that is asked for. See
  /// machine::Function::readBody.
  std::function<std::optional<Body>(uint64_t, bool)> ReadBody;
  /// The user's line that an instruction belongs to.
  std::function<facts::SourcePosition(uint64_t)> Locate;
  /// Innermost first; empty without debug information.
  std::function<std::vector<InlinedFrame>(uint64_t)> FramesAt;
};

/// The element of Ranges, which is in order of address, that holds Address.
template <typename Vector> auto *rangeAt(Vector &Ranges, uint64_t Address) {
  auto After = std::partition_point(
      Ranges.begin(), Ranges.end(),
      [&](const auto &Range) { return Range.Begin <= Address; });
  bool Holds = After != Ranges.begin() && Address < std::prev(After)->End;
  return Holds ? &*std::prev(After) : nullptr;
}

struct KnownModule;
/// By a text that identifies a module's file and the settings that it is read
/// with.
using KnownModules = std::map<std::string, std::shared_ptr<KnownModule>>;

struct Settings {
  /// The CPU to model, or why there is none. Without either, each function gets
  /// the one that it was built for.
  std::optional<machine::Cpu> Cpu;
  std::string WhyNoCpu;
  /// 0 to take what each function was built for.
  uint32_t VectorBits = 0;
  /// Where else to look for separate debug files.
  std::vector<std::string> DebugDirectories;
  /// Set where several profiles are read, so that they share the analysis of
  /// their modules.
  std::shared_ptr<KnownModules> Known;
};

/// Adds the CPU that ran the profile, unless Given names one.
Settings settingsFor(const profile::Profile &Profile, Settings Given);

struct Request : Settings {
  /// The samples at each address, in any frame of the stack; and the addresses
  /// that are calls.
  std::map<uint64_t, uint64_t> Samples = {};
  std::set<uint64_t> Calls = {};
  /// Whether to analyse the whole module, even if it is a system library.
  bool Static = false;
};

/// Path is Module's file, or a copy. Fails unless it is an x86-64 ELF file with
/// Module's build ID, if that is given.
llvm::Expected<Binary> load(llvm::StringRef Path, const profile::Module &Module,
                            const Request &Request);

/// One Binary for each of the profile's modules; empty where it has no file.
std::vector<Binary> loadModules(const profile::Profile &Profile,
                                const Settings &Settings);

/// `libfoo.so+0x1a40`
std::string offsetName(llvm::StringRef ModulePath, uint64_t Address);

} // namespace loopreport::binary

#endif // LOOPREPORT_TOOLS_BINARY_BINARY_H
