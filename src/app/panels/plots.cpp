#include "app/panels/plots.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "app/model/plotting.hpp"
#include "app/model/preferences.hpp"
#include "app/model/readouts.hpp"
#include "app/model/scene_files.hpp"
#include "app/widgets/ui_context.hpp"
#include "app/widgets/widgets.hpp"

namespace taut::app {
namespace {

std::string span_text(double span) {
  return std::isinf(span) ? "Whole run" : fmt::format("Last {} s", span);
}

// Returns the object that was clicked.
std::optional<Index> list_objects(const Topology& topology, Index listed) {
  std::optional<Index> clicked;
  draw_visible_rows(topology.objects.size() + 1, [&](std::size_t row) {
    const Index object = row == 0 ? whole_world : static_cast<Index>(row - 1);
    if (list_row({row == 0 ? "world" : topology.objects[object].name, object == listed}))
      clicked = object;
  });
  return clicked;
}

std::optional<MeasureId> list_measures(const Topology& topology, Index object,
                                       const PlotSpec& spec) {
  std::optional<MeasureId> clicked;
  const std::vector<MeasureId> ids = measures_of(topology, object);
  if (ids.empty()) footnote("Nothing about this object can be measured.");
  for (const MeasureId id : ids) {
    const Measure& measure = measure_of(id.quantity);
    const bool on =
        std::ranges::find(spec.measures, measure_path(topology, id)) != spec.measures.end();
    const std::string_view unit = measure_unit(topology, id);
    if (list_row({key_label(measure.label), on, unit.empty() ? "%" : unit,
                  on ? icons::check : icons::blank}))
      clicked = id;
    tooltip(measure.help);
  }
  return clicked;
}

}  // namespace

Plot PlotsPanel::plot_of(const Session& session, std::size_t index) const {
  const Comparison& comparison = session.comparison;
  Plot plot = make_plot(comparison, comparison.plots()[index]);
  // It holds still while the timeline is scrubbed, for as long as the present stays in sight.
  const double end = std::min(comparison.latest().time(), comparison.time() + span_);
  if (end > span_) {
    plot.x_range = Range{end - span_, end};
    for (Curve& curve : plot.curves) {
      std::erase_if(curve.points,
                    [&](const Vec2& point) { return point.x < end - span_ || point.x > end; });
    }
  }
  return plot;
}

void PlotsPanel::draw_buttons(AppState& app) {
  if (const Scope popup = begin_dropdown("span", span_text(span_), px(104))) {
    for (const double span : {5.0, 20.0, 60.0, infinity}) {
      if (menu_row({span_text(span), span == span_, "", icons::none, px(104)})) span_ = span;
    }
  }
  ImGui::SameLine();
  Session& session = app.session;
  if (button({.label = "Add plot",
              .icon = icons::plus,
              .enabled = session.comparison.plots().size() < max_plots})) {
    session.notices.attempt([&] { add_plot(session); });
  }
}

void PlotsPanel::draw_measure_selector(Session& session, std::size_t index, float width) {
  const PlotSpec spec = session.comparison.plots()[index];
  const std::string name = fmt::format("plot {} measures", index + 1);
  const Scope popup =
      begin_dropdown(name, fmt::format("{}", fmt::join(spec.measures, ", ")), width);
  if (!popup) return;
  const Topology& topology = session.active_topology();
  if (ImGui::IsWindowAppearing()) {
    session.notices.attempt(
        [&] { listed_object_ = find_measure(topology, spec.measures.front()).object; });
  }
  if (listed_object_ >= topology.objects.size()) listed_object_ = whole_world;
  ImGui::BeginChild("objects", px(130, 310));
  listed_object_ = list_objects(topology, listed_object_).value_or(listed_object_);
  ImGui::EndChild();
  ImGui::SameLine();
  ImGui::BeginChild("measures", px(250, 310));
  const std::optional<MeasureId> clicked = list_measures(topology, listed_object_, spec);
  ImGui::EndChild();
  footnote("With Ctrl, a click adds a curve or takes one off.");
  if (clicked) {
    const bool several = ImGui::GetIO().KeyCtrl;
    session.notices.attempt(
        [&] { (several ? toggle_measure : show_only_measure)(session, index, *clicked); });
    views_[index].period_due = 0;
    if (!several) ImGui::CloseCurrentPopup();
  }
}

void PlotsPanel::draw_header(Session& session, Renderer& renderer, std::size_t index, float width) {
  PlotView& view = views_[index];
  if (ImGui::GetTime() >= view.period_due) {
    const std::string& path = session.comparison.plots()[index].measures.front();
    // A change may have left the object without this measure, and then it has no period.
    view.period.reset();
    Notices().attempt([&] {
      view.period = period_of(session.active_pane(), find_measure(session.active_topology(), path));
    });
    view.period_due = ImGui::GetTime() + 0.5;
  }
  const float buttons = px(40) + 2 * px(28);
  const float right = ImGui::GetCursorPosX() + width;
  const float period_width = width > px(350) ? px(136) : 0;
  draw_measure_selector(session, index, std::min(width - buttons - period_width - px(4), px(220)));
  if (index >= session.comparison.plots().size()) return;
  if (view.period && period_width > 0) {
    ImGui::SameLine();
    const FontScope small(ui().small);
    paint_text(ImGui::GetCursorScreenPos() + px(0, 5), colors().muted,
               "repeats every " + period_text(*view.period, false));
    ImGui::Dummy({period_width - px(8), px(24)});
    tooltip(period_text(*view.period, true), "The period of the plot's first measure.");
  }
  ImGui::SameLine();
  ImGui::SetCursorPosX(right - buttons);
  if (button({.label = "CSV",
              .emphasis = Emphasis::flat,
              .help = "Save these measures, for the whole run, as a CSV file.",
              .width = px(40)})) {
    session.notices.attempt([&] { save_plot_csv(session, index, documents_folder()); });
  }
  ImGui::SameLine(0, 0);
  if (icon_button(icons::camera, "Save the plot as a picture")) {
    session.notices.attempt([&] {
      save_picture(session, renderer.picture(plot_of(session, index), {1600, 900}), "-plot",
                   pictures_folder());
    });
  }
  ImGui::SameLine(0, 0);
  if (icon_button(icons::close, "Close the plot"))
    session.notices.attempt([&] { remove_plot(session, index); });
}

void Chart::draw(Session& session, Renderer& renderer, const std::string& probe_name, ImVec2 size,
                 const std::function<Plot(std::optional<Vec2>)>& make_plot) {
  ImGui::InvisibleButton("chart", size);
  probe_item(probe_name);
  const Size pixels = pixel_size(size);
  const bool has_cursor = ImGui::IsItemHovered();
  const bool had_cursor = std::exchange(had_cursor_, has_cursor);
  // A curve grows too slowly for it to be worth drawing in every frame.
  const bool due = session.playback.paused() || ImGui::GetTime() >= redraw_due_;
  if (due || has_cursor || had_cursor || target_.size() != pixels) {
    const ImGuiIO& io = ImGui::GetIO();
    const ImVec2 mouse = (io.MousePos - ImGui::GetItemRectMin()) * io.DisplayFramebufferScale.x;
    const auto cursor = has_cursor ? std::optional(Vec2(mouse.x, mouse.y)) : std::nullopt;
    session.notices.attempt([&] {
      target_.resize(pixels, renderer.live_samples());
      Plot plot = make_plot(cursor);
      plot.cursor = cursor;
      renderer.draw(plot, target_, render_scale());
    });
    redraw_due_ = ImGui::GetTime() + (renderer.live_samples() > 1 ? 0.03 : 0.1);
  }
  paint_texture(target_.texture(), ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), px(6));
}

void PlotsPanel::draw_chart(Session& session, Renderer& renderer, std::size_t index, ImVec2 size) {
  const auto make_plot = [&](std::optional<Vec2> cursor) {
    Plot plot = plot_of(session, index);
    if (cursor && ImGui::IsItemActivated()) {
      const std::optional<double> time = plot_x_at(plot, pixel_size(size), render_scale(), *cursor);
      if (time) session.playback.seek_time(session.comparison, *time);
    }
    return plot;
  };
  views_[index].chart.draw(session, renderer, fmt::format("plot {}", index + 1), size, make_plot);
}

void PlotsPanel::draw(AppState& app, Renderer& renderer) {
  Session& session = app.session;
  const std::size_t count = std::min(session.comparison.plots().size(), max_plots);
  views_.resize(count);
  if (count == 0) {
    paragraph("Nothing is plotted. Add a plot, or click any measure in the settings panel.",
              colors().muted);
    return;
  }
  const ImVec2 available = ImGui::GetContentRegionAvail();
  const float gap = px(10);
  const float width =
      std::max(std::floor((available.x + gap) / static_cast<float>(count)) - gap, px(20));
  const bool has_header = !app.presentation;
  const float height =
      std::max(available.y - (has_header ? ImGui::GetFrameHeightWithSpacing() : 0), px(20));
  // Closing a plot removes it during this loop.
  const auto exists = [&](std::size_t index) { return index < session.comparison.plots().size(); };
  for (std::size_t index = 0; index < count && exists(index); ++index) {
    const IdScope id(index);
    if (index > 0) ImGui::SameLine(0, gap);
    ImGui::BeginGroup();
    if (has_header) draw_header(session, renderer, index, width);
    if (exists(index)) draw_chart(session, renderer, index, {width, height});
    ImGui::EndGroup();
  }
}

}  // namespace taut::app
