//===- Configuration.cpp - Reading what a sweep varies --------------------===//

#include "tools/sweep/Configuration.h"

#include "tools/config/Names.h"

using namespace llvm;
using namespace loopreport::config;

namespace loopreport::sweep {
namespace {

constexpr uint64_t MostUnrolled = 100'000;

void readValues(Section &From, StringRef Key, Feature &Into) {
  Into.Values.Where = From.where(Key);
  From.read(Key, [&](const Node &Value) {
    if (!Value.IsSequence())
      Into.Values.Text = text(Value);
    else
      for (const Node &Each : items(Value))
        Into.Listed.emplace_back(exactText(Each), Each.Tag() == "!");
  });
  if (Into.Values.Text.empty() && Into.Listed.empty())
    From.refuse(Key, "a feature needs its values, such as \"[1, 2, 4]\"");
}

Feature readFeature(Section &All, const std::string &Name) {
  if (!isName(Name))
    All.refuse(Name, "a feature's name must be one that a macro can have");
  Feature Made;
  Made.Name = Name;
  if (!All.isTable(Name)) {
    readValues(All, Name, Made);
    return Made;
  }
  All.enter(Name, [&](Section &Own) {
    readValues(Own, "value", Made);
    Made.Restriction = readPlaced(Own, "restrict");
    Own.read("type", [](const Node &Value) { oneOf(Value, {"static"}); });
    Own.accept({"path", "evaluate", "val_type"});
  });
  return Made;
}

Derived readDerived(Section &All, const std::string &Name) {
  Derived Made;
  Made.Name = Name;
  All.enter(Name, [&](Section &Own) {
    Own.read("type", [&](const Node &Value) {
      StringRef Word = oneOf(Value, {"single", "multi", "all"});
      using Kind = Derived::Kind;
      Made.Is = Word == "single"  ? Kind::Single
                : Word == "multi" ? Kind::Multi
                                  : Kind::All;
    });
    Own.read("variables", Made.Variables);
    Made.VariablesWhere = Own.where("variables");
    Made.Formula = readPlaced(Own, "expression");
  });
  if (Made.Formula.Text.empty())
    All.refuse(Name, "a derived column needs an `expression`");
  return Made;
}

/// Each is a table of named lists, or one list.
void readAsm(Section &From, Configuration &Into) {
  auto ReadLists = [&](StringRef Key) {
    std::vector<std::pair<std::string, Words>> Lists;
    if (!From.isTable(Key))
      From.read(Key, Lists.emplace_back().second);
    else
      From.enter(Key, [&](Section &Named) {
        for (const std::string &Name : Named.keys())
          Named.read(Name, Lists.emplace_back(Name, Words()).second);
      });
    return Lists;
  };
  auto Inits = ReadLists("asm_init");
  for (auto &[Name, Body] : ReadLists("asm_body")) {
    if (Body.empty())
      From.refuse("asm_body", "a kernel of type asm needs lines of assembly");
    AsmVersion &Added = Into.Asm.emplace_back(AsmVersion{Name, {}, Body});
    for (const auto &[For, Lines] : Inits)
      if (For.empty() || For == Name)
        append_range(Added.Init, Lines);
  }
  if (Into.Asm.empty())
    From.refuse("asm_body", "a kernel of type asm needs lines of assembly");
  for (const std::string &For : make_first_range(Inits))
    if (!For.empty() &&
        std::ranges::count(Into.Asm, For, &AsmVersion::Name) == 0)
      From.refuse("asm_init", "asm_body has no '" + For + "'");
  From.read("asm_unroll", Into.Unroll, 1, MostUnrolled);
  From.read("asm_range", Into.AsmRange);
  From.read("asm_perm", Into.AsmOrders);
}

} // namespace

Placed readPlaced(Section &From, StringRef Key) {
  Placed Made = {"", From.where(Key)};
  From.read(Key, Made.Text);
  return Made;
}

void readConfiguration(Section &From, bool IsAsm, Configuration &Into) {
  bool Macveth = false;
  From.read("macveth", Macveth);
  From.read("kernel_cfg", Into.KernelFlags);
  for (const std::string &Key : From.keys())
    if (Key == "kernel_cfg" ? is_contained(Into.KernelFlags, "MACVETH")
        : Key == "macveth"  ? Macveth
                            : StringRef(Key).starts_with("macveth"))
      From.refuse(Key,
                  "loopreport does not run the MACVETH compiler; sweep the "
                  "sources that it generates, as a feature's values");
  if (all_of(Into.KernelFlags, std::mem_fn(&std::string::empty)))
    Into.KernelFlags.clear();

  From.enter("d_features", [&](Section &All) {
    for (const std::string &Name : All.keys())
      Into.Features.push_back(readFeature(All, Name));
  });
  From.enter("derived", [&](Section &All) {
    for (const std::string &Name : All.keys())
      Into.Columns.push_back(readDerived(All, Name));
  });
  Into.Flops = readPlaced(From, "flops");
  if (IsAsm)
    readAsm(From, Into);
  else if (From.has("asm_body"))
    From.refuse("asm_body", "this needs `type: asm` beside the kernel's name");
}

} // namespace loopreport::sweep
