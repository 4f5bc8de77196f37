# Finds LLVM and the Clang that goes with it. A plugin loads only into the LLVM
# it was built against, so both come from one prefix; LLVM_DIR chooses it.
set(LOOPREPORT_LLVM_MAJOR 19)
find_package(LLVM ${LOOPREPORT_LLVM_MAJOR}.1 REQUIRED CONFIG
             HINTS /usr/lib/llvm-${LOOPREPORT_LLVM_MAJOR})
find_program(LOOPREPORT_CLANG clang REQUIRED
             HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)

# LLVM's headers alone: the plugin takes its symbols from the host compiler.
add_library(LoopReportLLVMHeaders INTERFACE)
target_include_directories(LoopReportLLVMHeaders SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
separate_arguments(LLVMDefinitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")
target_compile_options(LoopReportLLVMHeaders INTERFACE ${LLVMDefinitions})
