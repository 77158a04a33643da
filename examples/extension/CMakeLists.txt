cmake_minimum_required(VERSION 3.25)
project(extension LANGUAGES CXX CUDA)

include(archroute.cmake)
set(GPUS A100 H100 B200 B300 "RTX 5090" GB10 CACHE STRING "The GPUs to build for")

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

# The dispatcher is plain C++, so the header must be told which toolkit builds the kernels.
archroute_definitions(toolkit)
add_library(extension SHARED dispatch.cpp)
target_compile_definitions(extension PRIVATE ${toolkit})
target_include_directories(extension SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})

# Each kernel is compiled only for the GPUs that can run it, and not at all if there are none.
function(add_kernel name)
  archroute_architectures(${name}_architectures GPUS ${GPUS} ${ARGN})
  message(STATUS "The ${name} kernel is built for: ${${name}_architectures}")
  if(${name}_architectures)
    add_library(${name} OBJECT ${name}.cu)
    set_target_properties(${name} PROPERTIES CUDA_ARCHITECTURES "${${name}_architectures}")
    target_link_libraries(extension PRIVATE ${name})
    string(TOUPPER "BUILT_${name}" built)
    target_compile_definitions(extension PRIVATE ${built})
  endif()
endfunction()

add_kernel(tcgen05 REQUIRE tcgen05_mma)
add_kernel(wgmma REQUIRE wgmma)
add_kernel(block_scaled REQUIRE mma_block_scale)
add_kernel(generic)

add_executable(check_product check_product.cpp)
target_link_libraries(check_product PRIVATE extension)

enable_testing()
add_test(NAME product COMMAND check_product)
