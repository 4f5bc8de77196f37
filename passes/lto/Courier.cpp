//===- Courier.cpp - The ledger, to and from metadata ---------------------===//

#include "passes/lto/Courier.h"

using namespace llvm;

namespace loopreport {

/// Objects outlive the plugin that made them, so raise this with any change to
/// what is packed below.
constexpr int64_t Layout = 1;

Courier::Courier(Ledger &Books, LLVMContext &Context)
    : Books(Books), Context(Context) {
  for (const auto &[Where, In] : Books.inventory().memberships())
    PlacesByLoop[In.Loop].emplace_back(Where, In.Leaving);
  // The inventory orders files by their addresses, which vary between runs.
  auto Key = [](const Places::value_type &Place) {
    auto [File, Line, Column] = Place.first;
    return std::tuple(Line, Column, File ? File->getFilename() : "");
  };
  for (Places &Owned : make_second_range(PlacesByLoop))
    sort(Owned, [&](const auto &A, const auto &B) { return Key(A) < Key(B); });
}

template <typename T> void Courier::one(T &Scalar) {
  auto Number = static_cast<int64_t>(Scalar);
  Current.number(Number);
  Scalar = static_cast<T>(Number);
}

template <typename T> void Courier::one(std::optional<T> &Value) {
  bool Present = Value.has_value();
  one(Present);
  if (Present)
    one(Value ? *Value : Value.emplace());
}

template <typename A, typename B> void Courier::one(std::pair<A, B> &Value) {
  all(Value.first, Value.second);
}

void Courier::list(auto &Values) {
  size_t Size = Values.size();
  one(Size);
  Values.resize(Size);
  for (auto &Value : Values)
    one(Value);
}

void Courier::account(AccountId &Id) {
  size_t Index = lower_bound(Accounts, Id) - Accounts.begin();
  one(Index);
  Id = Accounts[Index];
}

void Courier::one(std::string &Value) { Current.text(Value); }

void Courier::one(const DIFile *&File) {
  MDNode *Node = const_cast<DIFile *>(File);
  Current.node(Node);
  File = cast_or_null<DIFile>(Node);
}

void Courier::one(facts::SourceFile &File) { all(File.Path, File.MD5); }

void Courier::one(Position &Where) {
  all(Where.File, Where.Line, Where.Column);
}

void Courier::one(SourceLoop &Loop, Places &Owned) {
  all(Loop.Begin, Loop.End, Loop.Repeat, Loop.Ordinal, Loop.Parent,
      Loop.Function);
  list(Owned);
}

/// A loop is a parcel of its own, which all its copies share.
void Courier::one(const SourceLoop *&Loop) {
  MDNode *Node = PackedLoops.lookup(Loop);
  if (!Current.unpacking() && Loop && !Node) {
    Parcel Outer = std::exchange(Current, {});
    SourceLoop Copy = *Loop;
    Places Owned = PlacesByLoop.lookup(Loop);
    one(Copy, Owned);
    PackedLoops[Loop] = Node = std::exchange(Current, Outer).seal(Context);
  }
  Current.node(Node);
  if (!Current.unpacking())
    return;
  Loop = UnpackedLoops.lookup(Node);
  if (Loop || !Node)
    return;
  Parcel Outer = std::exchange(Current, Parcel(*Node));
  SourceLoop Fresh;
  Places Owned;
  one(Fresh, Owned);
  Current = Outer;
  UnpackedLoops[Node] = Loop = Books.inventory().adopt(Fresh, Owned);
}

void Courier::one(Effect &Value) {
  all(Value.Iterations, Value.Entries, Value.TakesStart, Value.After,
      Value.Doubt);
}

void Courier::one(Events &Happens) {
  std::vector<Events::Item> Items;
  copy_if(Happens, std::back_inserter(Items), [&](const Events::Item &Item) {
    return binary_search(Accounts, Item.first);
  });
  size_t Size = Items.size();
  one(Size);
  Items.resize(Size);
  for (auto &[Id, Value] : Items) {
    account(Id);
    one(Value);
    Happens.set(Id, Value);
  }
}

void Courier::one(facts::Strides &Counts) {
  all(Counts.Invariant, Counts.Unit, Counts.Constant, Counts.Unknown,
      Counts.Indirect);
}

void Courier::one(StreamNotes &Stream) {
  facts::Stream &Facts = Stream.Facts;
  all(Facts.Kind, Facts.StepBytes, Facts.ElementBytes, Facts.Stores,
      Facts.Spoils, Stream.UnitIn);
  list(Stream.Access);
}

void Courier::one(CompilerRemark &Remark) {
  all(Remark.Name, Remark.Message, Remark.Where);
}

void Courier::one(VersionNotes &Notes) {
  account(Notes.Of);
  all(Notes.Kind, Notes.AlsoFallback, Notes.Lanes, Notes.WrittenAsVectors,
      Notes.Innermost, Notes.HidesLanes, Notes.Paths, Notes.Streams);
  list(Notes.Strided);
  list(Notes.Remarks);
}

void Courier::one(CountingCall &Call) {
  all(Call.Each, Call.BytesPerTrip);
  Current.node(Call.Mark);
}

void Courier::one(Sheet::Edge &Edge) { all(Edge.To, Edge.Happens); }

void Courier::one(Sheet::Node &Node) {
  all(Node.AfterCall, Node.Anchored, Node.HasEffects, Node.Happens);
  list(Node.Out);
  list(Node.In);
}

void Courier::one(Sheet &S, std::vector<AccountId> Kept) {
  Accounts = std::move(Kept);
  size_t Size = Accounts.size();
  one(Size);
  while (Accounts.size() < Size)
    S.Accounts.push_back(Accounts.emplace_back(Books.open({})));
  for (AccountId Id : Accounts) {
    Account &Of = Books[Id];
    all(Of.Loop, Of.Function, Of.WhyInDoubt, Of.Deleted, Of.Version, Of.Call);
    list(Of.InlinedAt);
  }
  list(S.Nodes);
}

void Courier::one(Compilation &Unit) {
  all(Unit.Source, Unit.Thin, Unit.Counting);
  list(Unit.Loops);
  list(Unit.Files);
}

bool Courier::open(Parcel Next) {
  Current = std::move(Next);
  int64_t Found = Layout;
  one(Found);
  return Found == Layout;
}

MDNode *Courier::pack(Sheet &S, ArrayRef<AccountId> Kept) {
  open({});
  one(S, Kept);
  return Current.seal(Context);
}

MDNode *Courier::pack(Compilation &Unit) {
  open({});
  one(Unit);
  return Current.seal(Context);
}

std::unique_ptr<Sheet> Courier::unpackSheet(const MDNode &Packed) {
  if (!open(Parcel(Packed)))
    return nullptr;
  auto S = std::make_unique<Sheet>();
  one(*S, {});
  return S;
}

std::optional<Compilation> Courier::unpackCompilation(const MDNode &Packed) {
  if (!open(Parcel(Packed)))
    return std::nullopt;
  Compilation Unit;
  one(Unit);
  return Unit;
}

} // namespace loopreport
