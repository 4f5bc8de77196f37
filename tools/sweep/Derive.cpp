//===- Derive.cpp - The columns that expressions give ---------------------===//

#include "tools/sweep/Derive.h"

#include "tools/config/Names.h"
#include "tools/sweep/Python.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace loopreport::sweep {
namespace {

/// One new column.
struct Task {
  std::string Name;
  const Placed *Formula;
  /// Null for `flops`.
  const Derived *From;
  Words Variables;

  /// A failure is an error if Strict, and an empty cell if not. If that is
  /// null, the inputs are stand-ins.
  json::Value encode(json::Value Strict) const {
    json::Object Inputs;
    if (From && From->Is == Derived::Kind::All)
      Inputs["ALL_VAR"] = Variables;
    else
      for (auto [Index, Each] : enumerate(Variables))
        Inputs[From->Is == Derived::Kind::Multi ? "VAR"
                                                : "VAR_" + utostr(Index)] =
            Each;
    return json::Object{{"name", Name},
                        {"expression", python::encode(*Formula)},
                        {"inputs", std::move(Inputs)},
                        {"strict", std::move(Strict)}};
  }

  /// Whether it names Title, as a variable or in its formula.
  bool uses(StringRef Title) const {
    auto InName = [](char Each) { return isAlnum(Each) || Each == '_'; };
    for (StringRef Rest = Formula->Text; !Rest.empty();) {
      Rest = Rest.drop_until(InName);
      if (Rest.take_while(InName) == Title)
        return true;
      Rest = Rest.drop_while(InName);
    }
    return is_contained(Variables, Title);
  }
};

std::vector<Task> tasksOf(const Spec &Of) {
  std::vector<Task> All;
  if (!Of.Vary.Flops.Text.empty())
    All.push_back({FlopsColumn.str(), &Of.Vary.Flops, nullptr, {}});
  for (const Derived &Each : Of.Vary.Columns)
    if (Each.Is != Derived::Kind::Multi)
      All.push_back({Each.Name, &Each.Formula, &Each, Each.Variables});
    else
      for (const std::string &Variable : Each.Variables)
        All.push_back({Each.Name + Variable, &Each.Formula, &Each, {Variable}});
  return All;
}

/// As `vaddps_YMM_YMM_YMM`, which only a build can show to be there.
bool mayCountInstructions(const Spec &Of, StringRef Title) {
  return Of.Build.CountInstructions && !Title.empty() &&
         isLower(Title.front()) && any_of(Title.split('_').second, isUpper);
}

/// Jobs has an entry for each of Tasks.
Expected<json::Object> evaluate(ArrayRef<Task> Tasks, json::Array Jobs,
                                const Table &From, Tools &With) {
  json::Object Columns;
  for (const Column &Each : From.Columns)
    if (any_of(Tasks, [&](const Task &One) { return One.uses(Each.Name); }))
      Columns[Each.Name] =
          json::Array(map_range(Each.Values, [](const Cell &Value) {
            return python::encode(Value);
          }));
  return python::ask(json::Object{{"columns", std::move(Columns)},
                                  {"points", From.Points},
                                  {"jobs", std::move(Jobs)}},
                     With);
}

void adopt(const json::Object &Answer, const Task &Done, Role Is, Table &Into) {
  transform(*Answer.getObject("columns")->getArray(Done.Name),
            Into.column(Done.Name, Is).Values.begin(), python::decode);
}

} // namespace

Error deriveEarly(const Spec &Of, Table &Into, ArrayRef<std::string> Measured,
                  Tools &With) {
  std::vector<Task> Tasks = tasksOf(Of);
  Table Trial = Into;
  Words Late;
  auto StandIn = [&](const std::string &Title) {
    Late.push_back(Title);
    Column &Added = Trial.column(Title, Role::Result);
    if (any_of(Tasks, [&](const Task &Each) { return Each.uses(Title); }))
      Added.Values.assign(Trial.Points, Cell::number(1.5));
  };
  for (const std::string &Title : Measured) {
    if (Into.find(Title))
      return createStringError(Of.Name + ": a measurement has the name " +
                               Title + "; rename the feature");
    StandIn(Title);
  }
  json::Array Jobs;
  for (const Task &Each : Tasks) {
    for (const std::string &Variable : Each.Variables) {
      if (!Trial.find(Variable) && mayCountInstructions(Of, Variable))
        StandIn(Variable);
      if (!Trial.find(Variable))
        return createStringError(
            Each.From->VariablesWhere + ": no earlier column is named '" +
            Variable + "'; the nearest is '" +
            config::nearest(Variable, Trial.titles()) + "'");
    }
    if (Trial.find(Each.Name))
      return createStringError(Each.Formula->Where +
                               ": the sweep has a column named " + Each.Name +
                               " already");
    Trial.column(Each.Name, Role::Implied);
    bool Waits =
        any_of(Late, [&](StringRef Title) { return Each.uses(Title); });
    if (Waits && !Each.From)
      return createStringError(Each.Formula->Where +
                               ": it may use only features");
    if (Waits)
      Late.push_back(Each.Name);
    Jobs.push_back(Each.encode(Waits ? json::Value(nullptr) : true));
  }
  if (Tasks.empty())
    return Error::success();
  Expected<json::Object> Answer = evaluate(Tasks, std::move(Jobs), Trial, With);
  if (!Answer)
    return Answer.takeError();
  for (const Task &Each : Tasks)
    if (!is_contained(Late, Each.Name))
      adopt(*Answer, Each, Each.From ? Role::Implied : Role::Detail, Into);
  if (const Column *Flops = Into.find(FlopsColumn);
      Flops && !Of.Vary.Flops.Text.empty())
    for (const Cell &Each : Flops->Values)
      if (Each.Holds == Cell::Kind::Text)
        return createStringError(Of.Vary.Flops.Where + ": it gives '" +
                                 Each.Text + "', which is no number");
  return Error::success();
}

Error deriveLate(const Spec &Of, Table &Into, Tools &With) {
  std::vector<Task> Tasks = tasksOf(Of);
  erase_if(Tasks, [&](const Task &Each) { return Into.find(Each.Name); });
  if (Tasks.empty())
    return Error::success();
  json::Array Jobs;
  for (const Task &Each : Tasks) {
    for (const std::string &Variable : Each.Variables)
      if (!Into.find(Variable) && Into.find("instructions")) {
        With.Screen.say("warning: no point has the instruction " + Variable);
        std::vector<Cell> &Zeros = Into.column(Variable, Role::Detail).Values;
        for (auto [Zero, All] : zip(Zeros, Into.find("instructions")->Values))
          Zero = All.asNumber() ? Cell::number(0) : Cell();
      }
    Into.column(Each.Name, Role::Result);
    Jobs.push_back(Each.encode(false));
  }
  Expected<json::Object> Answer = evaluate(Tasks, std::move(Jobs), Into, With);
  if (!Answer)
    return Answer.takeError();
  for (const Task &Each : Tasks)
    adopt(*Answer, Each, Role::Result, Into);
  for (const json::Value &Each : *Answer->getArray("warnings"))
    With.Screen.say("warning: " + *Each.getAsString());
  return Error::success();
}

} // namespace loopreport::sweep
