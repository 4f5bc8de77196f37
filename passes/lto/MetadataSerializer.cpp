//===- MetadataSerializer.cpp - The ledger, to and from metadata ----------===//

#include "passes/lto/MetadataSerializer.h"

using namespace llvm;

namespace loopreport {

/// Objects outlive the plugin that made them, so raise this with any change to
/// what is packed below.
constexpr int64_t Layout = 2;

MetadataSerializer::MetadataSerializer(Ledger &TheLedger, LLVMContext &Context)
    : TheLedger(TheLedger), Context(Context) {
  for (const auto &[Where, Membership] : TheLedger.inventory().memberships())
    PlacesByLoop[Membership.Loop].emplace_back(Where, Membership.Leaving);
  // The inventory orders files by their addresses, which vary between runs.
  auto Key = [](const Places::value_type &Place) {
    auto [File, Line, Column] = Place.first;
    return std::tuple(Line, Column, File ? File->getFilename() : "");
  };
  for (Places &Owned : make_second_range(PlacesByLoop))
    sort(Owned, [&](const auto &A, const auto &B) { return Key(A) < Key(B); });
}

template <typename T> void MetadataSerializer::map(T &Scalar) {
  auto Number = static_cast<int64_t>(Scalar);
  Current.number(Number);
  Scalar = static_cast<T>(Number);
}

template <typename T> void MetadataSerializer::map(std::optional<T> &Value) {
  bool Present = Value.has_value();
  map(Present);
  if (Present)
    map(Value ? *Value : Value.emplace());
}

template <typename A, typename B>
void MetadataSerializer::map(std::pair<A, B> &Value) {
  mapAll(Value.first, Value.second);
}

void MetadataSerializer::mapList(auto &Values) {
  size_t Size = Values.size();
  map(Size);
  Values.resize(Size);
  for (auto &Value : Values)
    map(Value);
}

void MetadataSerializer::mapId(TrackedId &Id) {
  size_t Index = lower_bound(TrackedLoops, Id) - TrackedLoops.begin();
  map(Index);
  Id = TrackedLoops[Index];
}

void MetadataSerializer::map(std::string &Value) { Current.text(Value); }

void MetadataSerializer::map(const DIFile *&File) {
  MDNode *Node = const_cast<DIFile *>(File);
  Current.node(Node);
  File = cast_or_null<DIFile>(Node);
}

void MetadataSerializer::map(facts::SourceFile &File) {
  mapAll(File.Path, File.MD5);
}

void MetadataSerializer::map(Position &Where) {
  mapAll(Where.File, Where.Line, Where.Column);
}

void MetadataSerializer::map(SourceLoop &Loop, Places &Owned) {
  mapAll(Loop.Begin, Loop.End, Loop.Repeat, Loop.Ordinal, Loop.Parent,
         Loop.Function);
  mapList(Owned);
}

/// A loop is a record of its own, which all its copies share.
void MetadataSerializer::map(const SourceLoop *&Loop) {
  MDNode *Node = PackedLoops.lookup(Loop);
  if (!Current.unpacking() && Loop && !Node) {
    MetadataRecord Outer = std::exchange(Current, {});
    SourceLoop Copy = *Loop;
    Places Owned = PlacesByLoop.lookup(Loop);
    map(Copy, Owned);
    PackedLoops[Loop] = Node = std::exchange(Current, Outer).seal(Context);
  }
  Current.node(Node);
  if (!Current.unpacking())
    return;
  Loop = UnpackedLoops.lookup(Node);
  if (Loop || !Node)
    return;
  MetadataRecord Outer = std::exchange(Current, MetadataRecord(*Node));
  SourceLoop Unpacked;
  Places Owned;
  map(Unpacked, Owned);
  Current = Outer;
  UnpackedLoops[Node] = Loop = TheLedger.inventory().adopt(Unpacked, Owned);
}

void MetadataSerializer::map(Effect &Value) {
  mapAll(Value.Iterations, Value.Entries, Value.TakesStart, Value.After,
         Value.Inexact);
}

void MetadataSerializer::map(Events &Effects) {
  std::vector<Events::Item> Items;
  copy_if(Effects, std::back_inserter(Items), [&](const Events::Item &Item) {
    return binary_search(TrackedLoops, Item.first);
  });
  size_t Size = Items.size();
  map(Size);
  Items.resize(Size);
  for (auto &[Id, Value] : Items) {
    mapId(Id);
    map(Value);
    Effects.set(Id, Value);
  }
}

void MetadataSerializer::map(facts::OuterStep<const SourceLoop *> &Step) {
  mapAll(Step.Loop, Step.Bytes);
}

void MetadataSerializer::map(StreamNotes &Stream) {
  mapAll(Stream.Kind, Stream.StepBytes, Stream.ElementBytes, Stream.Stores,
         Stream.UnitIn, Stream.Spoils, Stream.Object, Stream.ObjectName);
  mapList(Stream.Where);
  mapList(Stream.OuterSteps);
}

void MetadataSerializer::map(CompilerRemark &Remark) {
  mapAll(Remark.Name, Remark.Message, Remark.Where);
}

void MetadataSerializer::map(VersionNotes &Notes) {
  mapId(Notes.Parent);
  mapAll(Notes.Kind, Notes.AlsoFallback, Notes.Lanes, Notes.WrittenAsVectors,
         Notes.Innermost, Notes.HidesLanes, Notes.Paths);
  mapList(Notes.Streams);
  mapList(Notes.Remarks);
}

void MetadataSerializer::map(CountingCall &Call) {
  mapAll(Call.Trip, Call.BytesPerTrip);
  Current.node(Call.Mark);
}

void MetadataSerializer::map(ShadowCFG::Edge &Edge) {
  mapAll(Edge.To, Edge.Effects);
}

void MetadataSerializer::map(ShadowCFG::Node &Node) {
  mapAll(Node.AfterCall, Node.Unspeculatable, Node.HasEffects, Node.Effects);
  mapList(Node.Out);
  mapList(Node.In);
}

void MetadataSerializer::map(ShadowCFG &CFG, std::vector<TrackedId> Kept) {
  TrackedLoops = std::move(Kept);
  size_t Size = TrackedLoops.size();
  map(Size);
  while (TrackedLoops.size() < Size)
    CFG.TrackedLoops.push_back(TrackedLoops.emplace_back(TheLedger.add({})));
  for (TrackedId Id : TrackedLoops) {
    TrackedLoop &Tracked = TheLedger[Id];
    mapAll(Tracked.Loop, Tracked.Function, Tracked.WhyInexact, Tracked.Deleted,
           Tracked.Version, Tracked.Call);
    mapList(Tracked.InlinedAt);
  }
  mapList(CFG.Nodes);
}

void MetadataSerializer::map(Compilation &Unit) {
  mapAll(Unit.Source, Unit.Thin, Unit.Counting);
  mapList(Unit.Loops);
  mapList(Unit.Files);
}

bool MetadataSerializer::open(MetadataRecord Next) {
  Current = std::move(Next);
  int64_t Found = Layout;
  map(Found);
  return Found == Layout;
}

MDNode *MetadataSerializer::pack(ShadowCFG &CFG, ArrayRef<TrackedId> Kept) {
  open({});
  map(CFG, Kept);
  return Current.seal(Context);
}

MDNode *MetadataSerializer::pack(Compilation &Unit) {
  open({});
  map(Unit);
  return Current.seal(Context);
}

std::unique_ptr<ShadowCFG> MetadataSerializer::unpackCFG(const MDNode &Packed) {
  if (!open(MetadataRecord(Packed)))
    return nullptr;
  auto CFG = std::make_unique<ShadowCFG>();
  map(*CFG, {});
  return CFG;
}

std::optional<Compilation>
MetadataSerializer::unpackCompilation(const MDNode &Packed) {
  if (!open(MetadataRecord(Packed)))
    return std::nullopt;
  Compilation Unit;
  map(Unit);
  return Unit;
}

} // namespace loopreport
