#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "io/image.hpp"
#include "io/mesh/model.hpp"
#include "physics/geometry/mass_properties.hpp"

namespace taut {

struct HexMesh;

// The prefix of a file in assets/models/, which is compiled into the program.
inline constexpr std::string_view built_in_prefix = "builtin:";

// Caches the files that a scene's objects name. Each is read on first use, so a live edit, a rewind
// or an undo neither waits for the disk nor sees that the file has changed. Thread-safe. Throws
// InputError for a file that cannot be read.
class AssetCache {
 public:
  explicit AssetCache(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Names are relative to this.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::filesystem::path resolve(const std::string& name) const;

  std::shared_ptr<const Model> model(const std::string& name) const;
  std::shared_ptr<const Image> image(const std::string& name) const;

  // The file as it is now, and any that it names in turn, such as a model's materials and images.
  [[nodiscard]] std::map<std::filesystem::path, std::string> files_of(
      const std::string& name) const;

  // These memoise `make` by key, for as long as some world still holds the result.
  CentredHull shape(const std::string& key, const std::function<CentredHull()>& make) const;
  std::shared_ptr<const HexMesh> hex_mesh(const std::string& key,
                                          const std::function<HexMesh()>& make) const;

  // A name that loads the file's current contents: the same, unless older contents are cached.
  [[nodiscard]] std::string name_for_reload(std::string name) const;

 private:
  struct CachedModel {
    std::shared_ptr<const Model> model;
    std::filesystem::file_time_type modified_time;
  };

  [[nodiscard]] std::string read_bytes(const std::string& name) const;
  [[nodiscard]] std::filesystem::file_time_type modified_time(const std::string& name) const;

  std::filesystem::path folder_;
  mutable std::recursive_mutex mutex_;
  mutable std::map<std::string, CachedModel> models_;
  mutable std::map<std::string, std::shared_ptr<const Image>> images_;
  mutable std::map<std::string, std::pair<std::weak_ptr<const Hull>, Pose>> shapes_;
  mutable std::map<std::string, std::weak_ptr<const HexMesh>> hex_meshes_;
};

}  // namespace taut
