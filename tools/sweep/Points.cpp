//===- Points.cpp - The points of a sweep ---------------------------------===//

#include "tools/sweep/Points.h"

#include "tools/support/Strings.h"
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
std::vector<AsmChoice> asmChoices(const Configuration &Configuration) {
  std::vector<AsmChoice> All(Configuration.Asm.empty() ? 1 : 0);
  for (auto [Version, AsmVersion] : enumerate(Configuration.Asm)) {
    size_t Lines = AsmVersion.Body.size();
    AsmChoice First = {Version, {}};
    for (size_t Length = 1; Length <= Lines && All.size() <= MaxPoints;
         ++Length) {
      if (Configuration.AsmOrders) {
        addOrders(First, Lines, Length, All);
        continue;
      }
      First.Lines.push_back(Length - 1);
      if (Configuration.AsmRange || Length == Lines)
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
    if (isIdentifier(Name))
      Macros.emplace_back(Name, Name == Word ? Cell::number(1)
                                : IsNumber   ? Cell::fromJson(*Number)
                                             : Cell::text(Value));
  }
  return Macros;
}

Cells parametersOf(const Point &At, const Configuration &Configuration) {
  Cells All = At.Features;
  if (!Configuration.Asm.empty() && !Configuration.Asm.front().Name.empty())
    All.emplace_back("_ASM_VERSION",
                     Cell::text(Configuration.Asm[At.Asm.Version].Name));
  std::string Order;
  for (size_t Line : At.Asm.Lines)
    Order += utostr(Line);
  if (Configuration.AsmOrders || Configuration.AsmRange)
    All.emplace_back("_ASM_PERMUTATION",
                     Configuration.AsmOrders
                         ? Cell::text(Order)
                         : Cell::number(At.Asm.Lines.size()));
  if (!Configuration.KernelFlags.empty())
    All.emplace_back("CFG", Cell::text(At.KernelFlags));
  All.emplace_back("compiler", Cell::text(At.Compiler));
  All.emplace_back("compiler_flags", Cell::text(At.Flags));
  return All;
}

Expected<Table> tabulate(const Spec &Spec, ArrayRef<Point> Points) {
  Table Table = {Spec.Name, Spec.Description, Points.size(), {}};
  Table.column("compiler", Role::Parameter);
  Table.column("compiler_flags", Role::Parameter);
  for (const Feature &Feature : Spec.Vary.Features) {
    if (Table.find(Feature.Name) ||
        (Feature.Name == "CFG" && !Spec.Vary.KernelFlags.empty()))
      return createStringError(
          Feature.Values.Where +
          ": the sweep has a column of that name; rename the feature");
    Table.column(Feature.Name, Role::Parameter);
  }
  for (auto [Number, At] : enumerate(Points))
    for (auto &[Name, Value] : parametersOf(At, Spec.Vary))
      Table.column(Name, Role::Parameter).Values[Number] = std::move(Value);

  for (const std::string &Flags : Spec.Vary.KernelFlags)
    for (const auto &[Name, Value] : macrosOf(Flags)) {
      bool IsNew = !Table.find(Name);
      Column &Macro = Table.column(Name, Role::Implied);
      if (Macro.Purpose != Role::Implied)
        return createStringError(Spec.Name + ": kernel_cfg defines " + Name +
                                 ", which is a column already");
      for (auto [At, Own] : zip(Points, Macro.Values))
        if (At.KernelFlags == Flags)
          Own = Value;
        else if (IsNew)
          Own = Cell::number(0);
    }
  return Table;
}

} // namespace

Expected<json::Array> evaluateFeatures(const Spec &Spec, Tools &With) {
  uint64_t Times = 0;
  for (const Words &Flags : make_second_range(Spec.Build.FlagsByCompiler))
    Times += Flags.size();
  Times *= std::max<size_t>(Spec.Vary.KernelFlags.size(), 1) *
           asmChoices(Spec.Vary).size();
  if (Times > MaxPoints)
    return createStringError(
        formatv("{0} has more than the limit of {1:N} points; take fewer flags "
                "or lines of assembly",
                Spec.Name, MaxPoints)
            .str());
  json::Array Features;
  for (const Feature &Feature : Spec.Vary.Features) {
    json::Array Listed;
    for (const auto &[Text, Quoted] : Feature.Listed)
      Listed.push_back(json::Array{jsonText(Text), Quoted});
    Features.push_back(
        json::Object{{"name", Feature.Name},
                     {"values", python::encode(Feature.Values)},
                     {"listed", std::move(Listed)},
                     {"restrict", python::encode(Feature.Restriction)}});
  }
  Expected<json::Object> Answer =
      python::ask(json::Object{{"features", std::move(Features)},
                               {"folder", jsonText(Spec.Folder + "/")},
                               {"where", jsonText(Spec.Name)},
                               {"times", Times},
                               {"most", MaxPoints}},
                  With);
  if (!Answer)
    return Answer.takeError();
  return std::move(*Answer->getArray("points"));
}

Expected<ParameterSpace> makeSpace(const Spec &Spec,
                                   json::Array FeatureValues) {
  std::vector<Cells> Combinations;
  for (const json::Value &Values : FeatureValues) {
    const json::Array *List = Values.getAsArray();
    if (!List || List->size() != Spec.Vary.Features.size())
      return createStringError("the stored points do not fit the sweep file");
    Cells &Added = Combinations.emplace_back();
    for (auto [Element, Value] : zip(Spec.Vary.Features, *List))
      if (!Value.getAsNull())
        Added.emplace_back(Element.Name, python::decode(Value));
  }
  ParameterSpace Space = {Spec, std::move(FeatureValues), {}, {}};
  std::vector<AsmChoice> Choices = asmChoices(Spec.Vary);
  Words KernelFlags =
      Spec.Vary.KernelFlags.empty() ? Words{""} : Spec.Vary.KernelFlags;
  for (const auto &[Compiler, AllFlags] : Spec.Build.FlagsByCompiler)
    for (const std::string &Flags : AllFlags)
      for (const Cells &Features : Combinations)
        for (const AsmChoice &Lines : Choices)
          for (const std::string &More : KernelFlags)
            Space.Points.push_back({Compiler, Flags, More, Features, Lines});
  if (Error Failure = tabulate(Spec, Space.Points).moveInto(Space.Parameters))
    return Failure;
  return Space;
}

std::string describePoint(const Table &Table, size_t Point) {
  Words Parts;
  for (const Column &Column : Table.Columns) {
    const std::string &Text = Column.Values[Point].Text;
    if (Column.Purpose == Role::Parameter && !Text.empty() &&
        !all_equal(Column.Values))
      Parts.push_back(isCompilerColumn(Column) || Column.Name == "CFG"
                          ? Text
                          : Column.Name + "=" + Text);
  }
  return Parts.empty() ? Table.Name : join(Parts, " ");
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
    else if (Parameter.Purpose == Role::Parameter ||
             Parameter.Purpose == Role::Implied)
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
