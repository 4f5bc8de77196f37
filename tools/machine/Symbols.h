//===- Symbols.h - Integers as sums of unknowns -----------------*- C++ -*-===//
//
// A Value is a constant plus multiples of symbols. Equal sums are one Form, so
// that values are small and compare at once.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_MACHINE_SYMBOLS_H
#define LOOPREPORT_TOOLS_MACHINE_SYMBOLS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <compare>
#include <deque>
#include <map>
#include <optional>

namespace loopreport::machine {

using SymbolId = uint32_t;

struct Value {
  /// Form 0 has no symbols, so the value is a constant.
  uint32_t Form = 0;
  int64_t Constant = 0;

  auto operator<=>(const Value &) const = default;
};

struct Symbol {
  enum class Kind : uint8_t {
    /// An unknown value, of which only the defining block is known.
    Opaque,
    /// What a place holds at the header of Loop. Inputs is what it holds on
    /// entry, then at each back edge.
    Carried,
    /// One of Inputs, depending on the path that control took.
    Merged,
    /// What is at the address Inputs[0].
    Loaded,
    Product,
    /// Inputs[0], shifted right by Amount.
    Shifted,
    /// Some other function of Inputs, which Amount stands for.
    Computed,
    /// The trips that Loop has made.
    Trips,
    /// The same, times Inputs[0].
    ScaledTrips,
  };

  Kind Type = Kind::Opaque;
  /// The innermost loop that it is made in.
  uint32_t Loop = 0;
  int64_t Amount = 0;
  llvm::SmallVector<Value, 2> Inputs = {};
};

class Symbols {
public:
  using Term = std::pair<SymbolId, int64_t>;

  Symbols() { Forms.emplace_back(); }

  /// A symbol that equals no other.
  Value fresh(Symbol Symbol);
  /// The one symbol with these contents.
  Value shared(Symbol Symbol);

  /// A + B x Times, wrapping.
  Value add(Value A, Value B, int64_t Times = 1);

  /// In order of symbol. The result stays valid.
  llvm::ArrayRef<Term> terms(Value Value) const { return Forms[Value.Form]; }
  /// The symbol of a value that is one symbol plus a constant.
  std::optional<SymbolId> only(Value Value) const;
  Value valueOf(SymbolId Id) const { return {FormOf[Id], 0}; }

  Symbol &operator[](SymbolId Id) { return All[Id]; }
  SymbolId size() const { return All.size(); }

private:
  using Terms = llvm::SmallVector<Term, 3>;

  std::deque<Symbol> All;
  std::vector<uint32_t> FormOf;
  std::deque<Terms> Forms;
  std::map<Terms, uint32_t> FormByTerms;
  std::map<
      std::tuple<Symbol::Kind, uint32_t, int64_t, llvm::SmallVector<Value, 2>>,
      Value>
      Shared;
};

} // namespace loopreport::machine

#endif // LOOPREPORT_TOOLS_MACHINE_SYMBOLS_H
