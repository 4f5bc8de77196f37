//===- Placement.cpp - Which statement a machine loop is ------------------===//

#include "tools/binary/Placement.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace loopreport::binary {
namespace {

using Rows = SmallVector<const SourceRow *>;

bool samePosition(const SourceRow &A, const SourceRow &B) {
  return std::tie(A.Scope, A.Where.File, A.Where.Line, A.Where.Column) ==
         std::tie(B.Scope, B.Where.File, B.Where.Line, B.Where.Column);
}

class Placer {
public:
  /// Inner has the rows of the loops inside it.
  Placer(const machine::Reading &Loop, const FunctionSource &Source,
         const Rows &Inner)
      : Loop(Loop), Source(Source), Body(rowsAt(Loop.Where.Work)),
        Tests(rowsAt(Loop.Where.Tests)) {
    append_range(Body, Inner);
  }

  Placement place() {
    Made.Scope = chooseScope();
    measureBody();
    // An instruction without a line takes that of the one before it.
    Rows Own;
    copy_if(Tests, std::back_inserter(Own), [&](const SourceRow *Test) {
      return !Loop.Code.DataExits.empty() ||
             none_of(Body, [&](const SourceRow *Work) {
               return samePosition(*Test, *Work);
             });
    });
    Made.Sure = takeEarliest(Own) || takeEarliest(statementsBeforeBody());
    if (!Made.Sure && !takeFromApproach() && !takeEarliest(Tests))
      takeEarliest(Body);
    if (!Made.FirstLine || Made.Where.File != BodyFile)
      Made.FirstLine = Made.LastLine = Made.Where.Line;
    return Made;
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

  uint32_t chooseScope() const {
    uint32_t Home = homeOf(Tests.empty() ? Body : Tests);
    uint32_t OfBody = Body.empty() ? Home : homeOf(Body);
    while (!Source.holds(Home, OfBody))
      Home = Source.Scopes[Home].Parent;
    return Home;
  }

  facts::Site project(const SourceRow &Row) const {
    return Source.project(Row, Made.Scope);
  }

  void measureBody() {
    for (const SourceRow *Row : Body) {
      facts::Site Where = project(*Row);
      if (!Where.Line || (Made.FirstLine && Where.File != BodyFile))
        continue;
      BodyFile = Where.File;
      Made.FirstLine =
          Made.FirstLine ? std::min(Made.FirstLine, Where.Line) : Where.Line;
      Made.LastLine = std::max(Made.LastLine, Where.Line);
    }
  }

  bool takeEarliest(const Rows &Among) {
    for (const SourceRow *Row : Among)
      if (facts::Site Where = project(*Row);
          Where.Line && (!Made.Where.Line || Where.Line < Made.Where.Line))
        Made.Where = Where;
    return Made.Where.Line != 0;
  }

  bool isBeforeBody(facts::Site Where) const {
    return Where.Line && Where.File == BodyFile && Where.Line < Made.FirstLine;
  }

  /// The nearest one. An empty row has the scope of the code that follows it,
  /// which need not be its own.
  Rows statementsBeforeBody() const {
    const SourceRow *Nearest = nullptr;
    for (machine::Range Code : Loop.Where.Own)
      for (const SourceRow &Row : Source.rowsIn(Code))
        if (Row.StartsStatement && Row.Scope == Made.Scope &&
            Row.Address >= Code.Begin && isBeforeBody(Row.Where) &&
            (!Nearest || Row.Where.Line > Nearest->Where.Line))
          Nearest = &Row;
    return Nearest ? Rows{Nearest} : Rows();
  }

  /// The code before a loop tests whether it has any iteration, and sets up its
  /// counter. Of all its lines, the loop's is the last before the body.
  bool takeFromApproach() {
    for (machine::Range Code : Loop.Where.Approach)
      for (const SourceRow &Row : Source.rowsIn(Code))
        if (facts::Site Where = project(Row);
            isBeforeBody(Where) && Where.Line > Made.Where.Line)
          Made.Where = Where;
    // An array assignment is a loop of its own.
    constexpr uint32_t LongestGap = 8;
    if (Made.Where.Line + LongestGap < Made.FirstLine)
      Made.Where = {};
    return Made.Where.Line != 0;
  }

  const machine::Reading &Loop;
  const FunctionSource &Source;
  Rows Body;
  Rows Tests;
  uint32_t BodyFile = 0;
  Placement Made;
};

} // namespace

std::vector<Placement> placeLoops(ArrayRef<machine::Reading> Loops,
                                  const FunctionSource &Source) {
  std::vector<Placement> Places(Loops.size());
  std::vector<Rows> Inner(Loops.size());
  for (size_t Index = Loops.size(); Index-- > 0;) {
    Placer One(Loops[Index], Source, Inner[Index]);
    Places[Index] = One.place();
    if (machine::LoopId Parent = Loops[Index].Where.Parent;
        Parent != machine::NoLoop)
      append_range(Inner[Parent], One.all());
  }
  return Places;
}

} // namespace loopreport::binary
