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
  for (object::ELFSymbolRef Each : File.symbols())
    if (StringRef Name = orDefault(Each.getName());
        Name.consume_front("loopreport_step_"))
      (Name.starts_with("begin") ? Begins : Ends)
          .insert(orDefault(Each.getAddress()));
  if (Begins.empty())
    return createStringError(
        "the program has no PROFILE_FUNCTION, or its symbols were stripped");
  std::vector<Symbol> Symbols = readSymbols(File, File);
  return machine::regionFrom(Set, ModuleImage(File, Symbols), *Begins.begin(),
                             Ends);
}

} // namespace loopreport::binary
