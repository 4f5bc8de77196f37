//===- Assembly.cpp - The work of inline assembly -------------------------===//

#include "passes/analysis/Assembly.h"

#include "passes/analysis/AArch64.h"
#include "passes/analysis/X86.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;

namespace loopreport {
namespace {

/// What `$0`, `$1` and so on stand for.
SmallVector<AsmOperand> numberedOperands(const CallBase &Call) {
  SmallVector<AsmOperand> Numbered;
  unsigned Result = 0;
  unsigned Argument = 0;
  for (const InlineAsm::ConstraintInfo &Constraint :
       cast<InlineAsm>(Call.getCalledOperand())->ParseConstraints()) {
    Type *Returned = Call.getType();
    if (Constraint.isIndirect)
      Numbered.push_back({"", Call.getParamElementType(Argument++), true});
    else if (Constraint.hasArg())
      Numbered.push_back({"", Call.getArgOperand(Argument++)->getType()});
    else if (Constraint.Type == InlineAsm::isOutput)
      Numbered.push_back({"", Returned->isStructTy()
                                  ? Returned->getContainedType(Result++)
                                  : Returned});
  }
  return Numbered;
}

/// \p Text without block comments, and with only the first of each choice of
/// dialects, `$(att$|intel$)`.
std::string plainText(StringRef Text) {
  std::string Plain;
  while (!Text.empty())
    if (Text.starts_with("/*"))
      Text = Text.split("*/").second;
    else if (Text.starts_with("$|"))
      Text = Text.split("$)").second;
    else if (Text.consume_front("$$"))
      Plain += '=';
    else if (!Text.consume_front("$(") && !Text.consume_front("$)")) {
      Plain += toLower(Text.front());
      Text = Text.drop_front();
    }
  return Plain;
}

/// Up to the first comma outside brackets.
StringRef firstOperand(StringRef List) {
  int Depth = 0;
  return List.take_until([&](char Next) {
    Depth += StringRef("([{").contains(Next) - StringRef(")]}").contains(Next);
    return Next == ',' && Depth == 0;
  });
}

AsmInstruction parseInstruction(StringRef Text, ArrayRef<AsmOperand> Numbered) {
  auto [Mnemonic, List] = getToken(Text);
  AsmInstruction Parsed{Mnemonic, {}};
  while (!(List = List.trim()).empty()) {
    StringRef Written = firstOperand(List);
    List = List.substr(Written.size() + 1);
    AsmOperand &Operand = Parsed.Operands.emplace_back();
    StringRef Name = Written;
    if (size_t Number = 0;
        (Name.consume_front("${") || Name.consume_front("$")) &&
        !Name.consumeInteger(10, Number) && Number < Numbered.size())
      Operand = Numbered[Number];
    Operand.Text = Written.trim();
  }
  return Parsed;
}

} // namespace

std::optional<Work> assemblyWork(const CallBase &Call) {
  bool IsArm = Triple(Call.getModule()->getTargetTriple()).isAArch64();
  SmallVector<AsmOperand> Numbered = numberedOperands(Call);
  std::string Text =
      plainText(cast<InlineAsm>(Call.getCalledOperand())->getAsmString());
  Work Work;
  for (StringRef Line : split(Text, '\n')) {
    Line = Line.split("//").first;
    if (!IsArm || Line.ltrim().starts_with("#"))
      Line = Line.split('#').first;
    for (StringRef Statement : split(Line, ';')) {
      Statement = Statement.trim();
      // A prefix changes no work, and a label matters only to a jump.
      while (getToken(Statement).first == "lock" ||
             getToken(Statement).first.ends_with(":"))
        Statement = getToken(Statement).second.ltrim();
      AsmInstruction Parsed = parseInstruction(Statement, Numbered);
      if (is_contained({"", ".p2align", ".balign", ".align"}, Parsed.Mnemonic))
        continue;
      if (!(IsArm ? aarch64::addAssembly(Parsed, Work)
                  : x86::addAssembly(Parsed, Work)))
        return std::nullopt;
    }
  }
  return Work;
}

} // namespace loopreport
