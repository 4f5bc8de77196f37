# Finds the LLVM that `loopreport` links, which LLVM_DIR chooses, and the headers
# of each LLVM that gets a plugin: one loads only into the LLVM it was built for.
set(SupportedLLVMs 19 22)
set(LOOPREPORT_PLUGINS "" CACHE STRING
    "The versions of LLVM that get a plugin; by default each whose headers are installed")

list(TRANSFORM SupportedLLVMs PREPEND /usr/lib/llvm- OUTPUT_VARIABLE Prefixes)
find_package(LLVM REQUIRED CONFIG HINTS ${Prefixes})
if(NOT LLVM_VERSION_MAJOR IN_LIST SupportedLLVMs)
  list(JOIN SupportedLLVMs " or " Versions)
  message(FATAL_ERROR "loopreport needs LLVM ${Versions}, and ${LLVM_DIR} has ${LLVM_PACKAGE_VERSION}. "
                      "Install llvm-19-dev, or set LLVM_DIR.")
endif()
find_program(LOOPREPORT_CLANG clang REQUIRED
             HINTS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH)
separate_arguments(LLVMDefinitions NATIVE_COMMAND "${LLVM_DEFINITIONS}")

# A target for each one's headers alone: a plugin takes its symbols from the compiler.
set(LOOPREPORT_PLUGIN_MAJORS)
foreach(Major IN LISTS SupportedLLVMs)
  set(Headers)
  if(Major EQUAL LLVM_VERSION_MAJOR)
    set(Headers ${LLVM_INCLUDE_DIRS})
  elseif(NOT LOOPREPORT_PLUGINS OR Major IN_LIST LOOPREPORT_PLUGINS)
    execute_process(COMMAND llvm-config-${Major} --includedir
                    OUTPUT_VARIABLE Headers OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    if(NOT EXISTS "${Headers}/llvm/IR/Module.h")
      continue()
    endif()
  else()
    continue()
  endif()
  add_library(LoopReportLLVM${Major} INTERFACE)
  target_include_directories(LoopReportLLVM${Major} SYSTEM INTERFACE ${Headers})
  target_compile_options(LoopReportLLVM${Major} INTERFACE ${LLVMDefinitions})
  list(APPEND LOOPREPORT_PLUGIN_MAJORS ${Major})
endforeach()
foreach(Major IN LISTS LOOPREPORT_PLUGINS)
  if(NOT Major IN_LIST LOOPREPORT_PLUGIN_MAJORS)
    message(FATAL_ERROR "LOOPREPORT_PLUGINS names LLVM ${Major}, which is not supported, "
                        "or whose llvm-config-${Major} and headers are not installed.")
  endif()
endforeach()
add_library(LoopReportLLVMHeaders ALIAS LoopReportLLVM${LLVM_VERSION_MAJOR})
list(JOIN LOOPREPORT_PLUGIN_MAJORS "," LOOPREPORT_PLUGIN_LIST)
