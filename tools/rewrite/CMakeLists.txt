find_library(LOOPREPORT_ISL isl REQUIRED)
find_library(LOOPREPORT_CLANG_LIBRARY_${LLVM_VERSION_MAJOR} clang-cpp REQUIRED
             HINTS ${LLVM_LIBRARY_DIR} NO_DEFAULT_PATH)
execute_process(COMMAND ${LOOPREPORT_CLANG} -print-resource-dir
                OUTPUT_VARIABLE ClangResources OUTPUT_STRIP_TRAILING_WHITESPACE)

# Clang's headers take long to compile, so each group is compiled as one file.
set(Reading Control.cpp Declarations.cpp Directives.cpp Effects.cpp Evaluator.cpp Functions.cpp
            Integers.cpp Places.cpp PragmaPlace.cpp Reader.cpp Templates.cpp TranslationUnit.cpp
            Variables.cpp)
set(Changing Buffers.cpp Extents.cpp Fusion.cpp Guard.cpp Hoisting.cpp InPlace.cpp Model.cpp
             Printer.cpp Proof.cpp Recipes.cpp RegisterBlocks.cpp Sizes.cpp Subscripts.cpp
             Transforms.cpp Work.cpp)
set(Fortran Compiler.cpp Declarations.cpp Evaluator.cpp Interchange.cpp Liveness.cpp Reader.cpp
            Source.cpp Writer.cpp)
list(TRANSFORM Fortran PREPEND fortran/)
set_source_files_properties(${Fortran} PROPERTIES UNITY_GROUP Fortran)
set_source_files_properties(${Reading} PROPERTIES UNITY_GROUP Reading)
set_source_files_properties(${Changing} PROPERTIES UNITY_GROUP Changing)
add_executable(LoopReportRewrite Main.cpp ${Reading} ${Changing} ${Fortran})
# libLLVM holds Polly's copy of isl, so the real one must come first.
target_link_libraries(LoopReportRewrite PRIVATE
  ${LOOPREPORT_ISL} LoopReportDiagnose ${LOOPREPORT_CLANG_LIBRARY_${LLVM_VERSION_MAJOR}})
target_compile_definitions(LoopReportRewrite PRIVATE
  LOOPREPORT_CLANG="${LOOPREPORT_CLANG}" LOOPREPORT_CLANG_RESOURCES="${ClangResources}")
# Nearly all its time is in those libraries.
target_compile_options(LoopReportRewrite PRIVATE -O0)
set_target_properties(LoopReportRewrite PROPERTIES
  OUTPUT_NAME loopreport-rewrite
  UNITY_BUILD ON
  UNITY_BUILD_MODE GROUP
  RUNTIME_OUTPUT_DIRECTORY $<1:${LOOPREPORT_LIB_DIR}>
  BUILD_WITH_INSTALL_RPATH ON
  INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS LoopReportRewrite DESTINATION ${LOOPREPORT_LIB_SUBDIR})
