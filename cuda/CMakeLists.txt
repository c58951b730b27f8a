file(GLOB sources CONFIGURE_DEPENDS *.cu)
set(COEXKIT_CUDA_SOURCES ${sources} PARENT_SCOPE)

if(NOT COEXKIT_CUDA)
  return()
endif()
find_package(CUDAToolkit 12.5 QUIET)
if(NOT CUDAToolkit_NVCC_EXECUTABLE OR NOT CUDAToolkit_FOUND)
  message(STATUS "No CUDA toolkit of version 12.5 or later: building without the CUDA plugin")
  return()
endif()

if(NOT CMAKE_CUDA_COMPILER)
  set(CMAKE_CUDA_COMPILER ${CUDAToolkit_NVCC_EXECUTABLE})
endif()
if(NOT CMAKE_CUDA_ARCHITECTURES)
  # Turing to Hopper, with PTX for later cards, and workstation Blackwell where the toolkit knows it.
  set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 86-real 89-real 90)
  if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
    list(APPEND CMAKE_CUDA_ARCHITECTURES 120-real)
  endif()
endif()
# nvcc 13.0 compiles neither C++23 nor GCC 16's standard library. So the plugin is C++20, built with an older GCC.
find_program(COEXKIT_OLDER_GCC NAMES g++-12 g++-13 g++-14 g++-15)
if(COEXKIT_OLDER_GCC AND NOT CMAKE_CUDA_HOST_COMPILER)
  set(CMAKE_CUDA_HOST_COMPILER ${COEXKIT_OLDER_GCC})
endif()
enable_language(CUDA)

add_library(coexkit_cuda MODULE)
coexkit_add_folders(coexkit_cuda .)
target_link_libraries(coexkit_cuda PRIVATE CUDA::cusolver)
# The toolkit is seldom where the loader looks.
set_target_properties(coexkit_cuda PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
set(targets coexkit_cuda)
if(COEXKIT_BENCHMARKS)
  add_executable(coexkit_bit_products ${PROJECT_SOURCE_DIR}/bench/bit_products.cu)
  list(APPEND targets coexkit_bit_products)
endif()

foreach(target IN LISTS targets)
  set_target_properties(${target} PROPERTIES CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY Static CUDA_VISIBILITY_PRESET hidden)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PRIVATE coexkit coexkit_internal CUDA::cublas)
  target_compile_options(${target} PRIVATE
    --fmad=false --extended-lambda --expt-relaxed-constexpr -Xcompiler=-Wall,-Wextra,-ffp-contract=off
    $<$<BOOL:${COEXKIT_WERROR}>:--Werror=all-warnings>)
endforeach()
