//===- Declarations.h - What the names in a nest stand for ------*- C++ -*-===//
//
// A name may come from a module that exists only as a .mod file, so this reads
// no declarations. It takes them from the table of symbols that the user's own
// compiler prints. That of gfortran has
//
//     symtree: 'local'       || symbol: 'field'
//       type spec : (REAL 8)
//       attributes: (VARIABLE ALLOCATABLE DIMENSION USE-ASSOC(grid))
//
// and that of Flang
//
//     local: Use from field in grid
//     field, ALLOCATABLE size=72 offset=0: ObjectEntity type: REAL(8) shape: :
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REWRITE_FORTRAN_DECLARATIONS_H
#define LOOPREPORT_TOOLS_REWRITE_FORTRAN_DECLARATIONS_H

#include "tools/support/Strings.h"

#include "llvm/ADT/StringExtras.h"

#include <map>

namespace loopreport::rewrite::fortran {

/// A variable, a component or a procedure.
struct Entity {
  /// The name in its declaration, which a `use` may have changed.
  std::string Name;
  /// Such as "REAL 8" or "DERIVED grid".
  std::string Type = {};
  /// In upper case and between spaces, mostly in gfortran's words.
  std::string Attributes = {};
  /// Whether the nest's own procedure declares it.
  bool IsLocal = false;

  bool has(llvm::StringRef Words) const {
    return llvm::any_of(llvm::split(Attributes, ' '), [&](llvm::StringRef Own) {
      return !Own.empty() && isOneOf(Own, Words);
    });
  }
  bool operator==(const Entity &) const = default;
};

/// The name of a construct that marks the scope of interest.
inline constexpr llvm::StringLiteral ScopeMarker = "loopreport_nest";

class Declarations {
public:
  /// Throws a Refusal unless ScopeMarker is in the scope of a procedure.
  Declarations(llvm::StringRef Dump, bool IsFlang);

  /// Null if no such name is visible.
  const Entity *find(llvm::StringRef Name) const;
  bool isIntrinsic(llvm::StringRef Name) const;
  /// Null if the type of \p Object has no such component, or only inherits it.
  const Entity *component(const Entity &Object, llvm::StringRef Name) const;

  /// Whether some `=` may call a subroutine.
  bool DefinesAssignment;

private:
  using Scope = std::map<std::string, Entity, std::less<>>;

  /// Both give the scopes around ScopeMarker, the outermost first.
  std::vector<Scope> readGfortran(llvm::StringRef Dump);
  std::vector<Scope> readFlang(llvm::StringRef Dump);

  Scope Visible;
  /// Several types may have one name.
  std::multimap<std::string, Scope, std::less<>> Types;
};

} // namespace loopreport::rewrite::fortran

#endif // LOOPREPORT_TOOLS_REWRITE_FORTRAN_DECLARATIONS_H
