cmake_minimum_required(VERSION 3.22)
project(game LANGUAGES CXX)

find_package(taut 0.1 REQUIRED)
add_executable(game game.cpp)
target_link_libraries(game PRIVATE taut::taut)
