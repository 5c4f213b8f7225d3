#include "driver.hpp"

#include <fmt/format.h>

#include <chrono>
#include <cmath>
#include <fstream>
#include <thread>

#include "drop.hpp"
#include "io/files.hpp"
#include "io/json.hpp"

namespace taut::test {
namespace {

using namespace std::chrono_literals;

std::string contents(const std::filesystem::path& path) {
  std::string text;
  std::getline(std::ifstream(path), text, '\0');
  return text;
}

bool eventually(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + 90s;
  while (!condition()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(10ms);
  }
  return true;
}

// The server picks a free display, and prints its number on a line once it is ready.
std::string display_in(const std::filesystem::path& log) {
  std::ifstream lines(log);
  for (std::string line; std::getline(lines, line) && !lines.eof();) {
    if (!line.empty() && line.find_first_not_of("0123456789") == std::string::npos)
      return ":" + line;
  }
  return {};
}

}  // namespace

Driver::Driver(std::string_view scene) {
  const std::filesystem::path log = home() / "server.log";
  server_.emplace(std::vector<std::string>{"Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24",
                                           "-nolisten", "tcp", "-noreset"},
                  Process::Setup{.output = log});
  eventually([&] { return !(display_ = display_in(log)).empty() || !server_->running(); });
  if (display_.empty()) throw std::runtime_error("Xvfb did not start: " + contents(log));

  std::vector<std::string> arguments;
  if (!scene.empty()) arguments.push_back(write_new_file(home() / "scene.json", scene));
  std::filesystem::create_directory(home() / "Pictures");
  std::filesystem::create_directory(home() / "Documents");
  launch(arguments);
}

void Driver::launch(std::vector<std::string> arguments, const std::vector<std::string>& variables) {
  Process::Setup setup{{"DISPLAY=" + display_, "HOME=" + home().string(),
                        "TAUT_PROBE=" + (home() / "probe").string(), "TAUT_SCALE=1",
                        "WAYLAND_DISPLAY", "XDG_CONFIG_HOME", "XDG_STATE_HOME"}};
  setup.environment.insert(setup.environment.end(), variables.begin(), variables.end());
  arguments.insert(arguments.begin(), program_path());
  std::filesystem::remove(home() / "probe");
  program_.emplace(arguments, setup);
  // With no window manager, the keys go to the window that is under the pointer.
  move_to(locate("File"));
}

const Value& Driver::probe_pane(std::size_t pane, std::string_view key) const {
  return probe("panes").list().at(pane).member(key);
}

bool Driver::shows(std::string_view control) const {
  return !probe("controls").member(control).is_null();
}

void Driver::wait_until(std::string_view what, const std::function<bool()>& condition) {
  const bool happened = eventually([&] {
    if (!program_->running())
      throw std::runtime_error(fmt::format("the program ended before {}", what));
    const std::string text = contents(home() / "probe");
    if (!text.empty()) report_ = parse_json(text, "the probe");
    return !text.empty() && condition();
  });
  if (!happened)
    throw std::runtime_error(fmt::format("gave up waiting until {}: {}", what, to_json(report_)));
}

std::string Driver::notice_after(const std::string& start) {
  wait_until("it says " + start, [&] { return probe("notice").string().starts_with(start); });
  return probe("notice").string().substr(start.size());
}

void Driver::xdotool(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "xdotool");
  if (Process(arguments, {{"DISPLAY=" + display_}}).wait() != 0) {
    throw std::runtime_error("xdotool " + arguments[1] + " failed");
  }
}

// The program draws a few frames after any input, even when paused.
void Driver::wait_for_frames(int count) {
  const double goal = probe("frame").number() + count;
  wait_until("more frames are drawn", [&] { return probe("frame").number() >= goal; });
}

Vec2 Driver::locate(std::string_view control, double fraction) {
  // A popup or a panel that has just appeared finds its place in its first frames.
  Value seen;
  double frame = 0;
  wait_until(fmt::format("\"{}\" is shown", control), [&] {
    const Value& now = probe("controls").member(control);
    if (now != seen) frame = probe("frame").number();
    seen = now;
    return !now.is_null() && (probe("frame").number() >= frame + 2 || probe("resting").boolean());
  });
  const Value::List& area = seen.list();
  return {area[0].number() + fraction * area[2].number(), area[1].number() + area[3].number() / 2};
}

void Driver::move_to(Vec2 position) {
  const Value::List whole{std::round(position.x), std::round(position.y)};
  xdotool({"mousemove", to_json(whole[0]), to_json(whole[1])});
  wait_until("the pointer has moved", [&] { return probe("mouse") == Value(whole); });
}

void Driver::press() {
  xdotool({"mousedown", "1"});
  wait_until("the button is down", [&] { return probe("button_down").boolean(); });
}

void Driver::release() {
  xdotool({"mouseup", "1"});
  wait_until("the button is up", [&] { return !probe("button_down").boolean(); });
}

void Driver::click(std::string_view control, int button) {
  move_to(locate(control));
  xdotool({"click", std::to_string(button)});
  wait_for_frames(2);
}

void Driver::click_each(const std::vector<std::string>& controls) {
  for (const std::string& control : controls) click(control);
}

void Driver::drag(Vec2 from, Vec2 to) {
  move_to(from);
  press();
  move_to(to);
  release();
}

void Driver::key(const std::string& name) {
  xdotool({"key", name});
}

void Driver::hold_key(const std::string& name) {
  xdotool({"keydown", name});
}

void Driver::release_key(const std::string& name) {
  xdotool({"keyup", name});
}

void Driver::type(const std::string& text) {
  wait_until("a field takes the keys", [&] { return probe("typing").boolean(); });
  xdotool({"type", "--delay", "1", text});
  key("Return");
}

void Driver::drop(const std::string& uri) {
  drop_on_window(display_, uri, eventually);
}

void Driver::resize(int width, int height) {
  xdotool(
      {"search", "--name", "Taut", "windowsize", std::to_string(width), std::to_string(height)});
  wait_until("the window has its new size",
             [&] { return probe("window") == Value(Value::List{width, height}); });
}

void Driver::move_window(int x, int y) {
  xdotool({"search", "--name", "Taut", "windowmove", std::to_string(x), std::to_string(y)});
  // A move alone draws no frame, but the pointer's does.
  xdotool({"mousemove", std::to_string(x + 200), std::to_string(y + 200)});
  wait_until("the window is in its new place",
             [&] { return probe("corner") == Value(Value::List{x, y}); });
}

void Driver::minimise_while(const std::function<void()>& meanwhile) {
  const std::filesystem::path ready = home() / "managed";
  manager_.emplace(
      std::vector<std::string>{"openbox", "--startup", "touch " + ready.string()},
      Process::Setup{{"DISPLAY=" + display_, "HOME=" + home().string(), "XDG_CACHE_HOME"},
                     home() / "manager.log"});
  if (!eventually([&] { return std::filesystem::exists(ready); })) {
    throw std::runtime_error("openbox did not start: " + contents(home() / "manager.log"));
  }
  xdotool({"search", "--name", " - Taut", "windowminimize", "--sync"});
  meanwhile();
  xdotool({"search", "--name", " - Taut", "windowactivate", "--sync"});
}

void Driver::terminate_with(int signal) {
  program_->signal(signal);
  program_->wait();
}

int Driver::quit() {
  key("ctrl+q");
  const auto asks = [&] {
    return contents(home() / "probe").find("\"Don't save\"") != std::string::npos;
  };
  if (eventually([&] { return !program_->running() || asks(); }) && asks()) {
    move_to(locate("Don't save"));
    xdotool({"click", "1"});
  }
  return eventually([&] { return !program_->running(); }) ? program_->wait() : -1;
}

}  // namespace taut::test
