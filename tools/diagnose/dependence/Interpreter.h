//===- Interpreter.h - Running a function on symbols ------------*- C++ -*-===//
//
// Visits each statement once, and collects its Effects. A variable that a loop
// or a branch changes gets a new symbol there. Which variables a loop changes
// is known only after its body, so a function is run twice.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_INTERPRETER_H
#define LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_INTERPRETER_H

#include "tools/diagnose/dependence/Effects.h"
#include "tools/diagnose/dependence/Reductions.h"

#include <memory>

namespace loopreport::dependence {

/// An expression as an integer, and as a pointer.
struct Value {
  Polynomial Number;
  std::vector<Element> Pointees = {};
  /// Whether it was loaded from an array or a structure.
  bool Loaded = false;
};

class Interpreter {
public:
  /// \p FirstRun is null in the first run.
  Interpreter(const Function &Owner, const Effects *FirstRun);
  Effects take() { return std::move(Result); }

private:
  struct Binding {
    Value Current;
    std::optional<size_t> LastWrite = {};
    /// For a reference, what it names.
    std::vector<Element> Referents = {};
  };
  /// Indexed by VariableId. Null for a variable that still has its initial
  /// value.
  using State = std::vector<std::shared_ptr<const Binding>>;

  /// The function itself, or a callee whose body is interpreted at its call.
  struct Frame {
    const Function *Callee = nullptr;
    LoopId CalledIn = 0;
    std::vector<llvm::StringMap<VariableId>> Scopes = {};
    std::vector<Element> This = {};
    std::vector<Value> Returned = {};
    /// Whether the caller wants what the result refers to, as its Pointees.
    bool WantsAddress = false;
  };

  struct Induction;

  // Statements.cpp
  void run(const Node &Statement);
  void runBranches(const Node &Test, llvm::ArrayRef<Node> Branches,
                   bool Exhaustive);

  void runJump(const Node &Statement);
  void runUnknown(const Node &Statement);
  void declare(const Node &Declaration);
  std::set<VariableId> viewedArrays(const Node &Declaration);
  VariableId addVariable(const Node &Declaration);
  /// Joins the states in which several paths from \p Before end.
  void merge(const State &Before, llvm::ArrayRef<State> Outcomes);
  void forgetNonLocals();
  /// Whether a test within the current loop decides if this code runs.
  bool isGuarded() const { return Guards.size() > OuterGuards; }

  // Loops.cpp
  void runLoop(const Node &Statement);
  static std::optional<Induction> findInduction(const Node &Statement);
  void startCounter(Induction &Counter);
  void enterLoop(const Node &Statement);
  void runIteration(const Node &Statement,
                    const std::optional<Induction> &Counter);
  void runRangeIteration(const Node &Statement, const Value &Range);
  bool isCounted(const Induction &Counter) const;
  void bindCounter(const Induction &Counter);
  void addBounds(const Induction &Counter);
  Polynomial bindUncounted();
  void bindLoopVariants(const std::optional<Polynomial> &Iteration);

  // Values.cpp
  Value evaluate(const Node &Expression);
  Value evaluateBinary(const Node &Expression);
  Value evaluateChoice(const Node &Expression);
  Value evaluateCast(const Node &Expression);
  Value assign(const Node &Assignment);
  /// Evaluates a pointer without counting the load of a row's address.
  Value evaluatePointer(const Node &Expression);
  /// Empty if \p Expression is no variable or element.
  std::vector<Element> locate(const Node &Expression);
  std::vector<Element> dereference(Value Pointer, bool Subscripted);
  Value valueOf(llvm::ArrayRef<Element> Elements);
  Value read(llvm::ArrayRef<Element> Elements, const Node &Expression);
  void write(llvm::ArrayRef<Element> Elements, const Node &Expression,
             const Value &Written);
  void record(const Element &Target, const Node &Expression, bool Writes);
  bool mayReorder(const Element &Target, llvm::StringRef Operator) const;
  void noteGuarded(const Polynomial &Operand);
  VariableId lookUp(llvm::StringRef Name);
  VariableId lookUpGlobal(llvm::StringRef Name);
  const Binding &bindingOf(VariableId Id);
  void bind(VariableId Id, Binding NewBinding);
  Polynomial newSymbol(Symbol NewSymbol);
  Value unknown() { return {newSymbol({CurrentLoop})}; }
  /// The same symbol for the same function of the same operands.
  Polynomial symbolFor(llvm::StringRef Operation,
                       const std::vector<Polynomial> &Operands,
                       LoopId VariesIn = 0);
  Value widened(Value Old);

  // Calls.cpp
  bool isElement(const Node &Call, bool Written);
  std::vector<Element> locateElement(const Node &Call);
  Value call(const Node &Call);
  Value callFunction(const Node &Call);
  Value callPure(llvm::StringRef Name, llvm::ArrayRef<Node> Arguments);
  Value callInPlace(const Function &Callee, const Node &Call,
                    bool WantsAddress);
  std::vector<Element> locateCall(const Node &Call);
  std::optional<bool> isArrayClass(const Type &Declared) const;
  void readGlobalsOf(const Function &Callee, const Node &Call);
  Value callUnknown(llvm::StringRef Name, const Node &Call);
  /// The visible functions that it may call; empty unless all can be read.
  std::vector<const Function *> overloadsOf(const Node &Call);
  Value callOverloads(llvm::ArrayRef<const Function *> Overloads,
                      const Node &Call, bool WantsAddress);
  void noteCall(llvm::StringRef Name, llvm::ArrayRef<Value> Arguments);
  void addBarrier(Barrier NewBarrier);

  const SourceFile &File;
  const Effects *FirstRun;
  Effects Result;
  State Bindings;
  std::vector<Frame> Frames;
  llvm::StringMap<VariableId> Globals;
  LoopId CurrentLoop = 0;
  /// For each test that governs the current statement, the symbols it compared.
  std::vector<std::set<SymbolId>> Guards;
  /// How many of Guards lie outside the current loop.
  size_t OuterGuards = 0;
  /// The symbols that the test under evaluation has compared so far.
  std::set<SymbolId> Compared;
  size_t NumJumps = 0;
  bool InSwitch = false;
  bool InTest = false;
  bool HasGoto = false;
  size_t NumVisits = 0;
  ReductionMarks Reductions;
  std::map<std::pair<std::string, std::vector<Polynomial>>, Polynomial>
      SymbolsByOperation;
  /// What the pointers that were stored in members and elements lead to.
  std::map<Element, std::vector<Element>> StoredPointers;
  /// How often each variable's elements were written, by their last member.
  std::map<std::pair<VariableId, std::string>, int64_t> NumStores;
};

/// \p Pointer, moved on by \p Offset elements.
Value advanced(Value Pointer, const Polynomial &Offset);

} // namespace loopreport::dependence

#endif // LOOPREPORT_TOOLS_DIAGNOSE_DEPENDENCE_INTERPRETER_H
