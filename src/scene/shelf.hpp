#pragma once

#include <filesystem>
#include <utility>

namespace taut {

// Where a scene finds the files that its objects name.
class Shelf {
 public:
  explicit Shelf(std::filesystem::path folder) : folder_(std::move(folder)) {}

  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

 private:
  std::filesystem::path folder_;
};

}  // namespace taut
