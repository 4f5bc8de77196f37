//===- Python.h - Having python3 evaluate expressions -----------*- C++ -*-===//
//
// evaluate.py says what a request and its answer hold.
//
//===----------------------------------------------------------------------===//

#ifndef LOOPREPORT_TOOLS_SWEEP_PYTHON_H
#define LOOPREPORT_TOOLS_SWEEP_PYTHON_H

#include "tools/sweep/Spec.h"
#include "tools/sweep/Tools.h"

namespace loopreport::sweep::python {

/// A fault in an expression is an Error with its file, line and key.
llvm::Expected<llvm::json::Object> ask(llvm::json::Object Request, Tools &With);

llvm::json::Value encode(const Placed &Expression);
llvm::json::Value encode(const Cell &Value);
Cell decode(const llvm::json::Value &Encoded);

} // namespace loopreport::sweep::python

#endif // LOOPREPORT_TOOLS_SWEEP_PYTHON_H
