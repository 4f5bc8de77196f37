//===- Translator.cpp - The translation of x86-64 code --------------------===//

#include "tools/explain/Translator.h"

#include "tools/explain/x86/Reader.h"
#include "tools/machine/Architecture.h"

#include "llvm/ADT/DenseMap.h"

#include <unordered_map>

using namespace llvm;
using loopreport::machine::Flow;

namespace loopreport::explain {
namespace x86 {
namespace {

using Treatment = Original::Treatment;

/// A record then fits well within the page that guards the trace's end.
constexpr size_t MostInstructions = 32;
constexpr size_t LongestInstruction = 15;
/// More than any block's translation takes.
constexpr uint64_t RoomForBlock = 8192;
/// A trap costs as much as translating several blocks, so each also translates
/// this many of those that may come next.
constexpr unsigned BlocksAhead = 4;
/// A block borrows two of R8 to R15, which no instruction but `syscall` uses
/// without naming them.
constexpr uint16_t Borrowable = 0xff00;

greg_t &programCounter(sandbox::Context &Thread) {
  return Thread.Registers.uc_mcontext.gregs[REG_RIP];
}

Address addressOf(const machine::MemoryOperand &Memory) {
  return {gprOf(Memory.Base), Memory.Offset, gprOf(Memory.Index), Memory.Scale};
}

class BlockTranslator final : public Translator {
public:
  BlockTranslator(const Snapshot &Paused, Sandbox &Copy)
      : Paused(Paused), Copy(Copy), State(Copy.shared()),
        Isa(machine::x86Architecture().createDecoder()),
        Out(State.Code, Copy.addressOf(State.Code)) {
    DeadEnd = emitTrap();
    UnknownTarget = emitTrap();
    std::ranges::fill(State.JumpTable, UnknownTarget);
    // Takes the target in RAX, whose own value is in its slot.
    Dispatcher = Out.here();
    spill(Rcx);
    spill(Rdx);
    Out.lowWordOfRaxToRcx();
    Out.lea(Rdx, Copy.addressOf(State.JumpTable));
    Out.jump(Address{Rdx, 0, Rcx, sizeof(uint64_t)});
  }

  void start(sandbox::Context &Thread) override {
    programCounter(Thread) = translateAhead(programCounter(Thread));
  }

  bool passTrap(sandbox::Context &Thread) override {
    greg_t &At = programCounter(Thread);
    if (static_cast<uint64_t>(At) == UnknownTarget) {
      At = addJumpTarget(Thread.Registers.uc_mcontext.gregs[REG_RAX]);
      return true;
    }
    auto Exit = TargetOfExit.find(At);
    if (Exit == TargetOfExit.end())
      return false;
    uint64_t Target = Exit->second;
    Out.at(At).jump(translateAhead(Target));
    return true;
  }

  /// The fault is at the first store of a record, just after the cursor's load.
  void passFullTrace(sandbox::Context &Thread) override {
    programCounter(Thread) -= Assembler::SlotLoadBytes;
  }

  std::optional<sandbox::FinishLine>
  finishLineAt(const Block &Block) const override {
    sandbox::FinishLine Line = {};
    Line.Address = Block.Address;
    Line.StubAddress = Paused.freePageNear(Block.Address);
    if (AbsoluteDifference(Line.StubAddress, Line.Address) >= 1 << 30)
      return std::nullopt;
    Assembler(Line.Jump, Line.Address).jump(Line.StubAddress);

    Assembler Stub(Line.Stub, Line.StubAddress);
    Address Left = {NoGpr, offsetof(sandbox::Countdown, PassesLeft)};
    Address Saved = {NoGpr, offsetof(sandbox::Countdown, SavedRegister)};
    Stub.bytes(Assembler::GsPrefix);
    Stub.store(Saved, Rcx);
    Stub.bytes(Assembler::GsPrefix);
    Stub.load(Rcx, Left);
    Stub.lea(Rcx, Address{Rcx, -1});
    Stub.bytes(Assembler::GsPrefix);
    Stub.store(Left, Rcx);
    Assembler Test = Stub;
    Stub.skipIfRcxZero(0);
    uint64_t AfterTest = Stub.here();
    Stub.bytes(Assembler::GsPrefix);
    Stub.load(Rcx, Saved);
    SmallVector<uint8_t, 32> Moved(
        Block.MovableBytes - (Block.MovableCallee ? Assembler::JumpBytes : 0));
    Stub.bytes(Paused.read(Block.Address, Moved));
    uint64_t After = Block.Address + Block.MovableBytes;
    if (Block.MovableCallee)
      Stub.pushConstant(After);
    Stub.jump(Block.MovableCallee ? Block.MovableCallee : After);
    Test.skipIfRcxZero(Stub.here() - AfterTest);
    Stub.bytes(Assembler::Trap);
    return Line;
  }

private:
  uint64_t slotOf(Gpr Register) const {
    return Copy.addressOf(&State.Spilled.Registers[Register]);
  }
  void spill(Gpr Register) { Out.store(slotOf(Register), Register); }
  void reload(Gpr Register) { Out.load(Register, slotOf(Register)); }

  bool isFull() const {
    return Out.here() + RoomForBlock > Copy.addressOf(std::end(State.Code));
  }

  uint64_t emitTrap() {
    uint64_t At = Out.here();
    Out.bytes(Assembler::Trap);
    return At;
  }

  /// A jump to Target's translation, or a trap with room for that jump.
  void emitExit(uint64_t Target) {
    if (uint64_t Known = Translations.lookup(Target))
      return Out.jump(Known);
    OpenExits.push_back(emitTrap());
    TargetOfExit[OpenExits.back()] = Target;
    Out.bytes({0, 0, 0});
  }

  /// Puts a test for Target at the head of its chain in the jump table.
  uint64_t addJumpTarget(uint64_t Target) {
    uint64_t Translation = translateAhead(Target);
    if (isFull())
      return DeadEnd;
    uintptr_t &Head = State.JumpTable[static_cast<uint16_t>(Target)];
    uint64_t Test = Out.here();
    Out.loadConstant(Rcx, -Target);
    Out.lea(Rcx, Address{Rcx, 0, Rax});
    Out.skipIfRcxZero(Assembler::JumpBytes);
    Out.jump(Head);
    for (Gpr Register : {Rax, Rcx, Rdx})
      reload(Register);
    Out.jump(Translation);
    return Head = Test;
  }

  uint64_t translateAhead(uint64_t Target) {
    OpenExits.clear();
    uint64_t Translation = translate(Target);
    for (size_t Next = 0;
         Next < std::min<size_t>(OpenExits.size(), BlocksAhead); ++Next) {
      uint64_t Exit = OpenExits[Next];
      uint64_t Ahead = translate(TargetOfExit[Exit]);
      Out.at(Exit).jump(Ahead);
    }
    return Translation;
  }

  /// Reads up to the first instruction that is not simply copied, while two
  /// registers stay free to borrow.
  std::vector<Original> readBlock(uint64_t At, uint16_t &Free) {
    uint8_t Buffer[MostInstructions * LongestInstruction];
    ArrayRef<uint8_t> Bytes = Paused.read(At, Buffer);
    std::vector<Original> Body;
    while (Body.size() < MostInstructions) {
      Original Next = readInstruction(*Isa, Bytes, At);
      if (popcount<uint16_t>(Free & ~Next.Uses) < 2)
        break;
      Free &= ~Next.Uses;
      Bytes = Bytes.drop_front(Next.Bytes.size());
      At = Next.Decoded.end();
      Body.push_back(std::move(Next));
      if (Body.back().Gets != Treatment::Copy)
        break;
    }
    return Body;
  }

  static Block describe(ArrayRef<Original> Body, uint64_t At) {
    Block New;
    New.Address = At;
    New.End = Body.back().Decoded.end();
    for (const Original &Instruction : Body) {
      New.Instructions.push_back(Instruction.Decoded.Address);
      append_range(New.Operands, Instruction.Operands);
    }
    const machine::Instruction &Last = Body.back().Decoded;
    if (Body.back().Gets == Treatment::Yield)
      New.Ends = Block::Ending::Pause;
    else if (Last.Goes == Flow::Branch)
      New.Ends = Block::Ending::Branch;
    else if ((Last.Goes == Flow::Jump || Last.Goes == Flow::Call) &&
             !Last.Target)
      New.Ends = Block::Ending::IndirectJump;
    for (const Original &Instruction : Body) {
      if (Instruction.Decoded.Goes == Flow::Call &&
          Instruction.Decoded.Target &&
          Instruction.Bytes.size() == Assembler::JumpBytes)
        New.MovableCallee = Instruction.Decoded.Target;
      else if (Instruction.Gets != Treatment::Copy || Instruction.isRelative())
        break;
      if (uint64_t Bytes = Instruction.Decoded.end() - At;
          Bytes >= Assembler::JumpBytes) {
        New.MovableBytes = Bytes;
        break;
      }
    }
    return New;
  }

  uint64_t translate(uint64_t At) {
    // DenseMap keeps the two highest numbers for itself.
    if (!Paused.mappingAt(At))
      return DeadEnd;
    if (uint64_t Known = Translations.lookup(At))
      return Known;
    if (isFull())
      return DeadEnd;
    uint64_t Translation = Translations[At] = Out.here();
    uint16_t Free = Borrowable;
    std::vector<Original> Body = readBlock(At, Free);
    Cursor = Gpr(countr_zero(Free));
    Scratch = Gpr(Log2_32(Free));
    Block New = describe(Body, At);
    unsigned Words = 1;
    for (const Operand &Operand : New.Operands)
      Words += Operand.words();

    spill(Cursor);
    spill(Scratch);
    Out.load(Cursor, Copy.addressOf(&State.TraceCursor));
    // The last word is written first, so that a full trace faults at once.
    Out.store(word(Words - 1), Cursor);
    Out.storeConstant(word(0), static_cast<int32_t>(Blocks.size()));
    NextWord = 1;
    for (const Original &Instruction : Body)
      if (Instruction.Gets == Treatment::Copy)
        emitCopy(Instruction);
    Out.lea(Cursor, word(Words));
    Out.store(Copy.addressOf(&State.TraceCursor), Cursor);
    reload(Cursor);
    reload(Scratch);
    emitEnding(Body.back());
    Blocks.push_back(std::move(New));
    return Translation;
  }

  Address word(unsigned Index) const {
    return {Cursor, static_cast<int64_t>(Index * sizeof(uint64_t))};
  }
  void record(Gpr Register) { Out.store(word(NextWord++), Register); }

  void recordLanes(const machine::Instruction &I, const Operand &Gather) {
    constexpr machine::Reg FirstMask = machine::FirstVector + 32;
    // AVX-512 has a mask register. AVX2 has a vector, which it also writes.
    const auto *Mask =
        find_if(I.Reads, [](machine::Reg Read) { return Read >= FirstMask; });
    bool Evex = Mask != I.Reads.end();
    if (Evex)
      Out.loadMask(Scratch, *Mask - FirstMask);
    else
      Out.loadSignBits(Scratch, I.Writes[1] - machine::FirstVector,
                       Gather.Bytes == sizeof(double));
    record(Scratch);
    Out.storeVector(word(NextWord), I.Memory->Index - machine::FirstVector,
                    Evex);
    NextWord += Operand::GatherWords - 2;
  }

  void emitCopy(const Original &Instruction) {
    const machine::Instruction &I = Instruction.Decoded;
    for (const Operand &Operand : Instruction.Operands) {
      if (Operand.Is == Operand::Kind::String) {
        record(Operand.Flags & format::TracedAccess::Stores ? Rdi : Rsi);
        record(Rcx);
        continue;
      }
      if (Instruction.isRelative())
        Out.loadConstant(Scratch, Instruction.Absolute);
      else
        Out.lea(Scratch, addressOf(*I.Memory));
      record(Scratch);
      if (Operand.Is == Operand::Kind::Gather)
        recordLanes(I, Operand);
    }
    if (!Instruction.isRelative())
      return Out.bytes(Instruction.Bytes);
    spill(Instruction.Base);
    Out.loadConstant(Instruction.Base, Instruction.Absolute);
    Out.bytes(Instruction.Rebased);
    reload(Instruction.Base);
  }

  /// The branch itself, aimed past the exit for its fall-through.
  void emitBranch(const Original &Branch) {
    ArrayRef<uint8_t> Bytes = Branch.Bytes;
    bool IsNear = Bytes.size() >= 6 && Bytes.end()[-6] == 0x0f;
    Out.bytes(Bytes.drop_back(IsNear ? 4 : 1));
    if (IsNear)
      Out.value<int32_t>(Assembler::JumpBytes);
    else
      Out.value<int8_t>(Assembler::JumpBytes);
    emitExit(Branch.Decoded.end());
    emitExit(Branch.Decoded.Target);
  }

  void loadTargetIntoRax(const Original &Transfer) {
    const machine::Instruction &I = Transfer.Decoded;
    if (I.Goes == Flow::Return)
      return Out.popRax();
    if (!I.Memory)
      return Out.lea(Rax, Address{gprOf(I.Reads.front())});
    if (Transfer.isRelative())
      Out.loadConstant(Rax, Transfer.Absolute);
    if (I.Memory->ThreadLocal)
      Out.bytes(Assembler::FsPrefix);
    Out.load(Rax, Transfer.isRelative() ? Address{Rax} : addressOf(*I.Memory));
  }

  void emitTransfer(const Original &Transfer) {
    const machine::Instruction &I = Transfer.Decoded;
    if (I.Goes == Flow::Branch)
      return emitBranch(Transfer);
    if (!I.Target) {
      spill(Rax);
      loadTargetIntoRax(Transfer);
    }
    if (I.Goes == Flow::Call)
      Out.pushConstant(I.end());
    if (I.Target)
      emitExit(I.Target);
    else
      Out.jump(Dispatcher);
  }

  void emitEnding(const Original &Last) {
    if (Last.Gets == Treatment::Transfer)
      return emitTransfer(Last);
    if (Last.Gets == Treatment::Unsupported)
      return Out.jump(DeadEnd);
    if (Last.Gets == Treatment::SystemCall)
      Out.bytes(Last.Bytes);
    if (Last.Gets == Treatment::Yield)
      Out.bytes(Assembler::Breakpoint);
    emitExit(Last.Decoded.end());
  }

  const Snapshot &Paused;
  Sandbox &Copy;
  sandbox::Shared &State;
  std::unique_ptr<machine::Isa> Isa;
  Assembler Out;
  /// Two traps, and the code that looks a target up.
  uint64_t DeadEnd;
  uint64_t UnknownTarget;
  uint64_t Dispatcher;
  /// By the program's address.
  DenseMap<uint64_t, uint64_t> Translations;
  /// The program's address that each exit's trap stands for. OpenExits has the
  /// traps that were made since the last one was reached.
  std::unordered_map<uint64_t, uint64_t> TargetOfExit;
  std::vector<uint64_t> OpenExits;

  /// The registers that the current block borrows, and its record's next word.
  Gpr Cursor = NoGpr;
  Gpr Scratch = NoGpr;
  unsigned NextWord = 0;
};

uint32_t &mxcsr(sandbox::Context &Thread) {
  return reinterpret_cast<fpregset_t>(Thread.Vectors)->mxcsr;
}

} // namespace
} // namespace x86

std::unique_ptr<Translator> Translator::create(const Snapshot &Paused,
                                               Sandbox &Copy) {
  return std::make_unique<x86::BlockTranslator>(Paused, Copy);
}

bool takeSubnormalFlags(sandbox::Context &Thread) {
  constexpr uint32_t DenormalOrUnderflow = 0x12;
  uint32_t &Status = x86::mxcsr(Thread);
  return std::exchange(Status, Status & ~DenormalOrUnderflow) &
         DenormalOrUnderflow;
}

void flushSubnormals(sandbox::Context &Thread) {
  constexpr uint32_t FlushToZeroAndDenormalsAreZero = 0x8040;
  x86::mxcsr(Thread) |= FlushToZeroAndDenormalsAreZero;
}

} // namespace loopreport::explain
