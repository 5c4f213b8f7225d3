#include "scene/web_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <span>

#include "io/errors.hpp"
#include "io/files.hpp"
#include "io/json.hpp"
#include "io/text.hpp"
#include "platform/folders.hpp"
#include "platform/host.hpp"
#include "scene/asset_cache.hpp"
#include "scene/scene_file.hpp"

namespace taut {
namespace {

constexpr std::string_view player_name = "taut-web.html";

// Beside the program, or where installing puts it. Empty if there is none.
std::filesystem::path find_player() {
  const std::filesystem::path folder = program_folder();
  for (const auto& place : {folder, folder.parent_path() / "share" / "taut"}) {
    std::error_code ignored;
    if (is_regular_file(place / player_name, ignored)) return place / player_name;
  }
  return {};
}

void replace_contents(std::string& page, std::string_view start_tag, std::string_view text) {
  const std::size_t tag = page.find(start_tag);
  const std::size_t end = tag == page.npos ? tag : page.find("</", tag);
  if (end == page.npos)
    throw SystemError(fmt::format("{}: this is not Taut's web player", find_player().string()));
  page.replace(tag + start_tag.size(), end - tag - start_tag.size(), text);
}

std::string hexadecimal(std::string_view bytes) {
  const std::span octets(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  return fmt::format("{:02x}", fmt::join(octets, ""));
}

// Puts a file and those that it names in `folder` of the page. Any from outside its own folder go
// beside it, where find_named_file() looks. Returns its name there.
std::string pack_files(const AssetCache& assets, const std::string& name, const std::string& folder,
                       Value::List& packed) {
  const std::filesystem::path main = assets.resolve(name).lexically_normal();
  const auto in_page = [&](const std::filesystem::path& path) {
    const std::string relative = path.lexically_relative(main.parent_path()).generic_string();
    const bool outside = relative.empty() || relative.starts_with("../");
    return folder + '/' + (outside ? path.filename().string() : relative);
  };
  for (const auto& [path, bytes] : assets.files_of(name))
    packed.emplace_back(Value::List{hexadecimal(in_page(path)), hexadecimal(bytes)});
  return in_page(main);
}

}  // namespace

std::string web_page_unavailable_reason() {
  if (in_browser || !find_player().empty()) return "";
  return fmt::format(
      "This build lacks the web player. Run `./dev package web` in Taut's source folder, or copy "
      "{} from a package to {}.",
      player_name, program_folder().string());
}

// Names and contents are in hexadecimal, so none can be read as markup. The scene comes last.
std::string web_page(Scene scene) {
  if (const std::string reason = web_page_unavailable_reason(); !reason.empty())
    throw SystemError(reason);
  std::string page = in_browser ? own_page() : read_file(find_player(), std::size_t{256} << 20);
  const std::string title = scene.title.empty() ? "Taut" : scene.title;
  const std::shared_ptr<const AssetCache> assets = scene.assets;
  Value::List files;
  std::map<std::string, std::string> names;
  const std::string text = write_scene_renaming(std::move(scene), [&](const std::string& name) {
    const auto [entry, is_new] = names.try_emplace(name);
    if (is_new) entry->second = pack_files(*assets, name, std::to_string(names.size()), files);
    return entry->second;
  });
  files.emplace_back(Value::List{hexadecimal("scene.json"), hexadecimal(text)});
  replace_contents(page, R"(<script id="files" type="application/json">)", to_json(files));
  replace_contents(page, "<title>", markup_text(title));
  return page;
}

}  // namespace taut
