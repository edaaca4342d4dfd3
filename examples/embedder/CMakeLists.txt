# A program that embeds the engine with the JIT. It builds against an install of Reheat, or against
# a checkout if REHEAT_CHECKOUT names one.
cmake_minimum_required(VERSION 3.25)
project(Embedder LANGUAGES C)

if(REHEAT_CHECKOUT)
    add_subdirectory("${REHEAT_CHECKOUT}" reheat EXCLUDE_FROM_ALL)
else()
    find_package(Reheat REQUIRED)
endif()

add_executable(embedder main.c)
target_link_libraries(embedder PRIVATE Reheat::reheat)
