//===- Callers.cpp - Following time to the user's own line ----------------===//

#include "tools/report/Callers.h"

#include "tools/report/Threads.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace llvm;

namespace loopreport::report {
namespace {

/// By a part of their paths, with their namespaces.
constexpr std::pair<StringLiteral, StringLiteral> HeaderLibraries[] = {
    {"/include/c++/", "std"},
    {"/Eigen/src/", "Eigen"},
    {"/include/pybind11/", "pybind11"},
    {"/include/nanobind/", "nanobind"},
    {"/include/boost/", "boost"}};

StringRef namespaceOf(StringRef Path) {
  for (auto [Part, Namespace] : HeaderLibraries)
    if (Path.contains(Part))
      return Namespace;
  return "";
}

/// Code without a line goes by its function's file, or else by its name.
bool isUsers(const SourceFrame &Source, const Function &Holder) {
  if (const Location &Where = Source.Where.Line ? Source.Where : Holder.Where;
      Where.Line)
    return !isLibraryFile(Where.File);
  std::string Name = shortFunctionName(Source.Function);
  return Name != "_start" && !Name.ends_with("@plt") &&
         none_of(HeaderLibraries, [&](const auto &Library) {
           return StringRef(Name).starts_with((Library.second + "::").str());
         });
}

template <typename T> void sortByTime(std::vector<T> &Entries) {
  auto Key = [](const Caller &Entry) {
    return std::tuple(-Entry.Self, UINT64_MAX - Entry.Iterations.value_or(0),
                      StringRef(Entry.Where.File), Entry.Where.Line,
                      StringRef(Entry.Function), StringRef(Entry.Called));
  };
  std::ranges::sort(Entries, {}, Key);
}

} // namespace

bool isLibraryFile(StringRef Path) {
  return facts::isSystemHeader(Path) || !namespaceOf(Path).empty();
}

void CallerTally::addLevels(CallStack Stack, Levels &Into) const {
  for (const FrameInfo *Frame : Stack) {
    ArrayRef<SourceFrame> Sources = Code.Sources[Frame->Source];
    for (const SourceFrame &Source : Sources)
      // An inlined function with no line is taken to be like its caller.
      if (Source.Where.Line || &Source == &Sources.back())
        Into.push_back({&Source, Frame,
                        Frame->Owner == Category::User &&
                            isUsers(Source, Code.Functions[Frame->Function])});
  }
}

CallerTally::Levels CallerTally::levelsOf(uint32_t CopyIndex) {
  auto [Known, IsNew] = OfCopies.try_emplace(CopyIndex);
  if (const Copy &Loop = Loops.Copies[CopyIndex]; IsNew) {
    Known->second = {
        {Loop.Facts->SourceFunction, Loops.locate(Loop, Loop.Facts->Where)}};
    append_range(Known->second, Code.callsAround(Loop));
  }
  Levels Stack;
  for (const SourceFrame &Source : Known->second)
    if (Source.Where.Line || Stack.empty())
      Stack.push_back({&Source, nullptr, isUsers(Source, {})});
  return Stack;
}

size_t CallerTally::nextOfUser(ArrayRef<Level> Stack, size_t From) {
  size_t At = From + 1;
  bool PassedRuntime = false;
  for (; At < Stack.size(); ++At) {
    // A parallel region is part of the function that starts it.
    if (Stack[At].IsUsers &&
        !(PassedRuntime && bareFunctionName(Stack[At].Source->Function) ==
                               bareFunctionName(Stack[From].Source->Function)))
      break;
    PassedRuntime = !Stack[At].IsUsers && Stack[At].Frame &&
                    Stack[At].Frame->Owner == Category::OpenMP;
  }
  return At;
}

std::string CallerTally::nameOf(const Level &Called) const {
  std::string Name = shortFunctionName(Called.Source->Function);
  // Line tables alone do not have the namespace of what was inlined.
  StringRef Namespace = namespaceOf(Called.Source->Where.File);
  if (Namespace.empty() || StringRef(Name).contains("::"))
    return Name;
  // Nor do they have the class, which most operators belong to.
  return Namespace.str() + (Name.starts_with("operator") ? "::...::" : "::") +
         Name;
}

Caller &CallerTally::entryFor(Callers &Known, ArrayRef<Level> Stack,
                              size_t At) const {
  if (At == Stack.size())
    return Known[{}];
  const SourceFrame &Call = *Stack[At].Source;
  auto [Entry, IsNew] = Known.try_emplace(
      {Call.Where.File, Call.Where.Line, shortFunctionName(Call.Function)});
  if (IsNew) {
    // A library's function may go by another name inside it.
    const FrameInfo *Frame = Stack[At].Frame;
    bool IsLinked =
        Frame && Frame != Stack[At - 1].Frame && !Frame->Callee.empty();
    Entry->second = {Call.Function, Call.Where,
                     IsLinked ? shortFunctionName(Frame->Callee)
                              : nameOf(Stack[At - 1])};
  }
  return Entry->second;
}

void CallerTally::addLibraryTime(ArrayRef<Level> Stack, uint64_t Ns) {
  size_t At = nextOfUser(Stack, 0);
  if (At < Stack.size()) {
    Callers Named;
    std::string Called = entryFor(Named, Stack, At).Called;
    entryFor(InLibraries[Called], Stack, At).Self += seconds(Ns);
    return;
  }
  addUnclaimed(Unclaimed, Stack, Ns);
}

void CallerTally::addUnclaimed(ByChain &Into, ArrayRef<Level> Stack,
                               uint64_t Ns) {
  std::vector<uint32_t> Chain;
  std::string Called;
  for (const Level &Outer : Stack) {
    if (Outer.Frame && Outer.Frame->Owner == Category::User)
      Chain.push_back(Outer.Frame->Function);
    if (Called.empty())
      Called = namespaceOf(Outer.Source->Where.File);
  }
  if (Called.empty())
    return;
  Caller &Entry = Into[Chain];
  Entry.Called = Called;
  Entry.Self += seconds(Ns);
}

/// A binding converts the arguments before it calls the user's function. Its
/// code is made for that function, or for all that have its type.
Caller CallerTally::boundBy(ArrayRef<uint32_t> Chain) const {
  const uint32_t *Shared = find_if(
      Chain, [&](uint32_t Function) { return LeadsTo.contains(Function); });
  if (Shared == Chain.end())
    return {};
  const std::map<std::string, Location> &Functions = LeadsTo.at(*Shared);
  Caller Bound;
  constexpr size_t MostNamed = 3;
  Bound.Function =
      Functions.size() > MostNamed
          ? formatv("one of {0} functions", Functions.size()).str()
          : join(map_range(make_first_range(Functions), shortFunctionName),
                 " or ");
  if (Functions.size() == 1)
    Bound.Where = Functions.begin()->second;
  return Bound;
}

void CallerTally::noteBindings(ArrayRef<Level> Stack) {
  auto Outermost = find_if(reverse(Stack), std::mem_fn(&Level::IsUsers));
  if (Outermost == Stack.rend())
    return;
  Location Start = Outermost->Source->Where;
  if (const FrameInfo *Frame = Outermost->Frame;
      Outermost->Source == &Code.Sources[Frame->Source].back())
    Start = Code.Functions[Frame->Function].Where;
  for (const Level &Outer : make_range(Outermost.base(), Stack.end()))
    if (Outer.Frame->Owner == Category::User)
      LeadsTo[Outer.Frame->Function].try_emplace(Outermost->Source->Function,
                                                 Start);
}

void CallerTally::add(CallStack Stack, uint64_t Ns, bool IsWaiting) {
  Levels Whole;
  addLevels(Stack, Whole);
  noteBindings(Whole);
  size_t Leaf =
      std::ranges::find(Whole, &Code.Sources[Stack.front()->Source].back(),
                        &Level::Source) -
      Whole.begin();
  entryFor(OfFunctions[Stack.front()->Function], Whole, nextOfUser(Whole, Leaf))
      .Self += seconds(Ns);
  if (IsWaiting)
    return;

  const FrameInfo *InLoop = innermostInLoop(Stack);
  CallStack Inside =
      Stack.take_until([&](const FrameInfo *Frame) { return Frame == InLoop; });
  if (InLoop) {
    Levels Around = levelsOf(InLoop->Version->first);
    for (Level &Inlined : Around)
      Inlined.Frame = InLoop;
    addLevels(Stack.drop_front(Inside.size() + 1), Around);
    uint32_t Row = Loops.Copies[InLoop->Version->first].Row;
    size_t At = nextOfUser(Around, 0);
    entryFor(OfLoops[Row], Around, At).Self += seconds(Ns);
    // A library's loop takes along the user's small functions that it calls.
    if (isLibraryFile(Around.front().Source->Where.File)) {
      if (At == Around.size())
        addUnclaimed(UnclaimedOfLoops[Row], Around, Ns);
      return addLibraryTime(Around, Ns);
    }
  }
  // What is inlined in the user's own loop is part of that.
  if (!Inside.empty() && !Whole.front().IsUsers &&
      Stack.front()->Owner != Category::OpenMP &&
      (!InLoop || !Whole[Leaf].IsUsers))
    addLibraryTime(Whole, Ns);
}

std::vector<Caller> CallerTally::callersOfFunction(uint32_t Function) const {
  std::vector<Caller> All;
  if (auto Known = OfFunctions.find(Function); Known != OfFunctions.end())
    append_range(All, make_second_range(Known->second));
  sortByTime(All);
  return All;
}

std::vector<Caller> CallerTally::callersOfLoop(uint32_t Row,
                                               const Counters &Counted) {
  Callers Known = std::move(OfLoops[Row]);
  for (const auto &[Chain, Spent] : UnclaimedOfLoops[Row])
    if (Caller Bound = boundBy(Chain); Bound.Where.Line) {
      Bound.Called = Spent.Called;
      Known
          .try_emplace({Bound.Where.File, Bound.Where.Line, Bound.Function},
                       Bound)
          .first->second.Self += Spent.Self;
      // What is left is a whole number of nanoseconds.
      double &Unknown = Known[{}].Self;
      Unknown = std::round((Unknown - Spent.Self) * 1e9) / 1e9;
    }
  std::set<Caller *> Indirect;
  std::set<Caller *> Started;
  bool RunsApart = false;
  for (uint32_t Index : Loops.Rows[Row].Copies) {
    const Copy &Loop = Loops.Copies[Index];
    Count Entries = Counted.evaluateTrips(Loop, Loop.Facts->Entries);
    if (Entries == 0U || (!Entries && Known.empty()))
      continue;
    Levels Stack = levelsOf(Index);
    size_t At = nextOfUser(Stack, 0);
    RunsApart |= At == Stack.size();
    if (At == Stack.size())
      continue;
    Caller &Entry = entryFor(Known, Stack, At);
    if (Started.insert(&Entry).second)
      Entry.Entries = Entry.Iterations = 0;
    addCount(Entry.Entries, Entries);
    addCount(Entry.Iterations,
             Counted.evaluateTrips(Loop, Loop.Facts->Iterations));
    if (At > 1)
      Indirect.insert(&Entry);
  }
  // Such a line may also reach the copy that was not inlined.
  if (RunsApart)
    for (Caller *Entry : Indirect)
      Entry->Entries = Entry->Iterations = std::nullopt;
  std::vector<Caller> All;
  copy_if(make_second_range(Known), std::back_inserter(All),
          [](const Caller &Entry) { return Entry.Self > 0 || Entry.Entries; });
  sortByTime(All);
  return All;
}

std::vector<LibraryCall> CallerTally::libraryCalls() const {
  std::vector<LibraryCall> All;
  for (const Callers &Lines : make_second_range(InLibraries))
    for (const Caller &Entry : make_second_range(Lines))
      All.push_back({Entry});
  std::map<std::pair<std::string, std::string>, LibraryCall> Bindings;
  for (const auto &[Chain, Spent] : Unclaimed) {
    Caller Served = boundBy(Chain);
    Served.Called = Spent.Called;
    Bindings
        .try_emplace({Served.Function, Served.Called},
                     LibraryCall{Served, 0, !Served.Function.empty()})
        .first->second.Self += Spent.Self;
  }
  append_range(All, make_second_range(Bindings));
  sortByTime(All);
  return All;
}

} // namespace loopreport::report
