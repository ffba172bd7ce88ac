# What is installed beside the programs, and the .deb that CPack makes of it.

install(DIRECTORY docs/ DESTINATION ${CMAKE_INSTALL_DOCDIR}/docs PATTERN man EXCLUDE)
install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(FILES docs/man/reverb-collect.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
if(MPI_FOUND)
  install(FILES docs/man/reverbmp.1 docs/man/reverb-sweep.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(DIRECTORY reverb/presets hostfiles run/experiments
          DESTINATION ${CMAKE_INSTALL_DATADIR}/reverbmp USE_SOURCE_PERMISSIONS)
  # A build folder has the layout of an install, in which reverb-sweep --suite finds its scripts.
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/reverbmp)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/run/experiments
       ${PROJECT_BINARY_DIR}/share/reverbmp/experiments SYMBOLIC)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
endif()
# Finds an Open MPI outside the loader's usual folders, as FreeBSD's is.
foreach(program reverbmp reverb-sweep reverb-collect)
  if(TARGET ${program})
    set_property(TARGET ${program} PROPERTY INSTALL_RPATH_USE_LINK_PATH ON)
  endif()
endforeach()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The reverbmp project")
set(CPACK_DEBIAN_PACKAGE_SECTION utils)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "gnuplot-nox, sysbench, mariadb-server, ffmpeg")
set(CPACK_PACKAGE_DESCRIPTION
    "Sweeps an MPI boss-worker job, or any command, across the CPU count and\nreports whether a difference is real and where the time went.")
include(CPack)
