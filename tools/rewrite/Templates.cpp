//===- Templates.cpp - Choosing one instance of a template ----------------===//

#include "tools/rewrite/Templates.h"

#include "tools/rewrite/Nest.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace loopreport::rewrite {
namespace {

constexpr const char *NoTest =
    "it is in a template that is in a header or has several instances, and "
    "whose arguments are not just numbers and their types";

bool hasIsSame(const FunctionDecl &Pattern) {
  ASTContext &Ast = Pattern.getASTContext();
  for (const NamedDecl *Std :
       Ast.getTranslationUnitDecl()->lookup(&Ast.Idents.get("std")))
    if (const auto *Space = dyn_cast<NamespaceDecl>(Std))
      for (const NamedDecl *Trait : Space->lookup(&Ast.Idents.get("is_same_v")))
        if (Ast.getSourceManager().isBeforeInTranslationUnit(
                Trait->getLocation(), Pattern.getLocation()))
          return true;
  return false;
}

void addTests(const FunctionDecl &Pattern, const TemplateParameterList &Names,
              const TemplateArgumentList &Arguments,
              std::vector<std::string> &Tests) {
  for (auto [Parameter, Argument] : llvm::zip(Names, Arguments.asArray())) {
    std::string Name = Parameter->getNameAsString();
    if (Name.empty() || Parameter->isImplicit())
      throw Refusal(NoTest);
    if (Argument.getKind() == TemplateArgument::Integral &&
        Argument.getIntegralType()->isBuiltinType() &&
        !cast<ValueDecl>(Parameter)->getType()->getContainedAutoType()) {
      Tests.push_back(Name +
                      " == " + llvm::toString(Argument.getAsIntegral(), 10));
    } else if (Argument.getKind() == TemplateArgument::Type &&
               Argument.getAsType()->isBuiltinType()) {
      std::string Pair = Name + ", " +
                         Argument.getAsType().getAsString(
                             Pattern.getASTContext().getPrintingPolicy());
      Tests.push_back(hasIsSame(Pattern) ? "std::is_same_v<" + Pair + ">"
                                         : "__is_same(" + Pair + ")");
    } else {
      throw Refusal(NoTest);
    }
  }
}

} // namespace

std::string instanceTestFor(const FunctionDecl &Instance) {
  if (!Instance.getASTContext().getLangOpts().CPlusPlus17)
    throw Refusal("it is in a template that is in a header or has several "
                  "instances, which needs C++17");
  const FunctionDecl *Pattern = Instance.getTemplateInstantiationPattern();
  if (!Pattern || Instance.getFriendObjectKind())
    throw Refusal(NoTest);
  std::vector<std::string> Tests;
  const DeclContext *Around = Instance.getDeclContext();
  if (const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(Around)) {
    // A definition outside the class may name its parameters anew.
    const ClassTemplateDecl *Primary =
        cast<CXXRecordDecl>(Pattern->getDeclContext())
            ->getDescribedClassTemplate();
    if (!Primary)
      throw Refusal(NoTest);
    addTests(*Pattern,
             Pattern->getNumTemplateParameterLists()
                 ? *Pattern->getTemplateParameterList(0)
                 : *Primary->getTemplateParameters(),
             Class->getTemplateArgs(), Tests);
    Around = Around->getParent();
  }
  if (const FunctionTemplateDecl *Own = Pattern->getDescribedFunctionTemplate())
    addTests(*Pattern, *Own->getTemplateParameters(),
             *Instance.getTemplateSpecializationArgs(), Tests);
  if (!Around->getRedeclContext()->isFileContext() || Tests.empty())
    throw Refusal(NoTest);
  return llvm::join(Tests, " && ");
}

} // namespace loopreport::rewrite
