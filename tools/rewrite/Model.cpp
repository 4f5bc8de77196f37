//===- Model.cpp - A nest in the terms of isl -----------------------------===//

#include "tools/rewrite/Model.h"

#include <isl/options.h>

using namespace llvm;

namespace loopreport::rewrite {

std::string tupleOf(ArrayRef<std::string> Values) {
  return "[" + join(Values, ", ") + "]";
}

std::string Model::allOf(const Nest &Loops, ArrayRef<Polynomial> Conditions) {
  std::string Text = "0 = 0";
  for (const Polynomial &Condition : Conditions)
    Text += " and " + spell(Condition, &Loops) + " >= 0";
  return Text;
}

Model::Model(const Nest &Original) : Original(Original) {
  isl_options_set_on_error(Isl.get(), ISL_ON_ERROR_CONTINUE);
  Leaves = leavesOf(Original);
}

Model::~Model() { isl_ctx_free(Isl.release()); }

void Model::startClock() {
  constexpr unsigned long MostOperations = 10'000'000;
  isl_ctx_reset_operations(Isl.get());
  isl_ctx_set_max_operations(Isl.get(), MostOperations);
}

bool Model::implies(ArrayRef<Polynomial> Known, const Polynomial &Claim) {
  // Every symbol is a parameter here.
  std::string Text = spell(Claim, nullptr) + " < 0";
  for (const Polynomial &Fact : Known)
    Text += " and " + spell(Fact, nullptr) + " >= 0";
  return parameters(Text).is_empty();
}

isl::set Model::whereAllRun() {
  isl::set Sizes = parameters("0 = 0");
  for (const Leaf &Code : Leaves)
    Sizes = Sizes.intersect(domainOf(Code, "0 = 0").params());
  return Sizes;
}

std::string Model::spell(const Polynomial &Value, const Nest *Loops) {
  Polynomial Known = Value;
  for (SymbolId Id : Value.symbols())
    while (Id < Original.Symbols.size() && Original.Symbols[Id].Value &&
           Known.symbols().contains(Id))
      Known = substitute(Known, Id, *Original.Symbols[Id].Value);
  std::string Text = "(0";
  for (const auto &[Factors, Coefficient] : Known.terms()) {
    Text += (Coefficient < 0 ? " - " : " + ") + itostr(std::abs(Coefficient));
    if (Factors.empty())
      continue;
    if (Loops && Loops->Symbols[Factors[0]].IsCounter) {
      Text += "*c" + utostr(Factors[0]);
      continue;
    }
    std::string Name = "p";
    for (SymbolId Factor : Factors)
      Name += utostr(Factor) + "_";
    Parameters[Name] = Factors;
    Text += "*" + Name;
  }
  return Text + ")";
}

std::string Model::declared(const std::string &Body) const {
  std::vector<std::string> Used;
  copy_if(make_first_range(Parameters), std::back_inserter(Used),
          [&](StringRef Name) { return StringRef(Body).contains(Name); });
  return tupleOf(Used) + " -> { " + Body + " }";
}

isl::set Model::parameters(const std::string &Constraints) {
  return isl::set(Isl, declared(" : " + Constraints));
}

isl::set Model::domainOf(const Leaf &Code, const std::string &Also) {
  return isl::set(Isl, declared(tupleOf(Code.Counters) + " : " +
                                join(Code.Constraints, " and ") + " and (" +
                                Also + ")"));
}

isl::map Model::mapOf(const Leaf &Code, const std::string &Target) {
  return isl::map(Isl, declared(tupleOf(Code.Counters) + " -> " + Target +
                                " : " + join(Code.Constraints, " and ")));
}

void Model::enter(const Nest &Loops, const Node &Loop, Leaf &Here) {
  std::string Counter = "c" + utostr(Loop.Counter);
  Here.Counters.push_back(Counter);
  Here.Time.push_back(Loop.Down ? "-" + Counter : Counter);
  for (const Polynomial &Bound : Loop.Lower)
    Here.Constraints.push_back(Counter + " >= " + spell(Bound, &Loops));
  for (const Polynomial &Bound : Loop.Upper)
    Here.Constraints.push_back(Counter + " < " + spell(Bound, &Loops));
  if (Loop.Step > 1)
    Here.Constraints.push_back("(" + Counter + " - " +
                               spell(Loop.Lower[0], &Loops) + ") mod " +
                               itostr(Loop.Step) + " = 0");
}

void Model::collect(const Nest &Loops, const Nodes &Trees, const Leaf &Around,
                    size_t First, std::vector<Leaf> &Found) {
  for (auto [Index, Tree] : enumerate(Trees)) {
    Leaf Here = Around;
    Here.At = &Tree;
    Here.Time.push_back(utostr(First + Index));
    if (Tree.isLoop())
      enter(Loops, Tree, Here);
    for (size_t Local : Tree.Buffers)
      Here.Lifetimes[Local] = Here.Time.size();
    if (Tree.Is == Node::Kind::If) {
      std::string Holds = allOf(Loops, Tree.Conditions);
      Leaf Otherwise = Here;
      Otherwise.Constraints.push_back("(not (" + Holds + "))");
      collect(Loops, Tree.Else, Otherwise, Tree.Body.size(), Found);
      Here.Constraints.push_back(Holds);
    }
    if (Tree.isLeaf())
      Found.push_back(Here);
    collect(Loops, Tree.Body, Here, 0, Found);
  }
}

std::vector<Leaf> Model::leavesOf(const Nest &Loops) {
  std::vector<Leaf> Found;
  collect(Loops, Loops.Tree, {}, 0, Found);
  // All times have one length, with room for the outermost counter.
  size_t Length = 2;
  for (const Leaf &Code : Found)
    Length = std::max(Length, Code.Time.size());
  for (Leaf &Code : Found)
    Code.Time.resize(Length, "0");
  return Found;
}

std::vector<std::string> Model::subscriptsOf(const Nest &Loops,
                                             const Access &Use) {
  std::vector<std::string> Subscripts;
  Subscripts.reserve(Use.Subscripts.size());
  for (const Polynomial &Subscript : Use.Subscripts)
    Subscripts.push_back(spell(Subscript, &Loops));
  return Subscripts;
}

isl::map Model::elementsOf(const Nest &Loops, const Leaf &Code,
                           const Access &Use) {
  return mapOf(Code, tupleOf(subscriptsOf(Loops, Use)));
}

} // namespace loopreport::rewrite
