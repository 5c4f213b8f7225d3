#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <utility>

#include "app/model/gallery.hpp"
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
  const bool shaped = source.settings.find("shape") != nullptr && !built.continuum;
  std::string detail = shaped ? source.settings.text("shape") : std::string(source.type->name);
  const std::size_t count = built.particles.size() + (shaped ? 0 : built.bodies.size());
  if (count > 0) detail += " · " + number_text(static_cast<double>(count));
  return detail;
}

constexpr std::string_view nothing_found = "No scene has those words.";

void open_preset(AppState& app, std::size_t index) {
  app.dialog = Dialog::none;
  app.session.notices.attempt([&] { replace_scene(app, read_preset(presets()[index])); });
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
  // With software OpenGL, one step of a scene for a graphics card would hold the window up.
  const double end = presets()[preset].needs_gpu() ? 0 : capture_time;
  while (comparison.time() < end && job_->seconds_spent < time_limit) {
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
    footnote(search_.empty() ? "This scene is empty. Right-click in it to add something."
                             : "No name or type contains that.");
  const std::vector<SceneObject>& objects = session.comparison.scene().objects;
  std::optional<std::size_t> clicked;
  draw_visible_rows(listed_.size(), [&](std::size_t row) {
    const Index i = listed_[row];
    const std::string detail = detail_of(objects[i], session.active_topology().objects[i]);
    if (list_row({objects[i].name, session.is_selected(i), detail})) clicked = row;
    if (ImGui::IsItemHovered()) session.annotations.hovered = {i};
  });
  if (!clicked) return;
  const Index object = listed_[*clicked];
  const Index first = session.annotations.selected.object;
  if (ImGui::GetIO().KeyShift && first != no_index) {
    const auto from = std::ranges::lower_bound(listed_, std::min(first, object));
    session.select_objects({from, std::ranges::upper_bound(listed_, std::max(first, object))});
  } else if (ImGui::GetIO().KeyCtrl || session.selection() == std::vector{object}) {
    session.toggle_selected(object);
  } else {
    session.select({.object = object});
  }
}

void LibraryPanel::draw_about(AppState& app) {
  Session& session = app.session;
  action_icon(app, ActionId::details, icons::pencil);
  ImGui::SameLine(0, px(2));
  if (section(session.title().empty() ? "This scene" : session.title(), true, "about")) {
    const std::string& about = session.comparison.scene().about;
    const FontScope small(ui().small);
    if (!about.empty()) paragraph(wrap_at_spaces(about, ImGui::GetContentRegionAvail().x));
  }
  separator();
  if (section("Objects")) draw_objects(session);
}

void LibraryPanel::draw_card(AppState& app, std::size_t index, float width) {
  const Preset& preset = presets()[index];
  const GalleryCard& card = gallery_cards()[index];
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
  // One size serves both galleries.
  if (const unsigned texture =
          thumbnails.texture(index, pixel_size(px(150, 96)), app.session.dark())) {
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
               ellipsized(card.title, width));
    if (preset.needs_gpu()) {
      const ImVec2 corner = low + px(5, 5);
      list->AddRectFilled(corner,
                          corner + ImVec2(text_width("GPU") + px(8), ImGui::GetFontSize() + px(2)),
                          colors().field, px(3));
      paint_text(corner + px(4, 1), colors().accent, "GPU");
    }
  }
  if (!current) tooltip(card.title, card.about);  // or it is right below
  if (clicked) open_preset(app, index);
}

// Enter opens the first that is found.
void LibraryPanel::draw_gallery_search(AppState& app, float width) {
  const std::string before = gallery_query_;
  const std::string hint =
      "Search " + number_text(static_cast<double>(presets().size())) + " scenes";
  ImGui::SetNextItemWidth(width);
  const bool entered = ImGui::InputTextWithHint(
      "##query", hint.c_str(), &gallery_query_,
      ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
  probe_item("scene search");
  if (gallery_query_ != before) {
    found_presets_ = search_gallery(gallery_query_);
    topic_ = {};
  }
  if (entered && !gallery_query_.empty() && !found_presets_.empty())
    open_preset(app, found_presets_.front());
}

void LibraryPanel::draw_gallery(AppState& app) {
  if (app.dialog == Dialog::gallery) return;
  if (found_presets_.empty()) footnote(nothing_found);
  const float gap = px(8);
  const float width = std::floor((ImGui::GetWindowWidth() - 2 * px(12) - gap) / 2);
  std::string_view category;
  bool on_the_right = false;
  for (const std::size_t i : found_presets_) {
    if (gallery_query_.empty() && presets()[i].topic != category) {
      category = presets()[i].topic;
      footnote(category);
      on_the_right = false;
    }
    if (on_the_right) ImGui::SameLine(0, gap);
    draw_card(app, i, width);
    on_the_right = !on_the_right;
  }
}

void LibraryPanel::draw_full_gallery(AppState& app) {
  const Scope dialog =
      begin_dialog("gallery", app.dialog == Dialog::gallery, ImGui::GetIO().DisplaySize);
  // A search that was made there is not left behind in the side panel.
  if (std::exchange(was_full_, static_cast<bool>(dialog)) && !dialog) {
    gallery_query_.clear();
    found_presets_ = search_gallery(gallery_query_);
  }
  if (!dialog) return;
  if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
  draw_gallery_search(app, px(300));
  align_right(px(28));
  if (icon_button(icons::close, "Close the gallery", "Esc")) app.dialog = Dialog::none;
  std::vector<std::string_view> topics{{}};
  for (const Preset& preset : presets()) {
    if (preset.topic != topics.back()) topics.emplace_back(preset.topic);
  }
  for (const std::string_view topic : topics) {
    const Button chip{.label = topic.empty() ? "All" : topic,
                      .emphasis = selected_if(topic == topic_)};
    if (!topic.empty()) same_line_if_fits(button_width(chip), px(2));
    if (button(chip)) topic_ = topic;
  }

  ImGui::BeginChild("cards");
  if (found_presets_.empty()) footnote(nothing_found);
  const float gap = px(10);
  const float available = ImGui::GetWindowWidth() - px(14);
  const float width =
      std::floor((available + gap) / std::max(std::round(available / px(140)), 1.0F)) - gap;
  bool first = true;
  for (const std::size_t i : found_presets_) {
    if (!topic_.empty() && presets()[i].topic != topic_) continue;
    if (!std::exchange(first, false)) same_line_if_fits(width, gap);
    draw_card(app, i, width);
  }
  ImGui::EndChild();
}

void LibraryPanel::draw(AppState& app, const Rect& area) {
  const Scope panel = begin_panel("library", area, 0, px(0, 8), ImGuiWindowFlags_NoScrollbar);
  ImGui::SetCursorPosX(px(12));
  const bool gallery = section("Scenes");
  if (gallery) {
    ImGui::SetCursorPosX(px(12));
    draw_gallery_search(app, ImGui::GetWindowWidth() - 2 * px(12) - px(32));
    ImGui::SameLine(0, px(4));
    action_icon(app, ActionId::gallery, icons::grid);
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
  draw_about(app);
  lower_height_ = ImGui::GetCursorPosY() + rule_height;
  ImGui::EndChild();
}

}  // namespace taut::app
