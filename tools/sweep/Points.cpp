//===- Points.cpp - The points of a sweep ---------------------------------===//

#include "tools/sweep/Points.h"

#include "tools/config/Names.h"
#include "tools/sweep/Python.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>
#include <set>

using namespace llvm;

namespace loopreport::sweep {
namespace {

/// Every ordering of Length of the lines that starts as Start does.
void addOrders(AsmChoice &Start, size_t Lines, size_t Length,
               std::vector<AsmChoice> &All) {
  if (Start.Lines.size() == Length)
    return All.push_back(Start);
  for (size_t Line = 0; Line < Lines && All.size() <= MaxPoints; ++Line)
    if (!is_contained(Start.Lines, Line)) {
      Start.Lines.push_back(Line);
      addOrders(Start, Lines, Length, All);
      Start.Lines.pop_back();
    }
}

/// Stops soon after MaxPoints.
std::vector<AsmChoice> asmChoices(const Configuration &Of) {
  std::vector<AsmChoice> All(Of.Asm.empty() ? 1 : 0);
  for (auto [Version, Each] : enumerate(Of.Asm)) {
    size_t Lines = Each.Body.size();
    AsmChoice First = {Version, {}};
    for (size_t Length = 1; Length <= Lines && All.size() <= MaxPoints;
         ++Length) {
      if (Of.AsmOrders) {
        addOrders(First, Lines, Length, All);
        continue;
      }
      First.Lines.push_back(Length - 1);
      if (Of.AsmRange || Length == Lines)
        All.push_back(First);
    }
  }
  return All;
}

/// What `-DA -DB=x` defines.
Cells macrosOf(StringRef Flags) {
  Words Options = splitWords(Flags);
  Cells Macros;
  for (auto [Index, Option] : enumerate(Options)) {
    StringRef Word = Option;
    if (!Word.consume_front("-D") && !(Index && Options[Index - 1] == "-D"))
      continue;
    auto [Name, Value] = Word.split('=');
    std::optional<json::Value> Number =
        expectedToStdOptional(json::parse(Value));
    // 010 is octal.
    bool IsNumber =
        Number && Number->getAsNumber() &&
        (Value.front() != '0' || Value == "0" || Value.contains('.'));
    if (config::isName(Name))
      Macros.emplace_back(Name, Name == Word ? Cell::number(1)
                                : IsNumber   ? Cell::fromJson(*Number)
                                             : Cell::text(Value));
  }
  return Macros;
}

Cells parametersOf(const Point &At, const Configuration &Of) {
  Cells All = At.Features;
  if (!Of.Asm.empty() && !Of.Asm.front().Name.empty())
    All.emplace_back("_ASM_VERSION", Cell::text(Of.Asm[At.Asm.Version].Name));
  std::string Order;
  for (size_t Line : At.Asm.Lines)
    Order += utostr(Line);
  if (Of.AsmOrders || Of.AsmRange)
    All.emplace_back("_ASM_PERMUTATION",
                     Of.AsmOrders ? Cell::text(Order)
                                  : Cell::number(At.Asm.Lines.size()));
  if (!Of.KernelFlags.empty())
    All.emplace_back("CFG", Cell::text(At.KernelFlags));
  All.emplace_back("compiler", Cell::text(At.Compiler));
  All.emplace_back("compiler_flags", Cell::text(At.Flags));
  return All;
}

Expected<Table> tabulate(const Spec &Of, ArrayRef<Point> Points) {
  Table Made = {Of.Name, Of.Description, Points.size(), {}};
  Made.column("compiler", Role::Parameter);
  Made.column("compiler_flags", Role::Parameter);
  for (const Feature &Each : Of.Vary.Features) {
    if (Made.find(Each.Name) ||
        (Each.Name == "CFG" && !Of.Vary.KernelFlags.empty()))
      return createStringError(
          Each.Values.Where +
          ": the sweep has a column of that name; rename the feature");
    Made.column(Each.Name, Role::Parameter);
  }
  for (auto [Number, At] : enumerate(Points))
    for (auto &[Name, Value] : parametersOf(At, Of.Vary))
      Made.column(Name, Role::Parameter).Values[Number] = std::move(Value);

  for (const std::string &Flags : Of.Vary.KernelFlags)
    for (const auto &[Name, Value] : macrosOf(Flags)) {
      bool IsNew = !Made.find(Name);
      Column &Macro = Made.column(Name, Role::Implied);
      if (Macro.Is != Role::Implied)
        return createStringError(Of.Name + ": kernel_cfg defines " + Name +
                                 ", which is a column already");
      for (auto [At, Own] : zip(Points, Macro.Values))
        if (At.KernelFlags == Flags)
          Own = Value;
        else if (IsNew)
          Own = Cell::number(0);
    }
  return Made;
}

} // namespace

Expected<json::Array> evaluateFeatures(const Spec &Of, Tools &With) {
  uint64_t Times = 0;
  for (const Words &Flags : make_second_range(Of.Build.FlagsByCompiler))
    Times += Flags.size();
  Times *= std::max<size_t>(Of.Vary.KernelFlags.size(), 1) *
           asmChoices(Of.Vary).size();
  if (Times > MaxPoints)
    return createStringError(
        formatv("{0} has more than the limit of {1:N} points; take fewer flags "
                "or lines of assembly",
                Of.Name, MaxPoints)
            .str());
  json::Array Features;
  for (const Feature &Each : Of.Vary.Features) {
    json::Array Listed;
    for (const auto &[Text, Quoted] : Each.Listed)
      Listed.push_back(json::Array{jsonText(Text), Quoted});
    Features.push_back(
        json::Object{{"name", Each.Name},
                     {"values", python::encode(Each.Values)},
                     {"listed", std::move(Listed)},
                     {"restrict", python::encode(Each.Restriction)}});
  }
  Expected<json::Object> Answer =
      python::ask(json::Object{{"features", std::move(Features)},
                               {"folder", jsonText(Of.Folder + "/")},
                               {"where", jsonText(Of.Name)},
                               {"times", Times},
                               {"most", MaxPoints}},
                  With);
  if (!Answer)
    return Answer.takeError();
  return std::move(*Answer->getArray("points"));
}

Expected<ParameterSpace> makeSpace(const Spec &Of, json::Array FeatureValues) {
  std::vector<Cells> Combinations;
  for (const json::Value &Values : FeatureValues) {
    const json::Array *List = Values.getAsArray();
    if (!List || List->size() != Of.Vary.Features.size())
      return createStringError("the stored points do not fit the sweep file");
    Cells &Added = Combinations.emplace_back();
    for (auto [Each, Value] : zip(Of.Vary.Features, *List))
      if (!Value.getAsNull())
        Added.emplace_back(Each.Name, python::decode(Value));
  }
  ParameterSpace Made = {Of, std::move(FeatureValues), {}, {}};
  std::vector<AsmChoice> Choices = asmChoices(Of.Vary);
  Words KernelFlags =
      Of.Vary.KernelFlags.empty() ? Words{""} : Of.Vary.KernelFlags;
  for (const auto &[Compiler, AllFlags] : Of.Build.FlagsByCompiler)
    for (const std::string &Flags : AllFlags)
      for (const Cells &Features : Combinations)
        for (const AsmChoice &Lines : Choices)
          for (const std::string &More : KernelFlags)
            Made.Points.push_back({Compiler, Flags, More, Features, Lines});
  if (Error Failure = tabulate(Of, Made.Points).moveInto(Made.Parameters))
    return Failure;
  return Made;
}

std::string describePoint(const Table &Of, size_t Point) {
  Words Parts;
  for (const Column &Each : Of.Columns) {
    const std::string &Text = Each.Values[Point].Text;
    if (Each.Is == Role::Parameter && !Text.empty() && !all_equal(Each.Values))
      Parts.push_back(
          is_contained({"compiler", "compiler_flags", "CFG"}, Each.Name)
              ? Text
              : Each.Name + "=" + Text);
  }
  return Parts.empty() ? Of.Name : join(Parts, " ");
}

bool isCompilerColumn(const Column &Candidate) {
  return is_contained({"compiler", "compiler_flags"}, Candidate.Name);
}

Redactor redactorFor(const Table &Points) {
  Redactor Secrets;
  std::set<StringRef> FlagSets;
  for (const Column &Parameter : Points.Columns)
    if (isCompilerColumn(Parameter))
      for (const Cell &Flags : Parameter.Values)
        FlagSets.insert(Flags.Text);
    else if (Parameter.Is == Role::Parameter || Parameter.Is == Role::Implied)
      Secrets.allow(Parameter.Name);
  std::map<std::string, std::string> FirstValues;
  for (StringRef Flags : FlagSets)
    for (const auto &[Name, Value] : definitionsIn(Flags))
      if (FirstValues.try_emplace(Name, Value).first->second != Value)
        Secrets.allow(Name);
  for (StringRef Flags : FlagSets)
    Secrets.addDefinitions(Flags);
  return Secrets;
}

} // namespace loopreport::sweep
