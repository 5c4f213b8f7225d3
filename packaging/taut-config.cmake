# Read by find_package(taut). The library hides what it uses, so nothing else has to be found.

# Where /lib is a link to /usr/lib, CMake may come by way of it, but there is no /include.
get_filename_component(taut_real_folder "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
include("${taut_real_folder}/taut-targets.cmake")
unset(taut_real_folder)
