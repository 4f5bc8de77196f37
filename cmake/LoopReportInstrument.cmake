# Makes a target carry the flags of the installation whose lib/loopreport is Folder.
# Clang and Flang get the plugin. Other compilers get line tables, and the runtime,
# so their programs write profiles too, without counts.
function(loopreport_add_flags Target Folder)
  string(JOIN "," TakesPlugin "$<COMPILE_LANG_AND_ID:C,Clang>" "$<COMPILE_LANG_AND_ID:CXX,Clang>"
         "$<COMPILE_LANG_AND_ID:Fortran,LLVMFlang>")
  set(TakesPlugin "$<OR:${TakesPlugin}>")
  set(Other "$<AND:$<COMPILE_LANGUAGE:C,CXX,Fortran>,$<NOT:${TakesPlugin}>>")
  set_property(TARGET ${Target} PROPERTY INTERFACE_COMPILE_OPTIONS
    "$<${TakesPlugin}:--config=${Folder}/loopreport.cfg>" "$<${Other}:-g>")
  set_property(TARGET ${Target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${Folder}/include")

  # As a library, unlike as options, they pass through a static library's PRIVATE link.
  file(STRINGS "${Folder}/link.cfg" Lines REGEX "^-")
  if(NOT CMAKE_HOST_SYSTEM_PROCESSOR STREQUAL "aarch64" AND
     "${CMAKE_SYSTEM_PROCESSOR} ${CMAKE_C_COMPILER_TARGET} ${CMAKE_CXX_COMPILER_TARGET}" MATCHES "aarch64")
    file(STRINGS "${Folder}/aarch64.cfg" Cross REGEX "^-")
    list(PREPEND Lines ${Cross})
  endif()
  list(JOIN Lines " " Link)
  string(REPLACE "<CFGDIR>" "\"${Folder}\"" Link "${Link}")
  set_property(TARGET ${Target} PROPERTY INTERFACE_LINK_LIBRARIES "${Link}")
endfunction()
