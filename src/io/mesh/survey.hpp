#pragma once

#include <filesystem>
#include <string>

#include "io/value.hpp"

// Each refuses what is past a limit without holding its data, with an InputError whose message
// starts with `source`. All other faults are left to the readers.
namespace taut {

void survey_model_file(const std::filesystem::path& path, const std::string& source);
void survey_picture_file(const std::filesystem::path& path, const std::string& source);
void survey_gltf(const Value& document, const std::string& source);

}  // namespace taut
