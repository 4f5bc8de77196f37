//===- Changes.cpp - How a loop differs between two runs ------------------===//
//
//   now vectorized, 8 wide; twice the iterations; spills appeared
//
// What either run does not know is no change.
//
//===----------------------------------------------------------------------===//

#include "tools/compare/Steps.h"
#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace loopreport::report;
using loopreport::machine::InstructionClass;

namespace loopreport::compare {
namespace {

// Each function of two loops here returns an empty text for no change.

std::string flipped(bool From, bool To, StringRef Gained, StringRef Lost) {
  return From == To ? "" : (To ? Gained : Lost).str();
}

std::string status(const Loop &From, const Loop &To) {
  constexpr StringLiteral Fates[] = {"a loop", "fully unrolled",
                                     "a library call", "deleted"};
  if (From.Fate == To.Fate)
    return "";
  return formatv("now {0}, was {1}", Fates[static_cast<size_t>(To.Fate)],
                 Fates[static_cast<size_t>(From.Fate)]);
}

const machine::Figures *codeOf(const Loop &Loop) {
  return Loop.Code ? Loop.Code->Machine.get() : nullptr;
}

std::string vectorization(const Loop &From, const Loop &To) {
  if (!From.Code || !To.Code)
    return "";
  if (!From.Code->vectorized() || !To.Code->vectorized())
    return flipped(From.Code->vectorized(), To.Code->vectorized(),
                   formatv("now vectorized, {0} wide", To.Code->Lanes).str(),
                   To.bypassesVectorCode() ? "now bypasses its vector code"
                                           : "no longer vectorized");
  // The plugin and the machine code can count the lanes of mixed types apart.
  if (From.Code->Lanes == To.Code->Lanes ||
      (From.Described != To.Described && codeOf(From) && codeOf(To) &&
       codeOf(From)->WidestBits == codeOf(To)->WidestBits))
    return "";
  return formatv("now {0} wide, was {1}", To.Code->Lanes, From.Code->Lanes);
}

std::string countChange(Count From, Count To, StringRef One, StringRef Many) {
  if (!From || !To || From == To)
    return "";
  if (!*From || !*To)
    return formatv("{0}, was {1:N}", counted(*To, One, Many), *From);
  if (*To % 2 == 0 && *To / 2 == *From)
    return "twice the " + Many.str();
  if (*From % 2 == 0 && *From / 2 == *To)
    return "half the " + Many.str();
  if (*To % *From == 0)
    return formatv("{0:N} times the {1}", *To / *From, Many);
  if (*From % *To == 0)
    return formatv("1/{0:N} of the {1}", *From / *To, Many);
  double Ratio = static_cast<double>(*To) / *From;
  if (Ratio >= 1.1)
    return formatv("{0:f2} times the {1}", Ratio, Many);
  if (Ratio <= 0.9 && Ratio >= 0.01)
    return formatv("{0:P0} fewer {1}", 1 - Ratio, Many);
  std::string Way = To > From ? "more " : "fewer ";
  return counted(std::max(*From, *To) - std::min(*From, *To), Way + One.str(),
                 Way + Many.str());
}

bool areSteady(const Loop &From, const Loop &To) {
  return !From.Repeated.CountsVary && !To.Repeated.CountsVary;
}

std::string iterations(const Loop &From, const Loop &To) {
  return areSteady(From, To)
             ? countChange(From.Work.Iterations, To.Work.Iterations,
                           "iteration", "iterations")
             : "";
}

/// Leaves out a count that only follows the iterations.
std::string otherCount(const Loop &From, const Loop &To, Count Before,
                       Count After, StringRef One, StringRef Many) {
  using Wide = unsigned __int128;
  bool Follows = From.Work.Iterations && To.Work.Iterations &&
                 From.Work.Iterations != To.Work.Iterations &&
                 Wide(Before.value_or(0)) * *To.Work.Iterations ==
                     Wide(After.value_or(0)) * *From.Work.Iterations;
  return Follows || !areSteady(From, To)
             ? ""
             : countChange(Before, After, One, Many);
}

std::string calls(const Loop &From, const Loop &To) {
  std::vector<std::string> Parts;
  for (auto [Own, Other, Words] :
       {std::tuple(&To, &From, "now calls "),
        std::tuple(&From, &To, "no longer calls ")}) {
    std::vector<std::string> Only = addedCallees(*Other, *Own);
    constexpr size_t MostNamed = 3;
    if (!Only.empty())
      Parts.push_back(Words + join(ArrayRef(Only).take_front(MostNamed), ", ") +
                      (Only.size() > MostNamed ? " and more" : ""));
  }
  return join(Parts, "; ");
}

std::string strides(const Loop &From, const Loop &To) {
  auto Jumps = [](const Loop &Loop) -> Count {
    if (!Loop.Code || !Loop.Code->Strides)
      return std::nullopt;
    return Loop.Code->Strides->strided();
  };
  // Machine code alone shows strides less surely than the plugin does.
  if (!Jumps(From) || !Jumps(To) || From.Described != To.Described ||
      !From.Innermost || !To.Innermost)
    return "";
  return flipped(*Jumps(From), *Jumps(To),
                 "its accesses are no longer contiguous",
                 "its accesses are now contiguous");
}

/// An outer loop's own code is mostly the setting up of inner ones.
std::optional<bool> gains(const Loop &From, const Loop &To,
                          ArrayRef<InstructionClass> Classes) {
  if (!codeOf(From) || !codeOf(To) || !From.Innermost || !To.Innermost)
    return std::nullopt;
  auto Has = [&](const Loop &Loop) {
    return any_of(Classes, [&](InstructionClass Class) {
      return codeOf(Loop)->count(Class);
    });
  };
  return Has(From) == Has(To) ? std::nullopt : std::optional(Has(To));
}

std::optional<bool> gainsChain(const Loop &From, const Loop &To) {
  auto IsModelled = [](const Loop &Loop) {
    return Loop.Innermost && codeOf(Loop) && codeOf(Loop)->Repeats &&
           codeOf(Loop)->Model;
  };
  if (!IsModelled(From) || !IsModelled(To) ||
      From.Code->model()->chainBound() == To.Code->model()->chainBound())
    return std::nullopt;
  return To.Code->model()->chainBound();
}

/// For something that slows a loop down.
Change burden(StringRef Id, std::optional<bool> Gained, StringRef IfGained,
              StringRef IfLost) {
  if (!Gained)
    return {};
  return {Id, (*Gained ? IfGained : IfLost).str(), !*Gained};
}

std::string fma(const Loop &From, const Loop &To) {
  std::optional<bool> Gained = gains(From, To, InstructionClass::Fma);
  return !Gained ? "" : *Gained ? "now uses FMA" : "no longer uses FMA";
}

std::string unrolling(const Loop &From, const Loop &To) {
  auto Copies = [](const Loop &Loop) -> uint64_t {
    if (!Loop.Code || !Loop.Code->Lanes ||
        Loop.Code->VectorizedBy == facts::Vectorizer::SLP ||
        Loop.Code->VectorizedBy == facts::Vectorizer::Intrinsics)
      return 0;
    return Loop.Versions.front().likelyIterationsPerTrip() / Loop.Code->Lanes;
  };
  if (!Copies(From) || !Copies(To) || Copies(From) == Copies(To))
    return "";
  if (Copies(To) == 1)
    return "no longer unrolled";
  return formatv("now unrolled {0} times{1}", Copies(To),
                 Copies(From) == 1 ? "" : ", was " + utostr(Copies(From)));
}

std::string threads(const Loop &From, const Loop &To) {
  if (!From.Timing || !To.Timing || !From.Timing->supportsRates() ||
      !To.Timing->supportsRates() || From.Timing->Threads == To.Timing->Threads)
    return "";
  return formatv("on {0}, was {1}",
                 counted(To.Timing->Threads, "thread", "threads"),
                 From.Timing->Threads);
}

std::string inlining(const Loop &From, const Loop &To) {
  if (!From.Code || !To.Code || From.UserSite)
    return "";
  // An OpenMP region is outlined, and may be inlined again, within its
  // function.
  auto HolderOf = [](const Loop &Loop) {
    const Version &Main = Loop.Versions.front();
    std::string Name = bareFunctionName(Main.Function);
    return Main.InlinedAt.empty() || Name == bareFunctionName(Loop.Function)
               ? ""
               : Name;
  };
  return flipped(!HolderOf(From).empty(), !HolderOf(To).empty(),
                 "now inlined into " + HolderOf(To), "no longer inlined");
}

} // namespace

std::vector<std::string> addedCallees(const Loop &From, const Loop &To) {
  auto Callees = [](const Loop &Loop) {
    std::set<std::string> Names;
    for (const machine::Call &Call : codeOf(Loop)->Calls)
      if (Call.OnMainPath)
        Names.insert(Call.Callee.empty() ? "a function pointer"
                                         : bareFunctionName(Call.Callee));
    return Names;
  };
  std::vector<std::string> Added;
  if (codeOf(From) && codeOf(To))
    std::ranges::set_difference(Callees(To), Callees(From),
                                std::back_inserter(Added));
  return Added;
}

std::vector<Change> changesOf(const Loop &From, const Loop &To) {
  using enum InstructionClass;
  auto Work = [&](Count Counts::*Member, const std::string &Noun) {
    return otherCount(From, To, From.Work.*Member, To.Work.*Member, Noun,
                      Noun + "s");
  };
  std::vector<Change> All = {
      {"status", status(From, To)},
      {"vectorization", vectorization(From, To)},
      {"iterations", iterations(From, To)},
      {"threads", threads(From, To)},
      {"calls", calls(From, To)},
      {"strides", strides(From, To)},
      burden("spills", gains(From, To, {StackLoad, StackStore}),
             "spills appeared", "spills are gone"),
      burden("divides", gains(From, To, {ExpensiveFp, IntegerDivide}),
             "divides or roots appeared", "divides and roots are gone"),
      burden("gathers", gains(From, To, {Gather, Scatter}),
             "gathers or scatters appeared", "gathers and scatters are gone"),
      burden("chain", gainsChain(From, To), "now bound by a dependency chain",
             "no longer bound by a dependency chain"),
      {"fma", fma(From, To)},
      {"flops", Work(&Counts::Flops, "FLOP")},
      {"int_ops", Work(&Counts::IntOps, "packed integer operation")},
      {"bytes", Work(&Counts::Bytes, "byte")},
      {"entries",
       otherCount(From, To, From.Entries, To.Entries, "entry", "entries")},
      {"unrolling", unrolling(From, To)},
      {"inlining", inlining(From, To)}};
  erase_if(All, [](const Change &Change) { return Change.Message.empty(); });
  return All;
}

} // namespace loopreport::compare
