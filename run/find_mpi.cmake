# Finds Open MPI: the one under MPI_HOME, if the environment or -D names one.

if(NOT "$ENV{MPI_HOME}" STREQUAL "")
  set(MPI_HOME $ENV{MPI_HOME} CACHE PATH "The prefix of the Open MPI to build against" FORCE)
endif()

# FindMPI keeps its first answer for ever.
if(DEFINED REVERB_SEARCHED_MPI_HOME AND NOT "${MPI_HOME}" STREQUAL "${REVERB_SEARCHED_MPI_HOME}")
  get_cmake_property(answers CACHE_VARIABLES)
  list(FILTER answers INCLUDE REGEX "^MPI(EXEC)?_")
  list(REMOVE_ITEM answers MPI_HOME)
  foreach(answer ${answers})
    unset(${answer} CACHE)
  endforeach()
endif()
set(REVERB_SEARCHED_MPI_HOME "${MPI_HOME}" CACHE INTERNAL "")

# To FindMPI, MPI_HOME is a mere hint, which any prefix path overrules.
if(MPI_HOME)
  find_program(MPIEXEC_EXECUTABLE mpiexec PATHS ${MPI_HOME}/bin NO_DEFAULT_PATH)
  find_program(MPI_C_COMPILER mpicc PATHS ${MPI_HOME}/bin NO_DEFAULT_PATH)
  if(NOT MPIEXEC_EXECUTABLE)
    message(WARNING "MPI_HOME is ${MPI_HOME}, which has no bin/mpiexec: looking elsewhere.")
  endif()
endif()
# FreeBSD's packages keep Open MPI off the default PATH.
list(APPEND CMAKE_PREFIX_PATH /usr/local/mpi/openmpi /usr/local/mpi/openmpi4)
find_package(MPI COMPONENTS C)
