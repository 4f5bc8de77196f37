//===- Allocation.cpp - Time in malloc, free and growing containers -------===//

#include "tools/diagnose/Hotspots.h"
#include "tools/diagnose/Rules.h"
#include "tools/report/Hotspots.h"

using namespace llvm;
using namespace loopreport::report;

namespace loopreport::diagnose {
namespace {

/// The containers whose storage survives `clear()`.
bool keepsCapacity(const Token &Type) {
  return Type.isAny({"vector", "string", "basic_string"});
}

/// The first such container that the loop declares on or before \p Line.
std::string localContainer(const RuleContext &C, uint32_t Line) {
  std::string Name;
  // Other statements may stand before the loop on its first line.
  auto InLoop =
      C.Text.statements().drop_until([](const Excerpt::Statement &Statement) {
        return containsAny(Statement.Whole, {"for", "while", "do"});
      });
  for (const Excerpt::Statement &Statement : InLoop) {
    Span Rest = Statement.Whole;
    if (Rest.size() > 2 && Rest[0].is("std"))
      Rest = Rest.drop_front(2);
    if (Rest.size() < 2 || !keepsCapacity(Rest[0]) || Rest[0].Line > Line)
      continue;
    int Depth = 0;
    Rest = Rest.drop_front().drop_while([&](const Token &Word) {
      int Before = Depth;
      Depth += Word.Text.count('<') - Word.Text.count('>');
      return Before > 0 || Depth > 0;
    });
    if (!Rest.empty() && Rest[0].isName() &&
        (Name.empty() || Rest[0].Line == Line))
      Name = Rest[0].Text;
  }
  return Name;
}

/// Whether it links nodes, as a list, a tree or a deque does. Those have no
/// `reserve`.
bool usesNodes(const RuleContext &C) {
  return any_of(C.Machine.Calls, [](const machine::Call &Call) {
    StringRef Name = Call.Callee;
    return Name.contains("_List_node") || Name.contains("_Rb_tree") ||
           Name.contains("deque<") || Name.contains("list<");
  });
}

Advice poolAdvice(const RuleContext &C) {
  return byHand(C.Dialect.isCxx()
                    ? "take the objects from one block, as "
                      "`std::pmr::monotonic_buffer_resource` does, or keep "
                      "them in a vector"
                    : "take the objects from one block or a free list",
                {"pool", "", 0, /*InLoop=*/false});
}

Advice allocationAdvice(const RuleContext &C, const Hotspot &Worst,
                        const Location &Where) {
  Span Statement = statementTokens(C, Where);
  if (C.Dialect.isFortran()) {
    Advice Keep = byHand(
        "allocate the work arrays once, outside the loop, and pass them in",
        {"keep-buffer"});
    if (containsAny(Statement, {"allocate", "deallocate"}))
      return Keep;
    return Keep.orElse("; or, for automatic arrays and temporaries, ",
                       Advice(compileWith("-fstack-arrays")) +
                           assuming("those arrays fit on the stack"));
  }
  if (usesNodes(C) || (C.inSystemHeader() && Worst.Kind != RoutineKind::Growth))
    return poolAdvice(C);
  if (std::string Container = appendedContainer(C); !Container.empty()) {
    StringRef Name = StringRef(Container).rtrim(".->");
    if (localContainer(C, UINT32_MAX) != Name)
      return growthAdvice(C, Container);
  }
  if (std::string Name = localContainer(C, Where.Line); !Name.empty())
    return byHand(
        formatv("declare `{0}` before the loop, and `clear()` or `assign` it "
                "in each iteration, which keeps its storage",
                Name),
        {"keep-buffer", Name});
  if (calleeName(Worst.Routine) == "realloc")
    return byHand("double the capacity whenever it runs out, or allocate the "
                  "final size at once",
                  {"reserve"});
  if (Worst.Kind == RoutineKind::Growth)
    return byHand(
        "the container allocates as it grows: call its `reserve(n)` with the "
        "final size, or keep it and `clear()` it between uses",
        {"reserve"});
  return Advice(byHand("allocate once before the loop, and use that storage in "
                       "each iteration",
                       {"keep-buffer"}))
      .orElse("; or, for objects that outlive the iteration, ", poolAdvice(C));
}

} // namespace

std::string appendedContainer(const RuleContext &C) {
  if (!C.source() || usesNodes(C))
    return "";
  const dependence::Effects &Body = C.source()->effects();
  for (const dependence::Barrier &Call : Body.Barriers)
    if (Call.Loop == C.source()->id() &&
        (Call.Callee == "push_back" || Call.Callee == "emplace_back"))
      return spell(Call.Tokens.take_until(
          [&](const Token &Word) { return Word.Text == Call.Callee; }));
  return "";
}

Advice growthAdvice(const RuleContext &C, StringRef Container) {
  std::string Name = Container.rtrim(".->").str();
  std::string Reserve = Container.str() + "reserve";
  if (any_of(C.source()->effects().Barriers,
             [&](const dependence::Barrier &Call) {
               return StringRef(spell(Call.Tokens)).starts_with(Reserve);
             }))
    return byHand(
        formatv("each append tests the capacity: if `{0}` falls short "
                "of the final size, raise it; if not, call "
                "`{1}resize(n)` before the loop and store by index",
                Reserve, Container),
        {"resize", Name, C.Loop.Where.Line});
  return Advice(byHand(formatv("the vector allocates as it grows: call "
                               "`{0}(n)` with its final size before the loop",
                               Reserve),
                       {"reserve", Name, C.Loop.Where.Line}))
      .orElse(", or ", "keep one vector and `clear()` it between uses");
}

bool allocates(const RuleContext &C, const Hotspot &Spot) {
  // Where a vector's growth is inlined, the loop itself moves the elements.
  if (Spot.Kind == RoutineKind::BlockCopy)
    return C.Dialect.isCxx() &&
           containsAny(statementTokens(C, callSiteOf(C, Spot)),
                       {"push_back", "emplace_back"});
  return Spot.Kind == RoutineKind::Allocator ||
         Spot.Kind == RoutineKind::Growth;
}

RuleResult allocation(const RuleContext &C) {
  constexpr double LeastShare = 0.25;
  double Seconds = 0;
  std::vector<std::string> Names;
  const Hotspot *Worst = nullptr;
  for (const Hotspot &Spot : C.Loop.Hotspots) {
    if (!allocates(C, Spot))
      continue;
    Seconds += Spot.Seconds;
    if (std::string Name = calleeName(Spot.Routine); !is_contained(Names, Name))
      Names.push_back(std::move(Name));
    // The user knows a buffer by where it is made.
    if (!Worst || (freesMemory(Worst->Routine) && !freesMemory(Spot.Routine)))
      Worst = &Spot;
  }
  if (!Worst || !takesShare(C, Seconds, LeastShare))
    return std::nullopt;

  Location Where = callSiteOf(C, *Worst);
  Diagnosis Found{Where,
                  formatv("{0} of its time is in {1}, for {2}",
                          percentOfLoop(C, Seconds), listed(Names),
                          C.statement(Where, "the call")),
                  allocationAdvice(C, *Worst, Where)};
  if (routineKind(Worst->Callee) == RoutineKind::Other)
    Found.Message += ", by way of `" + calleeName(Worst->Callee) + "`";
  Found.ShareLost = shareLost(C, Seconds);
  if (2 * Seconds >= C.Loop.Calls)
    Found.Replaces = {"calls"};
  // These describe the inlined code that tests the capacity and grows it.
  if (!appendedContainer(C).empty())
    Found.Replaces.insert(
        Found.Replaces.end(),
        {"many-paths", "indirect-access", "not-vectorized", "stack-loads"});
  Found.Dominates = takesShare(C, Seconds, DominantShare);
  if (Found.Dominates)
    Found.Replaces.push_back("page-faults");
  return Found;
}

} // namespace loopreport::diagnose
