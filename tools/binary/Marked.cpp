//===- Marked.cpp - The measured region of a sweep's kernel ---------------===//

#include "tools/binary/Marked.h"

#include "tools/binary/ModuleImage.h"
#include "tools/machine/Region.h"

using namespace llvm;

namespace loopreport::binary {

Expected<std::vector<machine::Instruction>> readMarkedStep(StringRef Path,
                                                           machine::Isa &Set) {
  Expected<OpenElf> Opened = openElf(Path, "");
  if (!Opened)
    return Opened.takeError();
  const ElfFile &File = *Opened->File;
  std::set<uint64_t> Begins;
  std::set<uint64_t> Ends;
  std::set<StringRef> Lines;
  for (object::ELFSymbolRef Symbol : File.symbols()) {
    StringRef Name = orDefault(Symbol.getName());
    if (Name.starts_with("loopreport_step_end_"))
      Ends.insert(orDefault(Symbol.getAddress()));
    if (Name.consume_front("loopreport_step_begin_")) {
      Begins.insert(orDefault(Symbol.getAddress()));
      Lines.insert(Name.split('_').first);
    }
  }
  if (Lines.size() > 1)
    return createStringError("the program has more than one PROFILE_FUNCTION");
  if (Begins.empty())
    return createStringError(
        "the program has no PROFILE_FUNCTION, or its symbols were stripped");
  std::vector<Symbol> Symbols = readSymbols(File, File);
  return machine::regionFrom(Set, ModuleImage(File, Symbols), *Begins.begin(),
                             Ends);
}

} // namespace loopreport::binary
