# Writes what a record says about the build. Only identity.cpp reads it, so a new commit is cheap.

set(commit unknown)
find_package(Git QUIET)
if(Git_FOUND AND EXISTS ${PROJECT_SOURCE_DIR}/.git)
  set(git ${GIT_EXECUTABLE} -c safe.directory=${PROJECT_SOURCE_DIR} -C ${PROJECT_SOURCE_DIR})
  execute_process(COMMAND ${git} describe --always --dirty --abbrev=12 --exclude=*
                  OUTPUT_VARIABLE described OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  if(described)
    set(commit ${described})
  endif()
  if(EXISTS ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/.git/logs/HEAD)
  endif()
endif()

set_source_files_properties(run/record/identity.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

string(TOUPPER ${CMAKE_BUILD_TYPE} build_type)
string(JOIN " " flags ${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${calculation_flags})
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/generated/build_facts.h CONTENT [=[
#pragma once
namespace build_facts {
inline constexpr char kRelease[] = "@PROJECT_VERSION@";
inline constexpr char kCommit[] = "@commit@";
inline constexpr char kCompiler[] = "@CMAKE_CXX_COMPILER_ID@ @CMAKE_CXX_COMPILER_VERSION@";
inline constexpr char kFlags[] = R"flags(@flags@)flags";
inline constexpr char kLauncher[] = R"path(@MPIEXEC_EXECUTABLE@)path";
#cmakedefine01 REVERB_NATIVE
}
]=] @ONLY)
