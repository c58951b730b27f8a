include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/coexkit)

# Installs the target coexkit::COMPONENT with its CMake and pkg-config files.
function(install_library component target description requires)
  if(NOT TARGET ${target})
    return()
  endif()
  install(TARGETS ${target} EXPORT ${component} INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT ${component} NAMESPACE coexkit:: FILE coexkit-${component}.cmake DESTINATION ${package_folder})

  string(REPLACE _ - module ${target})
  set(to_prefix /)
  cmake_path(RELATIVE_PATH to_prefix BASE_DIRECTORY /${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  # A static library's users link these too.
  set(system_libraries "")
  if(NOT COEXKIT_SHARED)
    list(JOIN ARGN " " system_libraries)
  endif()
  configure_file(module.pc.in ${module}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${module}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endfunction()

install_library(coexkit coexkit "${PROJECT_DESCRIPTION}" ""
  -lfmt -lhwy_contrib -lhwy -lxxhash -llapacke ${LAPACK_LIBRARIES} ${OpenMP_CXX_FLAGS})
install_library(io coexkit_io "Readers, writers and reports of coexkit" coexkit -lfmt -lz -lpng -lexpat -lzip)
install_library(mpi coexkit_mpi "Permutation runs of coexkit on MPI ranks" "coexkit mpi-c" -lfmt)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ TYPE INCLUDE)

foreach(target IN ITEMS coexkit_cli coexkit_cuda coexkit_world)
  if(TARGET ${target})
    install(TARGETS ${target} LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR})
  endif()
endforeach()

configure_package_config_file(coexkit-config.cmake.in coexkit-config.cmake INSTALL_DESTINATION ${package_folder})
write_basic_package_version_file(coexkit-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/coexkit-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/coexkit-config-version.cmake
              ${PROJECT_SOURCE_DIR}/cmake/dependencies.cmake
        DESTINATION ${package_folder})

add_custom_command(OUTPUT coexkit.1 completion/coexkit DEPENDS coexkit_cli
  COMMAND ${CMAKE_COMMAND} -E make_directory completion
  COMMAND coexkit_cli reference man > coexkit.1
  COMMAND coexkit_cli reference bash > completion/coexkit)
add_custom_target(coexkit_reference ALL DEPENDS coexkit.1 completion/coexkit)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/coexkit.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/completion/ DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE TYPE DOC RENAME copyright)

if(PROJECT_IS_TOP_LEVEL)
  include(deb.cmake)
endif()
