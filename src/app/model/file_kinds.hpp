#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace taut::app {

class Desk;

// Does with a file that was picked or dropped whatever its extension calls for. One of no known
// kind is tried as a scene. Throws InputError.
void open_file(Desk& desk, const std::filesystem::path& path);

// Those that open_file() knows.
std::vector<std::string> openable_extensions();

}  // namespace taut::app
