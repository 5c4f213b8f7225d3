#include "scene/asset_cache.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/embedded.hpp"
#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/mesh/named_files.hpp"
#include "io/text.hpp"
#include "physics/geometry/hex_mesh.hpp"
#include "platform/host.hpp"
#include "scene/checks.hpp"
#include "scene/scene.hpp"

namespace taut {
namespace fs = std::filesystem;

std::span<const EmbeddedFile> model_files();

namespace {

std::string_view built_in_file(const std::string& name) {
  const std::string_view bytes = find_embedded(model_files(), name.substr(built_in_prefix.size()));
  if (!bytes.empty()) return bytes;
  const auto names = names_of(model_files(), &EmbeddedFile::name);
  throw InputError(fmt::format("{}: there is no such file in Taut; {}", name.substr(0, 200),
                               suggest(name.substr(built_in_prefix.size(), 200), names)));
}

}  // namespace

std::shared_ptr<const AssetCache> make_asset_cache(const std::string& source) {
  std::error_code ignored;
  const fs::path folder = fs::path(source).parent_path();
  return std::make_shared<const AssetCache>(fs::absolute(folder.empty() ? "." : folder, ignored));
}

fs::path AssetCache::resolve(const std::string& name) const {
  if (in_browser) return find_named_file(folder_, name);  // an upload has no folders
  std::error_code error;
  std::string normalized = name;
  // It may have been written on Windows.
  if (!fs::exists(folder_ / normalized, error)) std::ranges::replace(normalized, '\\', '/');
  const fs::path path = folder_ / normalized;
  const fs::path parent = fs::weakly_canonical(path.parent_path(), error);
  return error ? path : parent / path.filename();
}

std::string AssetCache::read_bytes(const std::string& name) const {
  if (name.starts_with(built_in_prefix)) return std::string(built_in_file(name));
  const fs::path path = resolve(name);
  std::error_code ignored;
  if (fs::exists(path, ignored) && !fs::is_regular_file(path, ignored)) {
    throw InputError(fmt::format("{}: cannot read it: it is not a file", path.string()));
  }
  return read_file(path, max_model_bytes);
}

fs::file_time_type AssetCache::modified_time(const std::string& name) const {
  std::error_code ignored;
  return fs::last_write_time(resolve(name), ignored);
}

std::shared_ptr<const Model> AssetCache::model(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  if (const auto found = models_.find(name); found != models_.end()) return found->second.model;
  const auto read_sibling = [&](const std::string& other) {
    if (name.starts_with(built_in_prefix)) return read_bytes(std::string(built_in_prefix) + other);
    return read_bytes(find_named_file(resolve(name).parent_path(), other).string());
  };
  CachedModel entry{.modified_time = modified_time(name)};
  entry.model = std::make_shared<const Model>(read_model(read_bytes(name), name, read_sibling));
  return (models_[name] = std::move(entry)).model;
}

std::shared_ptr<const Image> AssetCache::image(const std::string& name) const {
  const std::scoped_lock lock(mutex_);
  if (const auto found = images_.find(name); found != images_.end()) return found->second;
  auto decoded = std::make_shared<const Image>(decode_image(read_bytes(name), name));
  return images_[name] = std::move(decoded);
}

std::map<fs::path, std::string> AssetCache::files_of(const std::string& name) const {
  std::map<fs::path, std::string> files;
  const auto read = [&](const fs::path& path) {
    std::string bytes = read_bytes(path.string());
    return files[path.lexically_normal()] = std::move(bytes);
  };
  const fs::path path = resolve(name);
  std::string bytes = read(path);
  if (model_format_of(path)) {
    read_model(std::move(bytes), name, [&](const std::string& other) {
      return read(find_named_file(path.parent_path(), other));
    });
  }
  return files;
}

CentredHull AssetCache::shape(const std::string& key,
                              const std::function<CentredHull()>& make) const {
  const std::scoped_lock lock(mutex_);
  if (const auto found = shapes_.find(key); found != shapes_.end()) {
    if (auto hull = found->second.first.lock()) {
      return {.shape = {.kind = ShapeKind::hull, .hull = std::move(hull)},
              .pose = found->second.second};
    }
    shapes_.erase(found);
  }
  CentredHull made = make();
  shapes_[key] = {made.shape.hull, made.pose};
  return made;
}

std::shared_ptr<const HexMesh> AssetCache::hex_mesh(const std::string& key,
                                                    const std::function<HexMesh()>& make) const {
  const std::scoped_lock lock(mutex_);
  std::erase_if(hex_meshes_, [](const auto& each) { return each.second.expired(); });
  if (auto known = hex_meshes_[key].lock()) return known;
  auto made = std::make_shared<const HexMesh>(make());
  hex_meshes_[key] = made;
  return made;
}

std::string AssetCache::name_for_reload(std::string name) const {
  const std::scoped_lock lock(mutex_);
  while (models_.contains(name) && models_.at(name).modified_time != modified_time(name)) {
    const fs::path path = name;
    name = (path.parent_path() / "." / path.filename()).string();
  }
  return name;
}

}  // namespace taut
