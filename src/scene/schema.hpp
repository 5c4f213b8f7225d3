#pragma once

#include <string>

namespace taut {

// A JSON Schema (draft 7) of scene files, made from the settings' declarations.
std::string scene_schema();

}  // namespace taut
