//===- Trace.cpp - What each instruction's integers are -------------------===//

#include "tools/machine/Trace.h"

#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::machine {
namespace {

using enum Symbol::Kind;

/// Slots past this many are taken for any other memory.
constexpr uint32_t MostSlots = 480;
/// A longer sum is a hash or a checksum, not an address.
constexpr size_t MostTerms = 12;
/// The frame pointer is set within so many instructions of the stack's push.
constexpr size_t PrologueLength = 8;

bool hasFramePointer(ArrayRef<Instruction> Code) {
  for (size_t At = 0; At < Code.size(); ++At) {
    const Formula &Result = Code[At].Result;
    if (Result.Into != FramePointer || Result.Type != Formula::Kind::Sum ||
        Result.Terms[0].Register != StackPointer)
      continue;
    // Otherwise it only points to an array at the bottom of the frame.
    for (size_t Back = 1; Back <= std::min(At, PrologueLength); ++Back) {
      const Instruction &Saves = Code[At - Back];
      // A frame record: the old frame pointer, and the return address.
      if (Saves.Paired && Saves.Result.Terms[0].Register == FramePointer)
        return true;
      if (Saves.StackMove && !Result.Constant)
        return is_contained(Saves.Reads, FramePointer);
    }
  }
  return false;
}

class Tracer {
public:
  Tracer(const ControlFlow &Function, const Nest &Loops, Symbols &Unknowns)
      : Function(Function), Loops(Loops), Unknowns(Unknowns),
        Traces(Function.Code.size()), AtEnd(Function.Blocks.size()) {}

  std::vector<Traced> run() && {
    numberSlots();
    findWrites();
    for (uint32_t Number : Loops.Order) {
      Here = Loops.LoopOf[Number];
      enter(Number);
      for (uint32_t Index : Function.Blocks[Number].instructions())
        execute(Function.Code[Index], Traces[Index]);
      AtEnd[Number] = Now;
    }
    for (auto [Header, Place, Id] : Open)
      for (uint32_t From : Function.Blocks[Header].Before)
        if (Loops.isBackEdge(From, Header))
          Unknowns[Id].Inputs.push_back(AtEnd[From][Place]);
    return std::move(Traces);
  }

private:
  /// By place: the general registers, then the slots.
  using State = std::vector<Value>;

  std::optional<uint32_t> placeOf(const Traced &Values) const {
    return Values.Slot && Values.Slot < PlaceOfSlot.size() &&
                   PlaceOfSlot[Values.Slot]
               ? std::optional(PlaceOfSlot[Values.Slot])
               : std::nullopt;
  }

  void numberSlots() {
    bool Framed = hasFramePointer(Function.Code);
    std::map<std::pair<Reg, int64_t>, uint32_t> Numbers;
    for (const Block &Block : Function.Blocks) {
      // Arguments are pushed and popped within a block. Only in a prologue does
      // the stack end up lower, and there offsets count from the block's end.
      int64_t Moved = 0;
      for (uint32_t Index : Block.instructions())
        Moved -= Function.Code[Index].StackMove;
      Moved = std::max<int64_t>(Moved, 0);
      for (uint32_t Index : Block.instructions()) {
        const Instruction &I = Function.Code[Index];
        if (const std::optional<MemoryOperand> &At = I.Memory;
            At && !At->Index &&
            (At->Base == StackPointer ||
             (Framed && At->Base == FramePointer))) {
          int64_t Offset = At->Offset + (At->Base == StackPointer ? Moved : 0);
          auto SlotAt = [&](int64_t Distance) {
            uint32_t Slot = Numbers
                                .try_emplace({At->Base, Offset + Distance},
                                             Numbers.size() + 1)
                                .first->second;
            PlaceOfSlot.resize(Numbers.size() + 1);
            if (!I.Vector && !PlaceOfSlot[Slot] &&
                Places <= LastGeneral + MostSlots)
              PlaceOfSlot[Slot] = Places++;
            return Slot;
          };
          Traces[Index].Slot = SlotAt(0);
          if (uint32_t Second = I.Paired ? SlotAt(At->Bytes / 2) : 0)
            SecondPlaces[&I] = PlaceOfSlot[Second];
        }
        Moved += I.StackMove;
      }
    }
  }

  void findWrites() {
    Written.assign(Loops.Loops.size(), BitVector(Places));
    for (auto [Block, Loop] : zip(Function.Blocks, Loops.LoopOf)) {
      if (Loop == NoLoop)
        continue;
      for (uint32_t Index : Block.instructions()) {
        const Instruction &I = Function.Code[Index];
        for (Reg R : I.Writes)
          if (isGeneral(R) && !(R == StackPointer && I.StackMove))
            Written[Loop].set(R);
        if (std::optional<uint32_t> Place = placeOf(Traces[Index]);
            Place && I.stores())
          Written[Loop].set(*Place);
        if (uint32_t Second = I.stores() ? SecondPlaces.lookup(&I) : 0)
          Written[Loop].set(Second);
        if (I.BaseStep)
          Written[Loop].set(I.Memory->Base);
      }
    }
    for (LoopId Loop = Written.size(); Loop-- > 0;)
      if (LoopId Parent = Loops.Loops[Loop].Parent; Parent != NoLoop)
        Written[Parent] |= Written[Loop];
  }

  Value opaque() { return Unknowns.fresh({Opaque, Here}); }

  /// Keeps a constant that all share, since it may tell what they point into.
  Value merge(ArrayRef<uint32_t> From, uint32_t Place, LoopId In) {
    Value First = AtEnd[From.front()][Place];
    if (all_of(From, [&](uint32_t Predecessor) {
          return AtEnd[Predecessor][Place] == First;
        }))
      return First;
    Symbol Symbol{Merged, In};
    for (uint32_t Predecessor : From)
      Symbol.Inputs.push_back(AtEnd[Predecessor][Place]);
    bool Shares = all_of(Symbol.Inputs, [&](Value Value) {
      return Value.Constant == First.Constant;
    });
    int64_t Constant = Shares ? First.Constant : 0;
    for (Value &Value : Symbol.Inputs)
      Value.Constant -= Constant;
    // A register or slot that has one value on every incoming edge keeps it.
    Symbol.Amount = From.front() + (int64_t{From.back()} << 32);
    return {Unknowns.shared(std::move(Symbol)).Form, Constant};
  }

  void enter(uint32_t Number) {
    Indices From;
    copy_if(Function.Blocks[Number].Before, std::back_inserter(From),
            [&](uint32_t Predecessor) {
              return !Loops.isBackEdge(Predecessor, Number);
            });
    bool IsHeader = Loops.isHeader(Number);
    LoopId Outside = IsHeader ? Loops.Loops[Here].Parent : Here;
    Now.resize(Places);
    for (uint32_t Place = StackPointer; Place < Places; ++Place)
      Now[Place] =
          From.empty() ? unknownAtStart(Place) : merge(From, Place, Outside);
    if (!IsHeader)
      return;
    for (uint32_t Place : Written[Here].set_bits()) {
      Open.emplace_back(Number, Place, Unknowns.size());
      Now[Place] = Unknowns.fresh({Carried, Here, 0, {Now[Place]}});
    }
  }

  /// Padding and exception handlers start with the values of the function's
  /// entry.
  Value unknownAtStart(uint32_t Place) {
    while (AtStart.size() <= Place)
      AtStart.push_back(Unknowns.fresh({Opaque, NoLoop}));
    return AtStart[Place];
  }

  Value compute(const Instruction &I, const Traced &Values, Value Loaded) {
    const Formula &Result = I.Result;
    auto Read = [&](const Formula::Term &Term) {
      if (Term.Register == InMemory)
        return Loaded;
      return isGeneral(Term.Register) ? Now[Term.Register] : Value();
    };
    Value A = Read(Result.Terms[0]);
    Value B = Read(Result.Terms[1]);
    switch (Result.Type) {
    case Formula::Kind::Sum: {
      Value Sum = Unknowns.add(
          Unknowns.add({0, Result.Constant}, A, Result.Terms[0].Times), B,
          Result.Terms[1].Times);
      return Unknowns.terms(Sum).size() <= MostTerms
                 ? Sum
                 : Unknowns.shared({Computed, NoLoop, 0, {Sum}});
    }
    case Formula::Kind::Product: {
      Value Rest = Read({I.Addend});
      if (I.Does == Operation::IntegerMultiply && (!A.Form || !B.Form))
        return A.Form ? Unknowns.add(Rest, A, B.Constant)
                      : Unknowns.add(Rest, B, A.Constant);
      return Unknowns.add(Rest, Unknowns.shared({Product, NoLoop, 0, {A, B}}));
    }
    case Formula::Kind::ShiftRight:
      return Unknowns.shared({Shifted, NoLoop, Result.Constant, {A}});
    case Formula::Kind::Flip: {
      // Unrolled code so subtracts a counter whose low bits are clear. The top
      // bits of an index do not matter once it is scaled.
      constexpr int64_t LargestCopy = 255;
      int64_t Bits = B.Constant + Result.Constant;
      Bits |= Bits >> 56 ? INT64_MIN >> 3 : 0;
      if (!B.Form && Bits < 0 && ~Bits <= LargestCopy)
        return Unknowns.add({0, Bits}, A, -1);
      break;
    }
    case Formula::Kind::Unknown:
      break;
    }
    if (I.Vector || I.Goes != Flow::Next || I.StackMove ||
        Values.Inputs.empty() || !all_of(I.Reads, isGeneral))
      return opaque();
    return Unknowns.fresh({Computed, NoLoop, 0, Values.Inputs});
  }

  void execute(const Instruction &I, Traced &Values) {
    for (Reg R : I.Reads)
      if (isGeneral(R))
        Values.Inputs.push_back(Now[R]);
    std::optional<uint32_t> Place = placeOf(Values);
    Value Loaded;
    if (const std::optional<MemoryOperand> &At = I.Memory) {
      Values.Address = {0, At->Offset};
      if (isGeneral(At->Base))
        Values.Address = Unknowns.add(Values.Address, Now[At->Base]);
      if (isGeneral(At->Index))
        Values.Address =
            Unknowns.add(Values.Address, Now[At->Index], At->Scale);
      if (At->Loads && !I.Vector)
        Loaded = Values.Inputs.emplace_back(
            Place ? Now[*Place]
                  : Unknowns.shared(
                        {Symbol::Kind::Loaded, Here, 0, {Values.Address}}));
    }
    if (I.BaseStep) {
      Value &Base = Now[I.Memory->Base];
      Base =
          Unknowns.add(Base, I.BaseStep->By ? Now[I.BaseStep->By]
                                            : Value{0, I.BaseStep->Constant});
    }
    if (!I.stores() && none_of(I.Writes, isGeneral))
      return;
    if (!I.Vector || Place || any_of(I.Writes, isGeneral))
      Values.Result = compute(I, Values, Loaded);
    if (Place && I.stores())
      Now[*Place] = Values.Result;
    for (Reg R : I.Writes)
      if (isGeneral(R) && !(R == StackPointer && I.StackMove))
        Now[R] = R == I.Result.Into ? Values.Result : opaque();
    if (I.Paired)
      moveSecond(I, Values.Address);
  }

  void moveSecond(const Instruction &I, Value Address) {
    uint32_t Place = SecondPlaces.lookup(&I);
    Address.Constant += I.Memory->Bytes / 2;
    if (I.loads())
      Now[I.Paired] =
          Place ? Now[Place] : Unknowns.shared({Loaded, Here, 0, {Address}});
    else if (Place)
      Now[Place] = Now[I.Paired];
  }

  const ControlFlow &Function;
  const Nest &Loops;
  Symbols &Unknowns;
  std::vector<Traced> Traces;
  std::vector<uint32_t> PlaceOfSlot;
  /// Of the second half of a pair.
  DenseMap<const Instruction *, uint32_t> SecondPlaces;
  uint32_t Places = LastGeneral + 1;
  /// By loop.
  std::vector<BitVector> Written;
  State AtStart;
  std::vector<State> AtEnd;
  /// The header and place of each Carried symbol.
  std::vector<std::tuple<uint32_t, uint32_t, SymbolId>> Open;
  State Now;
  LoopId Here = NoLoop;
};

} // namespace

std::vector<Traced> trace(const ControlFlow &Function, const Nest &Loops,
                          Symbols &Unknowns) {
  return Tracer(Function, Loops, Unknowns).run();
}

} // namespace loopreport::machine
