//===- ControlFlow.cpp - A function's basic blocks ------------------------===//
//
// Compilers keep data out of the code section, so one sweep decodes it all.
//
//===----------------------------------------------------------------------===//

#include "tools/machine/ControlFlow.h"

#include "tools/machine/JumpTables.h"

#include "llvm/ADT/STLExtras.h"

#include <bitset>

using namespace llvm;

namespace loopreport::machine {

std::optional<uint32_t> ControlFlow::indexOf(uint64_t Address) const {
  auto Found = partition_point(
      Code, [&](const Instruction &I) { return I.Address < Address; });
  if (Found == Code.end() || Found->Address != Address)
    return std::nullopt;
  return Found - Code.begin();
}

ControlFlow disassemble(Isa &Set, const Image &Image, uint64_t Begin,
                        uint64_t End) {
  ControlFlow Function;
  ArrayRef<uint8_t> Bytes = Image.bytesAt(Begin).take_front(End - Begin);
  Function.Code.reserve(Bytes.size() / 3);
  for (size_t At = 0; At < Bytes.size(); At += Function.Code.back().Size)
    Function.Code.push_back(Set.decode(Bytes.drop_front(At), Begin + At));
  return Function;
}

bool mayLoop(ArrayRef<Instruction> Code) {
  return any_of(Code, [&](const Instruction &I) {
    return (I.Goes == Flow::Branch || I.Goes == Flow::Jump) &&
           (!I.Target ||
            (I.Target <= I.Address && I.Target >= Code.front().Address));
  });
}

/// The plugin's test of whether the thread has counters yet is no part of the
/// program. Marks it, and cuts off the block that attaches them.
static void dropAttachTests(ControlFlow &Function, const Image &Image) {
  bool Counts = false;
  for (auto [Number, Attaching] : enumerate(Function.Blocks)) {
    if (none_of(Attaching.instructions(), [&](uint32_t Index) {
          const Instruction &I = Function.Code[Index];
          return I.Goes == Flow::Call && Image.isAttach(I.Target);
        }))
      continue;
    Counts = true;
    erase_if(Attaching.Before, [&, Number = Number](uint32_t From) {
      Block &Testing = Function.Blocks[From];
      if (Testing.Next.size() != 2)
        return false;
      erase(Testing.Next, Number);
      std::bitset<NumRegs> Needed;
      for (uint32_t Index : reverse(Testing.instructions())) {
        Instruction &I = Function.Code[Index];
        I.AddedByPlugin = Index == Testing.last() ||
                          (I.Goes == Flow::Next &&
                           any_of(I.Writes, [&](Reg R) { return Needed[R]; }));
        for (Reg R : I.Writes)
          Needed.reset(R);
        if (!I.AddedByPlugin)
          continue;
        for (Reg R : I.Reads)
          Needed.set(R);
        if (I.Memory && I.Memory->Base > FramePointer)
          Needed.set(I.Memory->Base);
      }
      return true;
    });
  }
  if (Counts)
    for (Instruction &I : Function.Code)
      I.AddedByPlugin |= I.MayTally;
}

void findBlocks(ControlFlow &Function, const Image &Image, Callees &Called) {
  std::vector<Instruction> &Code = Function.Code;
  JumpTables Tables(Function, Image);
  std::map<uint32_t, Indices> Targets;
  std::vector<bool> Starts(Code.size() + 1);
  for (auto [Index, I] : enumerate(Code)) {
    if (I.Goes == Flow::Call)
      Called.narrowWrites(I);
    if (I.Goes == Flow::Call && Called.neverReturns(calleeOf(I)))
      I.Goes = Flow::Trap;
    if (I.Goes == Flow::Next || I.Goes == Flow::Call)
      continue;
    Starts[Index + 1] = true;
    if (I.Goes != Flow::Branch && I.Goes != Flow::Jump)
      continue;
    Indices &Next = Targets[Index];
    if (!calleeOf(I))
      Next = Tables.targetsOf(Index);
    else if (std::optional<uint32_t> Target = Function.indexOf(I.Target))
      Next = {*Target};
    for (uint32_t Target : Next)
      Starts[Target] = true;
  }

  std::vector<Block> &Blocks = Function.Blocks;
  std::vector<uint32_t> BlockOf(Code.size());
  for (uint32_t Index = 0; Index < Code.size(); ++Index) {
    if (Starts[Index] || Index == 0)
      Blocks.emplace_back().Begin = Index;
    Blocks.back().End = Index + 1;
    BlockOf[Index] = Blocks.size() - 1;
  }
  for (auto [Number, Block] : enumerate(Blocks)) {
    Flow Goes = Code[Block.last()].Goes;
    if (Block.End < Code.size() &&
        (Goes == Flow::Next || Goes == Flow::Call || Goes == Flow::Branch))
      Block.Next.push_back(Number + 1);
    if (auto Found = Targets.find(Block.last()); Found != Targets.end())
      for (uint32_t Target : Found->second)
        Block.Next.push_back(BlockOf[Target]);
    sort(Block.Next);
    Block.Next.erase(llvm::unique(Block.Next), Block.Next.end());
    for (uint32_t Next : Block.Next)
      Blocks[Next].Before.push_back(Number);
  }
  dropAttachTests(Function, Image);
}

} // namespace loopreport::machine
