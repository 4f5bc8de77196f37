//===- DebugInfo.cpp - The source of one function's code ------------------===//

#include "tools/binary/DebugInfo.h"

#include "passes/facts/Names.h"
#include "tools/binary/Readers.h"
#include "tools/binary/SourcePaths.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/Support/LEB128.h"

using namespace llvm;

namespace loopreport::binary {
namespace {

bool isFortran(DWARFUnit &Unit) {
  auto Language =
      dwarf::toUnsigned(Unit.getUnitDIE().find(dwarf::DW_AT_language), 0);
  return dwarf::isFortran(static_cast<dwarf::SourceLanguage>(Language));
}

/// The function itself, and not one that was inlined into it.
DWARFDie functionAt(DWARFUnit &Unit, uint64_t Address) {
  DWARFDie Die = Unit.getSubroutineForAddress(Address);
  while (Die && !Die.isSubprogramDIE())
    Die = Die.getParent();
  return Die;
}

bool mayBePointer(DWARFDie Variable) {
  std::optional<DWARFFormValue> Type =
      Variable.findRecursively(dwarf::DW_AT_type);
  DWARFDie Declared =
      Type ? Variable.getAttributeValueAsReferencedDie(*Type) : DWARFDie();
  return Declared && Declared.getTag() != dwarf::DW_TAG_base_type;
}

/// Absent unless the pointer is in a register, or in memory at a fixed offset
/// from one or from the frame's base. DWARF gives the location of a Fortran
/// array, and so the value of its pointer.
std::optional<VariableLocation> decode(ArrayRef<uint8_t> Expression,
                                       bool Fortran) {
  using namespace dwarf;
  if (Expression.empty())
    return std::nullopt;
  VariableLocation Found;
  uint8_t Opcode = Expression.front();
  Expression = Expression.drop_front();
  if (Opcode >= DW_OP_reg0 && Opcode <= DW_OP_reg31 && Expression.empty()) {
    Found.Register = Opcode - DW_OP_reg0;
    return Found;
  }
  if (Opcode >= DW_OP_breg0 && Opcode <= DW_OP_breg31)
    Found.Register = Opcode - DW_OP_breg0;
  else if (Opcode != DW_OP_fbreg)
    return std::nullopt;
  unsigned Length = 0;
  int64_t Offset = decodeSLEB128(Expression.begin(), &Length, Expression.end());
  Expression = Expression.drop_front(Length);
  if (Fortran && Found.Register && Offset == 0 && Expression.empty())
    return Found;
  Found.Offset = Offset;
  bool IsStored = Fortran
                      ? Expression.size() == 1 && Expression[0] == DW_OP_deref
                      : Expression.empty();
  return IsStored && (Found.Register || Offset >= 0) ? std::optional(Found)
                                                     : std::nullopt;
}

class SourceReader {
public:
  SourceReader(DWARFUnit &Unit, const DWARFDebugLine::LineTable &Table,
               const SourcePaths &Paths)
      : Unit(Unit), Table(Table), Paths(Paths),
        // With -gsplit-dwarf, the scopes are in another file.
        Full(*Unit.getNonSkeletonUnitDIE(false).getDwarfUnit()) {}

  FunctionSource read(machine::Range Code, bool WithLocations) && {
    auto Sequence = partition_point(Table.Sequences, [&](const auto &Element) {
      return Element.HighPC <= Code.Begin;
    });
    auto End = Table.Sequences.end();
    // Linkers move the sequences of discarded functions to address 0.
    while (Sequence != End && Sequence->LowPC == 0)
      ++Sequence;
    if (Sequence == End || Sequence->LowPC > Code.Begin)
      return {};
    // With basic-block sections, a function has a sequence for each.
    for (uint64_t ReadTo = 0; Sequence != End && Sequence->LowPC < Code.End;
         ++Sequence)
      if (Sequence->LowPC >= ReadTo) {
        addRows(*Sequence, Code);
        ReadTo = Sequence->HighPC;
      }
    mendScopes();
    if (DWARFDie Whole = functionAt(Full, Code.Begin)) {
      addDeclarations(Whole);
      FramedByCall = dwarf::toBlock(Whole.find(dwarf::DW_AT_frame_base)) ==
                     ArrayRef<uint8_t>{dwarf::DW_OP_call_frame_cfa};
      if (WithLocations)
        addLocations(Whole, Code.Begin);
    }
    return std::move(Source);
  }

private:
  void addRows(const DWARFDebugLine::Sequence &Sequence, machine::Range Code) {
    TableRows Rows = rowsFrom(rowsOf(Table, Sequence), Code.Begin);
    for (const auto *Row = Rows.begin();
         Row + 1 < Rows.end() && Row->Address.Address < Code.End; ++Row)
      Source.Rows.push_back(
          {Row->Address.Address, site(Row->File, Row->Line, Row->Column),
           scope(Full.getSubroutineForAddress(Row->Address.Address)),
           Row->IsStmt != 0, Row[1].Address.Address == Row->Address.Address});
  }

  /// GCC can end an inlined function's ranges before its last rows. Those then
  /// stand above the start of the function that they seem to be in.
  void mendScopes() {
    auto Fits = [&](facts::Site Where, uint32_t In) {
      facts::Site Start = Starts.lookup(In);
      return !Where.Line || !Start.Line ||
             (Where.File == Start.File && Where.Line >= Start.Line);
    };
    for (size_t At = 1; At < Source.Rows.size(); ++At) {
      SourceRow &Row = Source.Rows[At];
      if (Fits(Row.Where, Row.Scope))
        continue;
      uint32_t Before = Source.Rows[At - 1].Scope;
      while (Before && !Fits(Row.Where, Before))
        Before = Source.Scopes[Before].Parent;
      Row.Scope = Before ? Before : Row.Scope;
    }
  }

  facts::Site declarationOf(DWARFDie Die) {
    return site(
        dwarf::toUnsigned(Die.findRecursively(dwarf::DW_AT_decl_file), 0),
        Die.getDeclLine(), 0);
  }

  void addDeclarations(DWARFDie Block) {
    SmallVector<DWARFDie, 2> Variables;
    for (DWARFDie Child : Block.children())
      if (Child.getTag() == dwarf::DW_TAG_variable)
        Variables.push_back(Child);
      else if (Child.getTag() == dwarf::DW_TAG_lexical_block ||
               Child.getTag() == dwarf::DW_TAG_inlined_subroutine)
        addDeclarations(Child);
    if (Block.getTag() != dwarf::DW_TAG_lexical_block || Variables.size() != 1)
      return;
    Declaration Added{declarationOf(Variables.front()), scope(Block), {}};
    for (DWARFAddressRange Range : orDefault(Block.getAddressRanges()))
      Added.Code.push_back({Range.LowPC, Range.HighPC});
    Source.Declarations.push_back(std::move(Added));
  }

  void addLocations(DWARFDie Block, uint64_t Entry) {
    for (DWARFDie Child : Block.children())
      if (Child.getTag() == dwarf::DW_TAG_lexical_block ||
          Child.getTag() == dwarf::DW_TAG_inlined_subroutine)
        addLocations(Child, Entry);
      else if (Child.find(dwarf::DW_AT_location) && mayBePointer(Child))
        for (const DWARFLocationExpression &Where :
             orDefault(Child.getLocations(dwarf::DW_AT_location)))
          if (std::optional<VariableLocation> Found =
                  decode(Where.Expr, isFortran(Full))) {
            Found->Name = Child.getShortName();
            Found->Scope = scope(Block);
            Found->Address = Where.Range ? Where.Range->LowPC : Entry;
            bool IsArgument = Block.isSubprogramDIE() &&
                              Child.getTag() == dwarf::DW_TAG_formal_parameter;
            // A register that holds a variable throughout its block may have
            // held another at the entry.
            if (Found->Register ? Where.Range || IsArgument : FramedByCall)
              Source.Locations.push_back(*Found);
          }
  }

  facts::Site site(uint64_t File, uint32_t Line, uint32_t Column) {
    auto [Entry, New] = Files.try_emplace(File);
    std::optional<uint32_t> &Index = Entry->second;
    if (std::string Path =
            New ? Paths.resolve(Table, File, Unit.getCompilationDir()) : "";
        !Path.empty()) {
      Index = find_if(Source.Files,
                      [&](const auto &Known) { return Known.Path == Path; }) -
              Source.Files.begin();
      if (Index == Source.Files.size())
        Source.Files.push_back({Path, ""});
      if (Table.Prologue.ContentTypes.HasMD5)
        Source.Files[*Index].MD5 =
            Table.Prologue.getFileNameEntry(File).Checksum.digest().str();
    }
    return Index && Line ? facts::Site{*Index, Line, Column} : facts::Site();
  }

  uint32_t scope(DWARFDie Die) {
    while (Die && !Die.isSubroutineDIE())
      Die = Die.getParent();
    if (!Die)
      return 0;
    if (auto Known = Scopes.find(Die.getOffset()); Known != Scopes.end())
      return Known->second;
    uint32_t Index = 0;
    if (!Die.isSubprogramDIE()) {
      uint32_t Parent = scope(Die.getParent());
      uint32_t File = 0;
      uint32_t Line = 0;
      uint32_t Column = 0;
      uint32_t Unused = 0;
      Die.getCallerFrame(File, Line, Column, Unused);
      Index = Source.Scopes.size();
      Source.Scopes.push_back({Parent, Source.Scopes[Parent].Depth + 1, "",
                               site(File, Line, Column)});
    }
    Starts[Index] = declarationOf(Die);
    StringRef Linkage = Die.getLinkageName();
    StringRef Declared = withoutCloneSuffix(Die.getShortName());
    Source.Scopes[Index].Name =
        isFortran(Full)
            ? facts::fortranName(
                  facts::withoutOutlining(Linkage.empty() ? Die.getShortName()
                                                          : Linkage),
                  Declared)
            : facts::sourceName(Linkage.starts_with("_Z")
                                    ? withoutCloneSuffix(Linkage)
                                    : Declared);
    return Scopes[Die.getOffset()] = Index;
  }

  DWARFUnit &Unit;
  const DWARFDebugLine::LineTable &Table;
  const SourcePaths &Paths;
  DWARFUnit &Full;
  DenseMap<uint64_t, std::optional<uint32_t>> Files;
  DenseMap<uint64_t, uint32_t> Scopes;
  /// By scope, where its function is declared.
  DenseMap<uint32_t, facts::Site> Starts;
  /// Whether the frame base is the first argument in the stack, as in GCC.
  bool FramedByCall = false;
  FunctionSource Source;
};

} // namespace

const SourceRow &FunctionSource::rowAt(uint64_t Address) const {
  static const SourceRow None;
  auto After = partition_point(
      Rows, [&](const SourceRow &Row) { return Row.Address <= Address; });
  return After == Rows.begin() ? None : *std::prev(After);
}

ArrayRef<SourceRow> FunctionSource::rowsIn(machine::Range Code) const {
  auto From = [&](uint64_t Address) {
    return partition_point(
               Rows,
               [&](const SourceRow &Row) { return Row.Address < Address; }) -
           Rows.begin();
  };
  size_t First = From(Code.Begin);
  if (First && (First == Rows.size() || Rows[First].Address != Code.Begin))
    --First;
  return ArrayRef(Rows).slice(First, From(Code.End) - First);
}

facts::SourcePosition FunctionSource::userPosition(uint64_t Address) const {
  const SourceRow &Row = rowAt(Address);
  return positionOf(userSite(Row.Where, Row.Scope));
}

facts::SourcePosition FunctionSource::positionOf(facts::Site Where) const {
  if (!Where.Line)
    return {};
  return {Files[Where.File].Path, Where.Line, Where.Column};
}

bool FunctionSource::holds(uint32_t Outer, uint32_t Inner) const {
  while (Scopes[Inner].Depth > Scopes[Outer].Depth)
    Inner = Scopes[Inner].Parent;
  return Inner == Outer;
}

facts::Site FunctionSource::project(const SourceRow &Row, uint32_t In) const {
  facts::Site Where = Row.Where;
  uint32_t At = Row.Scope;
  for (; Scopes[At].Depth > Scopes[In].Depth; At = Scopes[At].Parent)
    Where = Scopes[At].Call;
  return At == In ? Where : facts::Site();
}

facts::Site FunctionSource::userSite(facts::Site Where, uint32_t In) const {
  facts::Site Out = Where;
  for (; !Out.Line || facts::isSystemHeader(Files[Out.File].Path);
       In = Scopes[In].Parent) {
    if (In == 0)
      return Where;
    Out = Scopes[In].Call;
  }
  return Out;
}

std::vector<facts::Region>
FunctionSource::regions(ArrayRef<machine::Range> Code, uint32_t Within,
                        bool WithItsOwn) const {
  MapVector<std::pair<StringRef, uint32_t>, facts::Region> ByFunction;
  for (machine::Range Range : Code)
    for (const SourceRow &Row : rowsIn(Range)) {
      facts::Site Where = Row.Where;
      if (Row.Empty || !Where.Line || !holds(Within, Row.Scope) ||
          (Row.Scope == Within && !WithItsOwn))
        continue;
      facts::Region &Lines = ByFunction
                                 .insert({{Scopes[Row.Scope].Name, Where.File},
                                          {Where.File, Where.Line, Where.Line}})
                                 .first->second;
      Lines.First = std::min(Lines.First, Where.Line);
      Lines.Last = std::max(Lines.Last, Where.Line);
    }
  std::vector<facts::Region> Found;
  copy_if(make_second_range(ByFunction), std::back_inserter(Found),
          [&](facts::Region Lines) {
            return !facts::isSystemHeader(Files[Lines.File].Path);
          });
  return Found;
}

FunctionSource DebugInfo::sourceOf(machine::Range Code, bool WithLocations) {
  std::scoped_lock Held(Lock);
  DWARFCompileUnit *Unit = Dwarf.getCompileUnitForCodeAddress(Code.Begin);
  const DWARFDebugLine::LineTable *Table =
      Unit ? Dwarf.getLineTableForUnit(Unit) : nullptr;
  return Table ? SourceReader(*Unit, *Table, Paths).read(Code, WithLocations)
               : FunctionSource();
}

std::string DebugInfo::fortranNameAt(uint64_t Address, StringRef Symbol) {
  std::scoped_lock Held(Lock);
  DWARFCompileUnit *Unit = Dwarf.getCompileUnitForCodeAddress(Address);
  if (!Unit || !isFortran(*Unit))
    return "";
  DWARFDie Die = functionAt(*Unit, Address);
  StringRef Whole = facts::withoutOutlining(Symbol);
  return facts::fortranName(Whole, Die && Whole == Symbol ? Die.getShortName()
                                                          : Whole.rtrim('_'));
}

UnitOrigin DebugInfo::unitAt(uint64_t Address) {
  std::scoped_lock Held(Lock);
  DWARFCompileUnit *Unit = Dwarf.getCompileUnitForCodeAddress(Address);
  if (!Unit)
    return {};
  DWARFDie Entry = Unit->getNonSkeletonUnitDIE();
  auto TextOf = [&](dwarf::Attribute Attribute) {
    return dwarf::toStringRef(Entry.find(Attribute)).str();
  };
  return {TextOf(dwarf::DW_AT_name), TextOf(dwarf::DW_AT_comp_dir),
          TextOf(dwarf::DW_AT_producer)};
}

Producer DebugInfo::producerAt(uint64_t Address) {
  std::scoped_lock Held(Lock);
  DWARFCompileUnit *Unit = Dwarf.getCompileUnitForCodeAddress(Address);
  if (!Unit)
    return {};
  auto [Entry, New] = Producers.try_emplace(Unit->getOffset());
  if (New)
    Entry->second = parseProducer(dwarf::toStringRef(
        Unit->getNonSkeletonUnitDIE().find(dwarf::DW_AT_producer)));
  return Entry->second;
}

} // namespace loopreport::binary
