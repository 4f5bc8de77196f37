//===- FrameRules.cpp - How to find a frame's caller ----------------------===//

#include "runtime/unwind/FrameRules.h"
#include "runtime/support/Text.h"
#include "runtime/unwind/Cursor.h"

namespace loopreport::rt {
namespace {

using Place = Rule::Place;

/// DW_CFA_*. The last three hold an operand in their low six bits.
enum Instruction : uint8_t {
  Nop = 0x00,
  SetLoc = 0x01,
  AdvanceLoc1 = 0x02,
  AdvanceLoc2 = 0x03,
  AdvanceLoc4 = 0x04,
  OffsetExtended = 0x05,
  RestoreExtended = 0x06,
  Undefined = 0x07,
  SameValue = 0x08,
  InRegister = 0x09,
  RememberState = 0x0a,
  RestoreState = 0x0b,
  DefCfa = 0x0c,
  DefCfaRegister = 0x0d,
  DefCfaOffset = 0x0e,
  DefCfaExpression = 0x0f,
  Expression = 0x10,
  OffsetExtendedSf = 0x11,
  DefCfaSf = 0x12,
  DefCfaOffsetSf = 0x13,
  ValOffset = 0x14,
  ValOffsetSf = 0x15,
  ValExpression = 0x16,
  NegateReturnState = 0x2d,
  GnuArgsSize = 0x2e,
  AdvanceLoc = 0x40,
  Offset = 0x80,
  Restore = 0xc0,
};

/// What a common information entry says of the functions that refer to it.
struct Common {
  uint64_t CodeFactor = 0;
  int64_t DataFactor = 0;
  uint64_t ReturnRegister = 0;
  uint8_t PointerEncoding = 0;
  bool HasAugmentation = false;
  bool IsSignalFrame = false;
};

/// The body of the .eh_frame entry at Address.
Cursor entryAt(const Image &Loaded, uintptr_t Address) {
  Cursor Table(Address, Loaded.End);
  if (!Loaded.contains(Address))
    Table.fail();
  return Table.take(Table.fixed<uint32_t>());
}

/// Searches .eh_frame_hdr for the last function that starts by Address.
uintptr_t findEntry(const Image &Loaded, uintptr_t Address) {
  constexpr uint8_t PairsOfOffsets = 0x3b; // datarel | sdata4
  uintptr_t Index = Loaded.UnwindIndex;
  if (Index == 0)
    return 0;
  Cursor Header(Index, Loaded.End);
  uint8_t Version = Header.byte();
  uint8_t SectionEncoding = Header.byte();
  uint8_t CountEncoding = Header.byte();
  if (Version != 1 || Header.byte() != PairsOfOffsets)
    return 0;
  Header.number(SectionEncoding);
  auto Count = static_cast<uint32_t>(Header.number(CountEncoding));

  struct Pair {
    int32_t Function;
    int32_t Entry;
  };
  Cursor Table = Header.take(Count * sizeof(Pair));
  if (Table.failed() || Header.failed())
    return 0;
  const auto *Pairs = toPointer<const Pair>(Table.position());
  uint32_t Low = 0;
  for (uint32_t High = Count; Low < High;) {
    uint32_t Middle = Low + (High - Low) / 2;
    if (Index + Pairs[Middle].Function <= Address)
      Low = Middle + 1;
    else
      High = Middle;
  }
  return Low == 0 ? 0 : Index + Pairs[Low - 1].Entry;
}

/// Leaves Entry at the initial instructions.
bool readCommon(Cursor &Entry, Common &Out) {
  if (Entry.fixed<uint32_t>() != 0)
    return false;
  uint8_t Version = Entry.byte();
  Cursor Letters = Entry;
  while (Entry.byte() != 0) {
  }
  Out.CodeFactor = Entry.uleb();
  Out.DataFactor = Entry.sleb();
  Out.ReturnRegister = Version == 1 ? Entry.byte() : Entry.uleb();
  if ((Version != 1 && Version != 3) ||
      Out.ReturnRegister >= machine::RegisterCount)
    return false;

  uint8_t Letter = Letters.byte();
  if (Letter != 'z')
    return Letter == 0 && !Entry.failed();
  Out.HasAugmentation = true;
  Cursor Data = Entry.take(Entry.uleb());
  while ((Letter = Letters.byte()) != 0) {
    if (Letter == 'R')
      Out.PointerEncoding = Data.byte();
    else if (Letter == 'P')
      Data.number(Data.byte());
    else if (Letter == 'L')
      Data.byte();
    else if (Letter == 'S')
      Out.IsSignalFrame = true;
    else if (Letter != 'B' && Letter != 'G') // Arm's, which carry no data.
      return false;
  }
  return !Data.failed();
}

/// Runs call frame instructions until they pass the address of interest.
class Interpreter {
public:
  Interpreter(const Image &Loaded, const Common &Shared, RuleWorkspace &Space,
              FrameRules &Rules)
      : Origin(Loaded.UnwindIndex), Shared(Shared), Space(Space), Rules(Rules) {
  }

  bool run(Cursor Code, uintptr_t Start, uintptr_t Target) {
    Location = Start;
    while (!Code.atEnd() && Location <= Target && !Failed)
      step(Code);
    return !Failed && !Code.failed();
  }

private:
  int32_t narrow(int64_t Value) {
    Failed |= Value != static_cast<int32_t>(Value);
    return static_cast<int32_t>(Value);
  }

  int32_t scaled(uint64_t Value) {
    return narrow(static_cast<int64_t>(Value * Shared.DataFactor));
  }

  int32_t unscaled(Cursor &Code) {
    return narrow(static_cast<int64_t>(Code.uleb()));
  }

  uint8_t baseRegister(Cursor &Code) {
    uint64_t Number = Code.uleb();
    Failed |= Number >= machine::RegisterCount;
    return Number;
  }

  Rule expression(Place Where, Cursor &Code) {
    int32_t Distance = narrow(static_cast<int64_t>(Code.position() - Origin));
    Code.take(Code.uleb());
    return {Where, 0, Distance};
  }

  /// Vector registers never lead to a caller, and are not followed.
  void set(uint64_t Register, Rule New) {
    if (Register < machine::RegisterCount)
      Rules.Registers[Register] = New;
  }

  void restore(uint64_t Register) {
    if (Register < machine::RegisterCount)
      Rules.Registers[Register] = Space.Initial.Registers[Register];
  }

  /// An instruction whose first operand is the register that it describes.
  void describe(uint8_t Opcode, Cursor &Code) {
    uint64_t Register = Code.uleb();
    switch (Opcode) {
    case OffsetExtended:
      return set(Register, {Place::AtCfa, 0, scaled(Code.uleb())});
    case OffsetExtendedSf:
      return set(Register, {Place::AtCfa, 0, scaled(Code.sleb())});
    case ValOffset:
      return set(Register, {Place::IsCfa, 0, scaled(Code.uleb())});
    case ValOffsetSf:
      return set(Register, {Place::IsCfa, 0, scaled(Code.sleb())});
    case RestoreExtended:
      return restore(Register);
    case Undefined:
      return set(Register, {Place::Undefined, 0, 0});
    case SameValue:
      return set(Register, {Place::Unchanged, 0, 0});
    case InRegister:
      return set(Register, {Place::IsRegister, baseRegister(Code), 0});
    case Expression:
      return set(Register, expression(Place::AtExpression, Code));
    case ValExpression:
      return set(Register, expression(Place::IsExpression, Code));
    default:
      Failed = true;
    }
  }

  void step(Cursor &Code) {
    uint8_t Opcode = Code.byte();
    uint8_t Low = Opcode & 0x3f;
    switch (Opcode >= AdvanceLoc ? Opcode - Low : Opcode) {
    case Nop:
    // A return address loses its signature, whether or not it has one.
    case NegateReturnState:
      break;
    case GnuArgsSize:
      Code.uleb();
      break;
    case SetLoc:
      Location = Code.pointer(Shared.PointerEncoding);
      break;
    case AdvanceLoc:
      Location += Low * Shared.CodeFactor;
      break;
    case AdvanceLoc1:
      Location += Code.byte() * Shared.CodeFactor;
      break;
    case AdvanceLoc2:
      Location += Code.fixed<uint16_t>() * Shared.CodeFactor;
      break;
    case AdvanceLoc4:
      Location += Code.fixed<uint32_t>() * Shared.CodeFactor;
      break;
    case Offset:
      set(Low, {Place::AtCfa, 0, scaled(Code.uleb())});
      break;
    case Restore:
      restore(Low);
      break;
    case RememberState:
      Failed |= Depth == RuleWorkspace::MaxRemembered;
      if (!Failed)
        copyBytes(&Space.Remembered[Depth++], &Rules, sizeof(Rules));
      break;
    case RestoreState:
      Failed |= Depth == 0;
      if (!Failed)
        copyBytes(&Rules, &Space.Remembered[--Depth], sizeof(Rules));
      break;
    case DefCfa:
      Rules.Cfa = {Place::IsRegister, baseRegister(Code), unscaled(Code)};
      break;
    case DefCfaSf:
      Rules.Cfa = {Place::IsRegister, baseRegister(Code), scaled(Code.sleb())};
      break;
    case DefCfaRegister:
      Failed |= Rules.Cfa.Where != Place::IsRegister;
      Rules.Cfa.Register = baseRegister(Code);
      break;
    case DefCfaOffset:
    case DefCfaOffsetSf:
      Failed |= Rules.Cfa.Where != Place::IsRegister;
      Rules.Cfa.Operand =
          Opcode == DefCfaOffset ? unscaled(Code) : scaled(Code.sleb());
      break;
    case DefCfaExpression:
      Rules.Cfa = expression(Place::IsExpression, Code);
      break;
    default:
      describe(Opcode, Code);
    }
  }

  uintptr_t Origin;
  const Common &Shared;
  RuleWorkspace &Space;
  FrameRules &Rules;
  uintptr_t Location = 0;
  unsigned Depth = 0;
  bool Failed = false;
};

} // namespace

bool findFrameRules(const Image &Loaded, uintptr_t Address,
                    RuleWorkspace &Space, FrameRules &Out) {
  Cursor Entry = entryAt(Loaded, findEntry(Loaded, Address));
  uintptr_t Link = Entry.position();
  Cursor CommonEntry = entryAt(Loaded, Link - Entry.fixed<uint32_t>());
  Common Shared;
  if (Entry.failed() || !readCommon(CommonEntry, Shared))
    return false;

  uintptr_t Start = Entry.pointer(Shared.PointerEncoding);
  uint64_t Size = Entry.number(Shared.PointerEncoding);
  if (Shared.HasAugmentation)
    Entry.take(Entry.uleb());
  if (Entry.failed() || Address - Start >= Size)
    return false;

  Out.Cfa = {Place::Undefined, 0, 0};
  for (Rule &Register : Out.Registers)
    Register = {Place::Unchanged, 0, 0};
  Out.ReturnRegister = Shared.ReturnRegister;
  Out.IsSignalFrame = Shared.IsSignalFrame;
  Interpreter Machine(Loaded, Shared, Space, Out);
  if (!Machine.run(CommonEntry, Start, Address))
    return false;
  copyBytes(&Space.Initial, &Out, sizeof(Out));
  return Machine.run(Entry, Start, Address);
}

} // namespace loopreport::rt
