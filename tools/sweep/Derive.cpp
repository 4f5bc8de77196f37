//===- Derive.cpp - The columns that expressions give ---------------------===//

#include "tools/sweep/Derive.h"

#include "tools/support/Strings.h"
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

  /// If Strict is true, a failing expression is an error, and if false it
  /// leaves an empty cell. Null means that the inputs are dummy values.
  json::Value encode(json::Value Strict) const {
    json::Object Inputs;
    if (From && From->Type == Derived::Kind::All)
      Inputs["ALL_VAR"] = Variables;
    else
      for (auto [Index, Variable] : enumerate(Variables))
        Inputs[From->Type == Derived::Kind::Multi ? "VAR"
                                                  : "VAR_" + utostr(Index)] =
            Variable;
    return json::Object{{"name", Name},
                        {"expression", python::encode(*Formula)},
                        {"inputs", std::move(Inputs)},
                        {"strict", std::move(Strict)}};
  }

  /// Whether it names Title, as a variable or in its formula.
  bool uses(StringRef Title) const {
    for (StringRef Rest = Formula->Text; !Rest.empty();) {
      Rest = Rest.drop_until(isIdentifierCharacter);
      if (Rest.take_while(isIdentifierCharacter) == Title)
        return true;
      Rest = Rest.drop_while(isIdentifierCharacter);
    }
    return is_contained(Variables, Title);
  }
};

std::vector<Task> tasksOf(const Spec &Spec) {
  std::vector<Task> All;
  if (!Spec.Vary.Flops.Text.empty())
    All.push_back({FlopsColumn.str(), &Spec.Vary.Flops, nullptr, {}});
  for (const Derived &Column : Spec.Vary.Columns)
    if (Column.Type != Derived::Kind::Multi)
      All.push_back({Column.Name, &Column.Formula, &Column, Column.Variables});
    else
      for (const std::string &Variable : Column.Variables)
        All.push_back(
            {Column.Name + Variable, &Column.Formula, &Column, {Variable}});
  return All;
}

/// As `vaddps_YMM_YMM_YMM`, which only a build can show to be there.
bool mayCountInstructions(const Spec &Spec, StringRef Title) {
  return Spec.Build.CountInstructions && !Title.empty() &&
         isLower(Title.front()) && any_of(Title.split('_').second, isUpper);
}

/// Jobs has an entry for each of Tasks.
Expected<json::Object> evaluate(ArrayRef<Task> Tasks, json::Array Jobs,
                                const Table &From, Tools &With) {
  json::Object Columns;
  for (const Column &Column : From.Columns)
    if (any_of(Tasks, [&](const Task &Task) { return Task.uses(Column.Name); }))
      Columns[Column.Name] =
          json::Array(map_range(Column.Values, [](const Cell &Value) {
            return python::encode(Value);
          }));
  return python::ask(json::Object{{"columns", std::move(Columns)},
                                  {"points", From.Points},
                                  {"jobs", std::move(Jobs)}},
                     With);
}

void adopt(const json::Object &Answer, const Task &Task, Role Role,
           Table &Table) {
  transform(*Answer.getObject("columns")->getArray(Task.Name),
            Table.column(Task.Name, Role).Values.begin(), python::decode);
}

} // namespace

Error deriveEarly(const Spec &Spec, Table &Into, ArrayRef<std::string> Measured,
                  Tools &With) {
  std::vector<Task> Tasks = tasksOf(Spec);
  Table Trial = Into;
  Words Late;
  auto StandIn = [&](const std::string &Title) {
    Late.push_back(Title);
    Column &Added = Trial.column(Title, Role::Result);
    if (any_of(Tasks, [&](const Task &Task) { return Task.uses(Title); }))
      Added.Values.assign(Trial.Points, Cell::number(1.5));
  };
  for (const std::string &Title : Measured) {
    if (Into.find(Title))
      return createStringError(Spec.Name + ": a measurement has the name " +
                               Title + "; rename the feature");
    StandIn(Title);
  }
  json::Array Jobs;
  for (const Task &Task : Tasks) {
    for (const std::string &Variable : Task.Variables) {
      if (!Trial.find(Variable) && mayCountInstructions(Spec, Variable))
        StandIn(Variable);
      if (!Trial.find(Variable))
        return createStringError(Task.From->VariablesWhere +
                                 ": no earlier column is named '" + Variable +
                                 "'; the nearest is '" +
                                 nearest(Variable, Trial.titles()) + "'");
    }
    if (Trial.find(Task.Name))
      return createStringError(Task.Formula->Where +
                               ": the sweep has a column named " + Task.Name +
                               " already");
    Trial.column(Task.Name, Role::Implied);
    bool Waits =
        any_of(Late, [&](StringRef Title) { return Task.uses(Title); });
    if (Waits && !Task.From)
      return createStringError(Task.Formula->Where +
                               ": it may use only features");
    if (Waits)
      Late.push_back(Task.Name);
    Jobs.push_back(Task.encode(Waits ? json::Value(nullptr) : true));
  }
  if (Tasks.empty())
    return Error::success();
  Expected<json::Object> Answer = evaluate(Tasks, std::move(Jobs), Trial, With);
  if (!Answer)
    return Answer.takeError();
  for (const Task &Task : Tasks)
    if (!is_contained(Late, Task.Name))
      adopt(*Answer, Task, Task.From ? Role::Implied : Role::Detail, Into);
  if (const Column *Flops = Into.find(FlopsColumn);
      Flops && !Spec.Vary.Flops.Text.empty())
    for (const Cell &Count : Flops->Values)
      if (Count.Holds == Cell::Kind::Text)
        return createStringError(Spec.Vary.Flops.Where + ": it gives '" +
                                 Count.Text + "', which is no number");
  return Error::success();
}

Error deriveLate(const Spec &Spec, Table &Table, Tools &With) {
  std::vector<Task> Tasks = tasksOf(Spec);
  erase_if(Tasks, [&](const Task &Task) { return Table.find(Task.Name); });
  if (Tasks.empty())
    return Error::success();
  json::Array Jobs;
  for (const Task &Task : Tasks) {
    for (const std::string &Variable : Task.Variables)
      if (!Table.find(Variable) && Table.find("instructions")) {
        With.Screen.say("warning: no point has the instruction " + Variable);
        std::vector<Cell> &Zeros = Table.column(Variable, Role::Detail).Values;
        for (auto [Zero, All] : zip(Zeros, Table.find("instructions")->Values))
          Zero = All.asNumber() ? Cell::number(0) : Cell();
      }
    Table.column(Task.Name, Role::Result);
    Jobs.push_back(Task.encode(false));
  }
  Expected<json::Object> Answer = evaluate(Tasks, std::move(Jobs), Table, With);
  if (!Answer)
    return Answer.takeError();
  for (const Task &Task : Tasks)
    adopt(*Answer, Task, Role::Result, Table);
  for (const json::Value &Value : *Answer->getArray("warnings"))
    With.Screen.say("warning: " + *Value.getAsString());
  return Error::success();
}

} // namespace loopreport::sweep
