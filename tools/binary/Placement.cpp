//===- Placement.cpp - Which statement a machine loop is ------------------===//

#include "tools/binary/Placement.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

using namespace llvm;

namespace loopreport::binary {
namespace {

using Rows = SmallVector<const SourceRow *>;
/// A file and a line.
using LineSet = std::set<std::pair<uint32_t, uint32_t>>;

class Placer {
public:
  /// Inner has the rows of the loops inside it, and OuterTests the addresses of
  /// the tests of the one around it.
  Placer(const machine::AnalysedLoop &Loop, const FunctionSource &Source,
         const Rows &Inner, ArrayRef<uint64_t> OuterTests)
      : Loop(Loop), Source(Source), OuterTests(OuterTests),
        Body(rowsAt(Loop.Where.Work)), Tests(rowsAt(Loop.Where.Tests)) {
    append_range(Body, Inner);
  }

  /// Busy has the lines on which any loop of the function works.
  Placement place(const LineSet &Busy) {
    // A counted test is the statement's own; one on data may be a `break`.
    Rows Counted;
    Rows OnData;
    bool Borrowed = false;
    for (uint64_t Address : Loop.Where.Tests) {
      const SourceRow &Row = Source.rowAt(Address);
      if (any_of(Loop.Code.DataExits,
                 [&](const machine::InstructionLocation &Exit) {
                   return Exit.Address == Address;
                 }))
        OnData.push_back(&Row);
      else if (Row.Where.Line && !followsWork(Address))
        Counted.push_back(&Row);
      else
        Borrowed = true;
    }
    Result.Scope = chooseScope(Counted.empty() ? Tests : Counted);
    measureBody();
    Result.Sure =
        takeEarliest(to_vector(concat<const SourceRow *>(Counted, OnData)));
    bool Doubted =
        (Borrowed && !isOneExpression()) ||
        any_of(Counted, [&](const SourceRow *Row) { return isAmidBody(*Row); });
    if (Doubted && !isBeforeBody(Result.Where))
      Result.Sure |=
          takeInstead(statementBeforeBody()) || takeInstead(declaration());
    if (!Result.Sure && !takeFromNeighbours(Busy) && !takeEarliest(Tests))
      takeEarliest(Body);
    if (!Result.Where.Line)
      for (machine::Range Code : Loop.Where.Own)
        takeEarliest(to_vector(make_pointer_range(Source.rowsIn(Code))));
    if (!Result.FirstLine || Result.Where.File != BodyFile)
      Result.FirstLine = Result.LastLine = Result.Where.Line;
    return Result;
  }

  /// What the loop around it sees of it.
  Rows all() const {
    return to_vector(concat<const SourceRow *const>(Body, Tests));
  }

private:
  Rows rowsAt(ArrayRef<uint64_t> Addresses) const {
    Rows Found;
    for (uint64_t Address : Addresses)
      if (const SourceRow &Row = Source.rowAt(Address); Row.Where.Line)
        Found.push_back(&Row);
    return Found;
  }

  /// The deepest scope that holds over half of Among; the function if none.
  uint32_t homeOf(const Rows &Among) const {
    SmallDenseMap<uint32_t, size_t> Held;
    uint32_t Home = 0;
    for (const SourceRow *Row : Among)
      for (uint32_t At = Row->Scope; At; At = Source.Scopes[At].Parent)
        if (2 * ++Held[At] > Among.size() &&
            Source.Scopes[At].Depth > Source.Scopes[Home].Depth)
          Home = At;
    return Home;
  }

  uint32_t chooseScope(const Rows &Ends) const {
    uint32_t Home = homeOf(Body.empty() ? Ends : Body);
    for (const SourceRow *Row : Ends)
      while (!Source.holds(Home, Row->Scope))
        Home = Source.Scopes[Home].Parent;
    return Home;
  }

  /// Whether it and its guard all have one position, as an expanded memcpy or
  /// an array assignment does.
  bool isOneExpression() const {
    if (Body.empty() || Loop.Where.Approach.empty())
      return false;
    auto IsSame = [&](const SourceRow *Row) {
      return Row->position() == Body.front()->position();
    };
    return all_of(Body, IsSame) && all_of(Tests, IsSame) &&
           IsSame(&Source.rowAt(Loop.Where.Approach.front().End - 1));
  }

  facts::Site project(const SourceRow &Row) const {
    return Source.project(Row, Result.Scope);
  }

  void measureBody() {
    for (const SourceRow *Row : Body) {
      facts::Site Where = project(*Row);
      if (!Where.Line || (Result.FirstLine && Where.File != BodyFile))
        continue;
      BodyFile = Where.File;
      Result.FirstLine = Result.FirstLine
                             ? std::min(Result.FirstLine, Where.Line)
                             : Where.Line;
      Result.LastLine = std::max(Result.LastLine, Where.Line);
    }
  }

  bool takeEarliest(const Rows &Among) {
    for (const SourceRow *Row : Among)
      if (facts::Site Where = project(*Row);
          Where.Line && (!Result.Where.Line || Where.Line < Result.Where.Line))
        Result.Where = Where;
    return Result.Where.Line != 0;
  }

  bool isBeforeBody(facts::Site Where) const {
    return Where.Line && Where.File == BodyFile &&
           Where.Line < Result.FirstLine;
  }

  bool isNear(facts::Site Where) const {
    constexpr uint32_t LongestGap = 8;
    return Where.Line + LongestGap >= Result.FirstLine;
  }

  /// An instruction without a line takes that of the one before it.
  bool followsWork(uint64_t Address) const {
    uint64_t Before = 0;
    for (uint64_t Work : Loop.Where.Work)
      Before = Work < Address ? std::max(Before, Work) : Before;
    return Before &&
           Source.rowAt(Before).position() == Source.rowAt(Address).position();
  }

  /// Whether it shares a line with the body, and starts no statement there.
  bool isAmidBody(const SourceRow &Test) const {
    for (machine::Range Code : Loop.Where.Own)
      for (const SourceRow &Row : Source.rowsIn(Code))
        if (Row.Empty && Row.position() == Test.position())
          return false;
    return any_of(Body, [&](const SourceRow *Work) {
      return project(*Work).Line == project(Test).Line;
    });
  }

  bool takeInstead(facts::Site Where) {
    if (Where.Line && Where.Line != Result.Where.Line)
      Result.Where = Where;
    return Where.Line != 0;
  }

  /// The nearest one. An empty row has the scope of the code that follows it,
  /// which need not be its own.
  facts::Site statementBeforeBody() const {
    facts::Site Nearest;
    for (machine::Range Code : Loop.Where.Own)
      for (const SourceRow &Row : Source.rowsIn(Code))
        if (Row.StartsStatement && Row.Empty && Row.Scope == Result.Scope &&
            isBeforeBody(Row.Where) && isNear(Row.Where) &&
            Row.Where.Line > Nearest.Line)
          Nearest = Row.Where;
    return Nearest;
  }

  /// `for (int i = 0; ...)` makes a block that holds the body, and not the test
  /// of the loop around it.
  facts::Site declaration() const {
    facts::Site Nearest;
    for (const Declaration &Declaration : Source.Declarations) {
      auto Holds = [&](uint64_t Address) {
        return any_of(Declaration.Code, [&](machine::Range Code) {
          return Code.Begin <= Address && Address < Code.End;
        });
      };
      facts::Site Where = Declaration.Where;
      if (Declaration.Scope == Result.Scope && Where.File == BodyFile &&
          Where.Line <= Result.FirstLine && Where.Line > Nearest.Line &&
          isNear(Where) && Holds(Body.front()->Address) &&
          none_of(OuterTests, Holds))
        Nearest = Where;
    }
    return Nearest;
  }

  /// The code beside a loop tests whether it has any iteration, sets up its
  /// counter, and finishes what it leaves over. Of those lines, the loop's is
  /// the last before the body.
  bool takeFromNeighbours(const LineSet &Busy) {
    auto Consider = [&](const SourceRow &Row) {
      if (facts::Site Where = project(Row);
          isBeforeBody(Where) && Where.Line > Result.Where.Line &&
          !Busy.contains({Where.File, Where.Line}))
        Result.Where = Where;
    };
    if (!isOneExpression())
      for (machine::Range Code : Loop.Where.Approach)
        Consider(Source.rowAt(Code.End - 1));
    constexpr size_t RowsAfter = 8;
    for_each(Source.rowsIn({Loop.Where.Own.back().End, UINT64_MAX})
                 .take_front(RowsAfter),
             Consider);
    // An array assignment is a loop on the line of its body.
    if (!isNear(Result.Where) || any_of(OuterTests, [&](uint64_t Address) {
          return project(Source.rowAt(Address)).Line >= Result.Where.Line &&
                 isBeforeBody(project(Source.rowAt(Address)));
        }))
      Result.Where = {};
    return Result.Where.Line != 0;
  }

  const machine::AnalysedLoop &Loop;
  const FunctionSource &Source;
  ArrayRef<uint64_t> OuterTests;
  Rows Body;
  Rows Tests;
  uint32_t BodyFile = 0;
  Placement Result;
};

} // namespace

std::vector<Placement> placeLoops(ArrayRef<machine::AnalysedLoop> Loops,
                                  const FunctionSource &Source) {
  std::vector<Placement> Places(Loops.size());
  std::vector<Rows> Inner(Loops.size());
  LineSet Busy;
  for (const machine::AnalysedLoop &Loop : Loops)
    for (uint64_t Address : Loop.Where.Work)
      for (const SourceRow &Row = Source.rowAt(Address);
           uint32_t In : {Row.Scope, Source.Scopes[Row.Scope].Parent}) {
        facts::Site Where = Source.project(Row, In);
        Busy.emplace(Where.File, Where.Line);
      }
  for (size_t Index = Loops.size(); Index-- > 0;) {
    machine::LoopId Parent = Loops[Index].Where.Parent;
    Placer Placer(Loops[Index], Source, Inner[Index],
                  Parent == machine::NoLoop
                      ? ArrayRef<uint64_t>()
                      : ArrayRef(Loops[Parent].Where.Tests));
    Places[Index] = Placer.place(Busy);
    if (Parent != machine::NoLoop)
      append_range(Inner[Parent], Placer.all());
  }
  return Places;
}

} // namespace loopreport::binary
