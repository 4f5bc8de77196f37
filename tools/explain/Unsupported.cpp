//===- Unsupported.cpp - run --explain on other instruction sets ----------===//

#include "tools/explain/Examiner.h"

using namespace llvm;

namespace loopreport::explain {

Error startExaminer(const std::string & /*Name*/, FileFinder /*FindInstalled*/,
                    function_ref<void(StringRef)> /*Tell*/) {
  return createStringError("--explain works only on x86-64; run without it");
}

} // namespace loopreport::explain
