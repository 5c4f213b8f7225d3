#include <algorithm>
#include <utility>

#include "app/model/readouts.hpp"
#include "app/model/scene_files.hpp"
#include "app/model/session.hpp"
#include "app/panels/panels.hpp"
#include "app/widgets/fields.hpp"
#include "app/widgets/ui_context.hpp"
#include "app/widgets/widgets.hpp"
#include "platform/profile.hpp"
#include "render/frame.hpp"
#include "scene/presets.hpp"

namespace taut::app {
namespace {

constexpr double capture_time = 1.25;  // simulated s: things have fallen, and still move
constexpr double time_limit = 0.25;    // wall-clock s, after which it is captured early

std::string detail_of(const SceneObject& source, const Object& built) {
  const bool shaped = source.settings.find("shape") != nullptr;
  std::string detail = shaped ? source.settings.text("shape") : std::string(source.type->name);
  const std::size_t count = built.particles.size() + (shaped ? 0 : built.bodies.size());
  if (count > 0) detail += " · " + number_text(static_cast<double>(count));
  return detail;
}

}  // namespace

unsigned Thumbnails::texture(std::size_t preset, Size size, bool dark) {
  slots_.resize(presets().size());
  Slot& slot = slots_[preset];
  if (slot.size != size || slot.dark != dark) {
    slot.size = size;
    slot.dark = dark;
    slot.done = false;
  }
  if (!slot.done) queue_.push_back(preset);
  return slot.picture ? slot.picture->texture() : 0;
}

// Returns whether the picture is done.
bool Thumbnails::advance(Renderer& renderer, std::size_t preset, double seconds) {
  const Stopwatch timer;
  if (!job_) {
    Comparison comparison(read_preset(presets()[preset]), {0, std::size_t{1} << 20});
    start_view_trails(comparison);
    const Camera camera = initial_camera(comparison.pane(0));
    job_.emplace(preset, std::move(comparison), camera);
  }
  Comparison& comparison = job_->comparison;
  while (comparison.time() < capture_time && job_->seconds_spent < time_limit) {
    if (comparison.step()) break;
    if (timer.seconds() < seconds) continue;
    job_->seconds_spent += timer.seconds();
    return false;
  }
  Slot& slot = slots_[preset];
  if (!slot.dark && comparison.scene().view.given().member("theme").is_null()) {
    comparison.apply(Change{"view.theme", "light"});
  }
  RenderTarget picture;
  picture.resize(slot.size, renderer.live_samples());
  renderer.draw_thumbnail(Composer().compose(comparison, job_->camera, {}), picture);
  slot.picture = std::move(picture);
  return true;
}

void Thumbnails::update(Renderer& renderer, double seconds) {
  if (queue_.empty()) return;
  if (job_ && std::ranges::find(queue_, job_->preset) == queue_.end()) job_.reset();
  const std::size_t preset = job_ ? job_->preset : queue_.front();
  // A preset with no picture can still be opened, and says then what is wrong.
  bool done = true;
  Notices().attempt([&] { done = advance(renderer, preset, seconds); });
  if (!done) return;
  job_.reset();
  slots_[preset].done = true;
  std::erase(queue_, preset);
}

void LibraryPanel::draw_search(const Session& session) {
  constexpr std::size_t search_threshold = 12;
  const Scene& scene = session.comparison.scene();
  if (session.opened_since(listed_generation_)) {
    search_.clear();
    listed_revision_.reset();
  }
  if (std::exchange(listed_revision_, session.comparison.revision()) !=
      session.comparison.revision()) {
    if (scene.objects.size() <= search_threshold) search_.clear();
    listed_ = search_objects(scene, search_);
  }
  if (scene.objects.size() <= search_threshold) return;
  const std::string placeholder =
      "Search " + number_text(static_cast<double>(scene.objects.size())) + " objects";
  if (const auto typed =
          text_field("search", search_, placeholder, ImGui::GetContentRegionAvail().x)) {
    search_ = *typed;
    listed_ = search_objects(scene, search_);
  }
}

void LibraryPanel::draw_objects(Session& session) {
  draw_search(session);
  if (listed_.empty())
    footnote(search_.empty() ? "This scene is empty. Add to it with + beside the view."
                             : "No name or type contains that.");
  const std::vector<SceneObject>& objects = session.comparison.scene().objects;
  std::optional<Selection> chosen;
  draw_visible_rows(listed_.size(), [&](std::size_t row) {
    const Index i = listed_[row];
    const std::string detail = detail_of(objects[i], session.active_topology().objects[i]);
    const bool selected = session.annotations.selected.object == i;
    if (list_row({objects[i].name, selected, detail}))
      chosen = selected ? Selection{} : Selection{i};
    if (ImGui::IsItemHovered()) session.annotations.hovered = {i};
  });
  if (chosen) session.select(*chosen);
}

void LibraryPanel::draw_about(Session& session) {
  if (section(session.title().empty() ? "This scene" : session.title(), true, "about")) {
    const std::string& about = session.comparison.scene().about;
    const FontScope small(ui().small);
    if (!about.empty()) paragraph(wrap_at_spaces(about, ImGui::GetContentRegionAvail().x));
  }
  separator();
  if (section("Objects")) draw_objects(session);
}

LibraryPanel::LibraryPanel() {
  for (const Preset& preset : presets()) {
    const Scene scene = read_preset(preset);
    cards_.push_back({scene.title.empty() ? preset.name : scene.title, scene.about});
  }
}

void LibraryPanel::draw_card(AppState& app, std::size_t index, float width) {
  const Preset& preset = presets()[index];
  const IdScope id(index);
  const ImVec2 picture(width, std::floor(width * 0.64F));
  const bool clicked = ImGui::InvisibleButton("card", picture + px(0, 20));
  probe_item("preset " + preset.name);
  const bool current = app.session.comparison.scene().source == preset.name;
  // The gallery knows its own height only after its first frames.
  if (current && ImGui::GetFrameCount() > 3 && app.session.opened_since(scrolled_generation_)) {
    const float top = ImGui::GetWindowPos().y;
    const bool visible = ImGui::GetItemRectMin().y >= top &&
                         ImGui::GetItemRectMax().y <= top + ImGui::GetWindowHeight();
    if (!visible) ImGui::SetScrollHereY();
  }
  if (!ImGui::IsItemVisible()) return;

  const ImVec2 low = ImGui::GetItemRectMin();
  ImDrawList* list = ImGui::GetWindowDrawList();
  if (const unsigned texture = thumbnails.texture(index, pixel_size(picture), app.session.dark())) {
    paint_texture(texture, low, low + picture, px(6));
  } else {
    list->AddRectFilled(low, low + picture, colors().field, px(6));
  }
  const ImU32 edge =
      current ? colors().accent : (ImGui::IsItemHovered() ? colors().muted : colors().line);
  list->AddRect(low, low + picture, edge, px(6), 0, px(current ? 2 : 1));
  {
    const FontScope small(ui().small);
    paint_text(low + ImVec2(0, picture.y + px(3)), current ? colors().accent : colors().text,
               ellipsized(cards_[index].title, width));
  }
  if (!current) tooltip(cards_[index].title, cards_[index].about);  // or it is right below
  if (clicked) app.session.notices.attempt([&] { replace_scene(app, read_preset(preset)); });
}

void LibraryPanel::draw_gallery(AppState& app) {
  const float gap = px(8);
  const float width = std::floor((ImGui::GetWindowWidth() - 2 * px(12) - gap) / 2);
  std::string_view category;
  bool on_the_right = false;
  for (std::size_t i = 0; i < cards_.size(); ++i) {
    if (presets()[i].topic != category) {
      category = presets()[i].topic;
      footnote(category);
      on_the_right = false;
    }
    if (on_the_right) ImGui::SameLine(0, gap);
    draw_card(app, i, width);
    on_the_right = !on_the_right;
  }
}

void LibraryPanel::draw(AppState& app, const Rect& area) {
  const Scope panel = begin_panel("library", area, 0, px(0, 8), ImGuiWindowFlags_NoScrollbar);
  ImGui::SetCursorPosX(px(12));
  const bool gallery = section("Scenes");
  if (gallery) {
    // The lower part takes what it needs, up to about half.
    const float available = ImGui::GetContentRegionAvail().y;
    begin_scroll_area("gallery",
                      std::max(available - std::min(lower_height_, available * 0.56F), px(20)));
    draw_gallery(app);
    ImGui::EndChild();
  }
  const float top = ImGui::GetCursorPosY();
  separator();
  const float rule_height = ImGui::GetCursorPosY() - top + ImGui::GetStyle().ItemSpacing.y;
  begin_scroll_area("about", 0);
  draw_about(app.session);
  lower_height_ = ImGui::GetCursorPosY() + rule_height;
  ImGui::EndChild();
}

}  // namespace taut::app
