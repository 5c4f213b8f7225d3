#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>

#include "scene/scene.hpp"

namespace taut::app {

// Whether two scenes hold the same work. Looking is not work: the camera and the theme do not
// count, and nor does how far a run has come.
bool same_work(const Scene& a, const Scene& b);

// What ties the open scene to the disk: its file, and what it was when last opened or saved.
class Document {
 public:
  // A scene as it was opened. Its file is its source, if that is one that Save could write.
  explicit Document(const Scene& scene);
  Document(Scene scene, const std::filesystem::path& file);

  // Work brought back after a crash, when `file` had this digest. It is unsaved as a whole.
  static Document recovered(Scene scene, const std::filesystem::path& file, std::size_t digest);

  [[nodiscard]] const std::filesystem::path& file() const { return file_; }  // absolute, or empty
  [[nodiscard]] const Scene& saved() const { return saved_; }
  [[nodiscard]] std::size_t digest() const { return digest_; }
  // Whether to close `now` would lose something.
  [[nodiscard]] bool lacks(const Scene& now) const;
  // Whether these are the bytes that were opened or saved.
  [[nodiscard]] bool came_from(std::string_view bytes) const;

  // Looks at the file. Returns true once for each change, at the first look that finds the file as
  // the look before did, since a program that is still writing it has only half a scene there.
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
