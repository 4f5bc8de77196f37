//===- Pointers.cpp - The variables that streams start from ---------------===//

#include "tools/binary/Pointers.h"

using namespace llvm;

namespace loopreport::binary {

void findStreamVariables(MutableArrayRef<machine::AnalysedLoop> Loops,
                         machine::Function &Code,
                         const FunctionSource &Source) {
  std::multimap<machine::SymbolId, const VariableLocation *> ByPointer;
  for (const VariableLocation &Location : Source.Locations)
    if (std::optional<machine::SymbolId> Pointer =
            Location.Register
                ? Code.pointerAt(Location.Address, *Location.Register,
                                 Location.Offset)
                : Code.pointerInArgument(Location.Offset.value_or(0)))
      ByPointer.emplace(*Pointer, &Location);

  for (machine::AnalysedLoop &Loop : Loops)
    for (machine::Stream &Stream : Loop.Code.Streams)
      for (machine::SymbolId Pointer : Stream.Pointers)
        for (const VariableLocation *Location :
             make_second_range(make_range(ByPointer.equal_range(Pointer))))
          if (!is_contained(Stream.Variables, Location->Name) &&
              any_of(Stream.Instructions, [&](uint64_t Address) {
                return Source.holds(Location->Scope,
                                    Source.rowAt(Address).Scope);
              }))
            Stream.Variables.push_back(Location->Name.str());
}

} // namespace loopreport::binary
