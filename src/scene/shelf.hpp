#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>

#include "io/mesh/model.hpp"
#include "io/png.hpp"
#include "physics/rigid/mass.hpp"

namespace taut {

// Starts the name of a file of assets/models/, which is compiled into the program.
inline constexpr std::string_view built_in_prefix = "builtin:";

// The files that a scene's objects name. Each is read when it is first wanted and then kept, so a
// live edit, a rewind or an undo neither waits for the disk nor sees that the file has changed.
// Any thread may ask. What cannot be read throws InputError.
class Shelf {
 public:
  explicit Shelf(std::filesystem::path folder) : folder_(std::move(folder)) {}

  // Names are relative to this.
  [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }
  [[nodiscard]] std::filesystem::path locate(const std::string& name) const;

  std::shared_ptr<const Model> model(const std::string& name) const;
  std::shared_ptr<const Image> picture(const std::string& name) const;
  // The one that a model brings with it. Null if it has none, or if that is damaged.
  std::shared_ptr<const Image> picture_of_model(const std::string& name) const;

  // What `make` gave for this key before, for as long as some world still has that shape.
  CentredHull shape(const std::string& key, const std::function<CentredHull()>& make) const;

  // A name for the file as it is now: the same, unless that is kept with older contents.
  [[nodiscard]] std::string fresh_name(std::string name) const;

 private:
  struct KeptModel {
    std::shared_ptr<const Model> model;
    std::shared_ptr<const Image> picture;
    std::filesystem::file_time_type written;
  };

  const KeptModel& kept_model(const std::string& name) const;
  [[nodiscard]] std::string bytes_of(const std::string& name) const;
  [[nodiscard]] std::filesystem::file_time_type written(const std::string& name) const;

  std::filesystem::path folder_;
  mutable std::recursive_mutex mutex_;
  mutable std::map<std::string, KeptModel> models_;
  mutable std::map<std::string, std::shared_ptr<const Image>> pictures_;
  mutable std::map<std::string, std::pair<std::weak_ptr<const Hull>, Pose>> shapes_;
};

}  // namespace taut
