//===- Configuration.cpp - Reading what a sweep varies --------------------===//

#include "tools/sweep/Configuration.h"

#include "tools/support/Strings.h"

using namespace llvm;
using namespace loopreport::config;

namespace loopreport::sweep {
namespace {

constexpr uint64_t MostUnrolled = 100'000;

void readValues(Section &From, StringRef Key, Feature &Feature) {
  Feature.Values.Where = From.where(Key);
  From.read(Key, [&](const Node &Value) {
    if (!Value.IsSequence())
      Feature.Values.Text = text(Value);
    else
      for (const Node &Node : items(Value))
        Feature.Listed.emplace_back(exactText(Node), Node.Tag() == "!");
  });
  if (Feature.Values.Text.empty() && Feature.Listed.empty())
    From.refuse(Key, "a feature needs its values, such as \"[1, 2, 4]\"");
}

Feature readFeature(Section &All, const std::string &Name) {
  if (!isIdentifier(Name))
    All.refuse(Name, "a feature's name must be one that a macro can have");
  Feature Feature;
  Feature.Name = Name;
  if (!All.isTable(Name)) {
    readValues(All, Name, Feature);
    return Feature;
  }
  All.enter(Name, [&](Section &Own) {
    readValues(Own, "value", Feature);
    Feature.Restriction = readPlaced(Own, "restrict");
    Own.read("type", [](const Node &Value) { oneOf(Value, {"static"}); });
    Own.accept({"path", "evaluate", "val_type"});
  });
  return Feature;
}

Derived readDerived(Section &All, const std::string &Name) {
  Derived Result;
  Result.Name = Name;
  All.enter(Name, [&](Section &Own) {
    Own.read("type", [&](const Node &Value) {
      StringRef Word = oneOf(Value, {"single", "multi", "all"});
      using Kind = Derived::Kind;
      Result.Type = Word == "single"  ? Kind::Single
                    : Word == "multi" ? Kind::Multi
                                      : Kind::All;
    });
    Own.read("variables", Result.Variables);
    Result.VariablesWhere = Own.where("variables");
    Result.Formula = readPlaced(Own, "expression");
  });
  if (Result.Formula.Text.empty())
    All.refuse(Name, "a derived column needs an `expression`");
  return Result;
}

/// Each is a table of named lists, or one list.
void readAsm(Section &From, Configuration &Configuration) {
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
    AsmVersion &Added =
        Configuration.Asm.emplace_back(AsmVersion{Name, {}, Body});
    for (const auto &[For, Lines] : Inits)
      if (For.empty() || For == Name)
        append_range(Added.Init, Lines);
  }
  if (Configuration.Asm.empty())
    From.refuse("asm_body", "a kernel of type asm needs lines of assembly");
  for (const std::string &For : make_first_range(Inits))
    if (!For.empty() &&
        std::ranges::count(Configuration.Asm, For, &AsmVersion::Name) == 0)
      From.refuse("asm_init", "asm_body has no '" + For + "'");
  From.read("asm_unroll", Configuration.Unroll, 1, MostUnrolled);
  From.read("asm_range", Configuration.AsmRange);
  From.read("asm_perm", Configuration.AsmOrders);
}

} // namespace

Placed readPlaced(Section &From, StringRef Key) {
  Placed Placed = {"", From.where(Key)};
  From.read(Key, Placed.Text);
  return Placed;
}

void readConfiguration(Section &From, bool IsAsm,
                       Configuration &Configuration) {
  bool Macveth = false;
  From.read("macveth", Macveth);
  From.read("kernel_cfg", Configuration.KernelFlags);
  for (const std::string &Key : From.keys())
    if (Key == "kernel_cfg" ? is_contained(Configuration.KernelFlags, "MACVETH")
        : Key == "macveth"  ? Macveth
                            : StringRef(Key).starts_with("macveth"))
      From.refuse(Key,
                  "loopreport does not run the MACVETH compiler; sweep the "
                  "sources that it generates, as a feature's values");
  if (all_of(Configuration.KernelFlags, std::mem_fn(&std::string::empty)))
    Configuration.KernelFlags.clear();

  From.enter("d_features", [&](Section &All) {
    for (const std::string &Name : All.keys())
      Configuration.Features.push_back(readFeature(All, Name));
  });
  From.enter("derived", [&](Section &All) {
    for (const std::string &Name : All.keys())
      Configuration.Columns.push_back(readDerived(All, Name));
  });
  Configuration.Flops = readPlaced(From, "flops");
  if (IsAsm)
    readAsm(From, Configuration);
  else if (From.has("asm_body"))
    From.refuse("asm_body", "this needs `type: asm` beside the kernel's name");
}

} // namespace loopreport::sweep
