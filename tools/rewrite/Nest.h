//===- Nest.h - A loop nest, as a tree --------------------------*- C++ -*-===//
//
// The reader turns source into a Nest. Transformations change only its tree of
// loops: each statement keeps its text, and each counter keeps its name, so
//
//     for (i = 0; i < n; i++)          for (i0 = 0; i0 < n; i0 += 4)
//       y[i] = 2 * x[i];         to      for (i = i0; i < i0 + 4; i++)
//                                          y[i] = 2 * x[i];
//
// needs no substitution. Only an access that goes to a local buffer is
// respelled.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_REWRITE_NEST_H
#define LOOPREPORT_TOOLS_REWRITE_NEST_H

#include "tools/diagnose/dependence/Polynomial.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <functional>
#include <stdexcept>
#include <string>

namespace loopreport::rewrite {

using dependence::Polynomial;
using dependence::SymbolId;

inline bool mentions(llvm::ArrayRef<Polynomial> Values, SymbolId Counter) {
  return llvm::any_of(Values, [&](const Polynomial &Value) {
    return Value.symbols().contains(Counter);
  });
}

/// Why a nest cannot be rewritten, as a clause for the user.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A loop's counter, or a parameter: an integer that the nest does not change.
/// A macro is a parameter too, so that a proof holds whatever its value.
struct Symbol {
  /// As the source spells it, in parentheses unless it binds as a name does.
  std::string Text;
  std::string Type;
  bool IsCounter = false;
  bool IsUnsigned = false;
  /// For a counter, whether its loop declares it, and that loop's last clause.
  bool DeclaredInLoop = false;
  std::string Increment = {};
  bool IsNonNegative = IsUnsigned;
  /// Whether its loop's test is of unsigned numbers, and whether it is `<=`.
  bool TestIsUnsigned = false;
  bool TestIsInclusive = false;
  /// The greatest value of its type, or of `long` if that is less.
  int64_t Greatest = INT64_MAX;
  /// For a counter, whether its loop's body names it, and whether only
  /// subscripts and bounds do, so that a wider type changes no result.
  bool IsNamed = true;
  bool MayWiden = false;
  /// For a constant that is a loop's step, the value that the proof takes. The
  /// guard tests that it still has it.
  std::optional<int64_t> Value = {};
};

/// Arithmetic in 32 unsigned bits is read as if it never wrapped around. The
/// guard tests that Value never exceeds Greatest.
struct Limit {
  Polynomial Value;
  int64_t Greatest;
};

/// An array, or a variable that the nest writes or that lies in memory.
struct Storage {
  /// For messages and the names of new variables.
  std::string Name;
  /// An expression for the address of its first element. It is empty for a
  /// local variable, which nothing else can reach.
  std::string Address;
  std::string ElementType;
  unsigned ElementBytes = 0;
  /// Storage of different classes cannot overlap; 0 may overlap any.
  unsigned AliasClass = 0;
  /// Whether it is declared as an object, and not reached through a pointer.
  bool IsObject = false;
  /// Whether it is an array that is part of an object, and not pointed to.
  bool IsWithinObject = false;
  bool IsRestrict = false;
  /// Whether it is reached through a parameter that is never assigned, and so
  /// is not derived from another one.
  bool IsParameterPointer = false;
  /// Whether Address names a private member, so that no test can use it.
  bool IsHidden = false;
  /// Whether Address is like `&m(0, 0)`, which exists only if all loops run.
  bool IsFirstElement = false;
  /// For the elements of a `std::vector`, the address of that vector, or of the
  /// object that has it as the private OwningMember.
  std::string Owner = {};
  const void *OwningMember = nullptr;
  /// 1 for a vector of vectors, whose rows are separate objects, and so on.
  unsigned OwnRows = 0;
  /// An array of pointers to rows, which might overlap each other.
  bool HasRowPointers = false;
  bool IsWritten = false;
  /// Whether it is declared `const`, so that no store can reach it.
  bool IsConstant = false;
  /// Whether some subscript rests on data. All of it then counts as one
  /// element.
  bool IsIndirect = false;
  /// Whether a bound or an address rests on it.
  bool IsLoaded = false;
  /// The steps of a flat array's subscripts, the longest first. The guard makes
  /// sure that none is negative.
  std::vector<Polynomial> Steps = {1};

  /// For a local variable: whether the nest declares it, and whether anything
  /// reads the value that the nest leaves.
  bool DeclaredInNest = false;
  bool IsLiveAfter = true;
  /// If each iteration of some loop sets it anew, that loop's counter and those
  /// around it. They are then its subscripts.
  std::vector<SymbolId> PrivateTo = {};
  /// Whether each thread of the nest's directive has its own.
  bool IsPerThread = false;
  /// The statement that sets it so.
  size_t SetBy = 0;
  /// For a local array, which counts as one element, its declaration's `[3]`.
  std::string Extents = {};
  uint64_t NumElements = 1;

  /// `m_cells` for `m.cells`, to start the names of new variables.
  std::string identifier() const {
    llvm::StringRef Rest = Name;
    Rest.consume_front("this->");
    llvm::SmallVector<llvm::StringRef> Parts;
    llvm::SplitString(Rest, Parts, ".->:<, ()[]*+&");
    for (llvm::StringRef &Part : Parts)
      Part = Part.trim('_');
    return llvm::join(Parts, "_");
  }
};

struct Access {
  size_t Array = 0;
  /// `a[i * n + j]` has the two subscripts `i` and `j`.
  std::vector<Polynomial> Subscripts;
  /// The first subscript as it is written: `i * n + j`.
  Polynomial Offset = {};
  /// The path to a member of the element, such as `.x`.
  std::string Member = {};
  std::string Type = {};
  bool Reads = true;
  bool Writes = false;
  bool IsConditional = false;
  std::string Text = {};
  /// Where Text stands in its statement; absent if it is in a macro's body, in
  /// a function or in a definition.
  std::optional<size_t> At = {};
  /// The length of a declaration's type before that, which goes with it.
  size_t TypeLength = 0;
  /// The definitions that Text names.
  std::set<size_t> Needs = {};
  /// Whether Text is a macro, whose expansion may lack parentheses.
  bool IsMacro = false;
  /// The `[k]` after Text, if that is a local array and Offset is a counter.
  std::string Index = {};

  bool mayMeet(const Access &Other) const {
    return Array == Other.Array && Member == Other.Member;
  }
  bool isSameElement(const Access &Other) const {
    return std::tie(Array, Subscripts, Member) ==
           std::tie(Other.Array, Other.Subscripts, Other.Member);
  }
  bool dependsOn(SymbolId Counter) const {
    return mentions(Subscripts, Counter);
  }
};

/// A local that only names a value, such as `float *row = a + i * n;`. It is
/// written again wherever a statement needs it.
struct Definition {
  std::string Name;
  std::string Text;
  std::set<size_t> Needs;
  /// Where Name stands in Text, if it is an index that may have a wider type.
  std::optional<size_t> WidensAt = {};
};

/// A call or a load that no counter changes, as it stands in Nest::Text.
struct Invariant {
  enum class Kind : uint8_t { Call, Load, OfContainer };

  Kind Is;
  size_t At;
  size_t Length;
  /// For a local to hold it: `const float`, `powf_beta` and `powf(beta, t)`.
  std::string Type;
  std::string Name;
  std::string Value;
  /// The storage that it reads.
  std::set<size_t> Reads;
  bool IsConditional;
};

/// An expression, a declaration or a whole `if`. One with a `continue` takes in
/// the rest of its loop's body.
struct Statement {
  std::string Text;
  unsigned Line = 0;
  std::vector<Access> Accesses;
  /// The definitions that it names outside its accesses.
  std::set<size_t> Needs;
  /// The counters of the loops around it in the source.
  std::vector<SymbolId> Counters;
  /// The access that it does nothing but assign with `=`, if there is one.
  std::optional<size_t> Assigns;
  /// The white space before its first line.
  std::string Indent;
  bool IsIf = false;
  bool Continues = false;
  /// Whether it is a declaration with no value.
  bool OnlyDeclares = false;
  /// If it adds a floating-point term to its first access, how often it names
  /// that: once in `s += x`, and twice in `s = s + x`.
  size_t SumUses = 0;
  /// The tests around it in the source that are nodes of the tree, by number.
  std::vector<size_t> Tests = {};

  /// Puts \p New for the text of \p Use, one of its accesses.
  void respell(Access &Use, const std::string &New) {
    // A macro may use its argument twice.
    if (Use.Text == New && !Use.TypeLength)
      return;
    size_t At = *Use.At;
    size_t Start = At - Use.TypeLength;
    size_t Length = Use.TypeLength + Use.Text.size();
    Text.replace(Start, Length, New);
    for (Access &Other : Accesses)
      if (Other.At == At)
        std::tie(Other.At, Other.TypeLength, Other.Text) =
            std::tuple(Start, 0, New);
      else if (Other.At > At)
        *Other.At += New.size() - Length;
  }
};

/// A small local array that stands in for part of another.
struct Buffer {
  struct Dimension {
    SymbolId Counter;
    /// The counter's value at index 0.
    Polynomial Start;
    int64_t Size;
  };

  std::string Name;
  std::string Type;
  size_t Array;
  std::string Member;
  std::vector<Dimension> Dimensions;
  /// If it holds partial sums, which start at 0, what they are then added to.
  std::string Total = {};
};

struct Node {
  enum class Kind : uint8_t {
    Loop,
    /// Runs Body if all its Conditions are at least 0, and otherwise Else.
    If,
    /// Declares Buffers for Body.
    Scope,
    Statement,
    /// Copy an access of a statement to its buffer, and back.
    Load,
    Store
  };
  /// A loop may be one over blocks, one within a block, or a single iteration
  /// that only gives its counter a value.
  enum class Level : uint8_t { Whole, Blocks, Points, Single };

  Kind Is = Kind::Statement;
  std::vector<Node> Body = {};
  std::string Comments = {};

  /// A loop runs from the greatest of Lower to just below the least of Upper,
  /// or the other way if it counts Down. With a Step above 1, it counts up
  /// from a single Lower.
  SymbolId Counter = 0;
  std::vector<Polynomial> Lower = {};
  std::vector<Polynomial> Upper = {};
  int64_t Step = 1;
  bool Down = false;
  Level Role = Level::Whole;

  std::vector<Polynomial> Conditions = {};
  std::vector<Node> Else = {};
  std::vector<size_t> Buffers = {};

  /// An index into Nest::Statements, and the buffer for some of its accesses.
  size_t Statement = 0;
  std::map<size_t, size_t> Redirected = {};

  bool isLoop() const { return Is == Kind::Loop; }
  bool isIf() const { return Is == Kind::If; }
  bool isLeaf() const { return Is >= Kind::Statement; }
  /// Whether it counts up by 1 from a single bound.
  bool isPlain() const { return !Down && Step == 1 && Lower.size() == 1; }
  /// The loop that is all of its body, if there is one.
  Node *onlyLoop() {
    return Body.size() == 1 && Body[0].isLoop() ? Body.data() : nullptr;
  }
  /// The same node around other contents.
  Node around(std::vector<Node> Contents) const {
    Node Copy = *this;
    Copy.Body = std::move(Contents);
    return Copy;
  }
  /// The size of a loop of Level::Points.
  int64_t width() const { return *(Upper[0] - Lower[0]).constant(); }
};
using Nodes = std::vector<Node>;

/// Calls \p Visit on each node of \p Trees, parents first.
template <typename Range, typename Visitor>
void walk(Range &&Trees, const Visitor &Visit) {
  for (auto &Tree : Trees) {
    Visit(Tree);
    walk(Tree.Body, Visit);
    walk(Tree.Else, Visit);
  }
}

/// Also erases the nodes that this leaves empty.
inline void eraseLeaves(Nodes &Trees,
                        llvm::function_ref<bool(const Node &)> Matches) {
  for (Node &Tree : Trees) {
    eraseLeaves(Tree.Body, Matches);
    eraseLeaves(Tree.Else, Matches);
  }
  llvm::erase_if(Trees, [&](const Node &Tree) {
    return Tree.isLeaf() ? Matches(Tree)
                         : Tree.Body.empty() && Tree.Else.empty();
  });
}

struct Nest {
  std::vector<Symbol> Symbols;
  std::vector<Storage> Arrays;
  std::vector<Definition> Definitions;
  std::vector<Statement> Statements;
  std::vector<Buffer> Buffers;
  std::vector<Limit> Limits;
  std::vector<Invariant> Invariants;
  /// At first, one loop, or several in a row.
  Nodes Tree;

  /// The counters and written locals that are declared before the nest.
  std::set<std::string> OuterLocals;
  /// Whether Tree is right only for sizes at which every statement runs.
  bool NeedsAllToRun = false;
  /// Whether tests of counters were read as nodes.
  bool HasTests = false;
  /// In a template, the test for the instance that was read.
  std::string Instance;

  /// Pointers to bounds and addresses that the source reads only if a loop
  /// runs. Each comes before those that it leads to.
  std::vector<std::string> MayBeNull;

  /// The source's own loop for each counter, and the text of its header.
  std::map<SymbolId, std::pair<Node, std::string>> Headers;
  /// The bytes that it takes in its file, and their text.
  size_t Offset = 0;
  std::string Text;
  unsigned FirstLine = 0;
  unsigned LastLine = 0;
  /// An `omp parallel for` that Text starts with.
  std::string Directive;
  /// The white space before its first line, and what each level adds.
  std::string Indent;
  std::string IndentStep;
  /// Whether braces must hold several statements in its place.
  bool NeedsBraces = false;
  bool IsCxx = false;
  bool HasStrictAliasing = true;
  std::string SizeType;
  /// Says whether the translation unit uses a name.
  std::function<bool(llvm::StringRef)> IsTaken;
  /// See Environment.
  std::function<bool(llvm::StringRef)> IsRedefined;

  /// A name like \p Wanted that the source does not use.
  std::string freshName(std::string Wanted) const {
    while (IsTaken(Wanted))
      Wanted += '_';
    return Wanted;
  }
  const std::vector<Access> &accessesOf(const Node &Leaf) const {
    return Statements[Leaf.Statement].Accesses;
  }
};

inline unsigned depthOf(llvm::ArrayRef<Node> Trees) {
  unsigned Depth = 0;
  for (const Node &Tree : Trees)
    Depth = std::max(Depth, Tree.isLoop() + depthOf(Tree.Body));
  return Depth;
}

inline Polynomial productOf(const Polynomial::Monomial &Factors) {
  Polynomial Product = 1;
  for (SymbolId Factor : Factors)
    Product = Product * Polynomial::symbol(Factor);
  return Product;
}

/// What \p Counter is multiplied by in \p Value, which is linear in it.
inline Polynomial coefficientOf(const Polynomial &Value, SymbolId Counter) {
  return Value.divide(Polynomial::symbol(Counter)).first;
}

inline Polynomial substitute(const Polynomial &Value, SymbolId Counter,
                             const Polynomial &By) {
  return Value +
         coefficientOf(Value, Counter) * (By - Polynomial::symbol(Counter));
}

} // namespace loopreport::rewrite

#endif // LOOPREPORT_TOOLS_REWRITE_NEST_H
