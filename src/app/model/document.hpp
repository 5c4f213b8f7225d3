#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "scene/scene.hpp"

namespace taut::app {

// Compares the keys for which `counts` holds, or else all of them.
bool same_values(const Settings& a, const Settings& b,
                 bool (*counts)(std::string_view key) = nullptr);

// Whether two scenes are equal, ignoring the camera, the theme and the simulation state.
bool same_content(const Scene& a, const Scene& b);

// The open scene's file, and the scene as it was when last opened or saved.
class Document {
 public:
  // A scene as it was opened. Its file is its source, if that is one that Save could write.
  explicit Document(const Scene& scene);
  Document(Scene scene, const std::filesystem::path& file);

  // A scene recovered after a crash, when `file` had this digest. It always counts as modified.
  static Document recovered(Scene scene, const std::filesystem::path& file, std::size_t digest);

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }  // absolute, or empty
  [[nodiscard]] const Scene& saved() const { return saved_; }
  [[nodiscard]] std::size_t digest() const { return digest_; }
  // Whether closing `current` would lose unsaved changes.
  [[nodiscard]] bool is_modified(const Scene& current) const;
  // Whether these are the bytes that were opened or saved.
  [[nodiscard]] bool matches_digest(std::string_view bytes) const;

  // Polls the file. Returns true once per change, and only when two polls in a row agree
  // (debouncing), since another program may still be writing it.
  bool file_has_changed();

 private:
  struct Stamp {
    std::filesystem::file_time_type written;
    std::uintmax_t size = 0;

    bool operator==(const Stamp&) const = default;
  };
  [[nodiscard]] std::optional<Stamp> stamp() const;

  Scene saved_;
  std::filesystem::path file_;
  std::size_t digest_ = 0;
  bool recovered_ = false;
  std::optional<Stamp> reported_;  // none while there is no file
  std::optional<Stamp> last_seen_;
};

}  // namespace taut::app
