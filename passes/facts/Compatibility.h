//===- Compatibility.h - Where LLVM's versions differ -----------*- C++ -*-===//
//
// No other file tests LLVM's version. What needs IR is a template, so that
// `loopreport` can include this too.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_PASSES_FACTS_COMPATIBILITY_H
#define LOOPREPORT_PASSES_FACTS_COMPATIBILITY_H

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

#include <optional>

namespace loopreport::compat {

#if LLVM_VERSION_MAJOR >= 22

#define LOOPREPORT_PASS_PLUGIN_HEADER "llvm/Plugins/PassPlugin.h"

using llvm::sys::path::make_absolute;

/// A triple in the form that the functions of llvm::Target take.
inline llvm::Triple named(const llvm::Triple &Target) { return Target; }

template <typename Action> auto atExit(Action Run) {
  return llvm::scope_exit(std::move(Run));
}

/// A SCEVExpander that does not keep LCSSA form.
template <typename Expander, typename Evolution>
Expander expander(Evolution &SE) {
  return Expander(SE, "loopreport", /*PreserveLCSSA=*/false);
}

template <typename Label, typename Subprogram, typename String>
Label *label(Subprogram *Scope, String *Name, unsigned Line) {
  return Label::get(Scope->getContext(), Scope, Name, Scope->getFile(), Line,
                    /*Column=*/0, /*IsArtificial=*/false, std::nullopt);
}

#else

#define LOOPREPORT_PASS_PLUGIN_HEADER "llvm/Passes/PassPlugin.h"

using llvm::sys::fs::make_absolute;

inline const std::string &named(const llvm::Triple &Target) {
  return Target.str();
}

template <typename Action> auto atExit(Action Run) {
  return llvm::make_scope_exit(std::move(Run));
}

template <typename Expander, typename Evolution>
Expander expander(Evolution &SE) {
  return Expander(SE, SE.getDataLayout(), "loopreport",
                  /*PreserveLCSSA=*/false);
}

template <typename Label, typename Subprogram, typename String>
Label *label(Subprogram *Scope, String *Name, unsigned Line) {
  return Label::get(Scope->getContext(), Scope, Name, Scope->getFile(), Line);
}

#endif

} // namespace loopreport::compat

#endif // LOOPREPORT_PASSES_FACTS_COMPATIBILITY_H
