cmake_minimum_required(VERSION 3.22)
project(swing LANGUAGES CXX)

find_package(taut 0.1 REQUIRED)
add_executable(swing swing.cpp)
target_link_libraries(swing PRIVATE taut::taut)
