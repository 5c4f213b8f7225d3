# Read by find_package(taut). The library hides what it uses, so nothing else has to be found.
include("${CMAKE_CURRENT_LIST_DIR}/taut-targets.cmake")
