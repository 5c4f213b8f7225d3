#include "gpu/device.hpp"

#include <fmt/format.h>
#include <glad/gl.h>

#include <array>
#include <set>

#include "io/embedded.hpp"
#include "io/errors.hpp"
#include "physics/gpu_solver.hpp"
#include "platform/opengl.hpp"

namespace taut {

std::span<const EmbeddedFile> compute_shader_files();  // made by the build

namespace gpu {
namespace {

// GLSL has no #include. Each file is taken once.
void append_file(std::string_view file, std::set<std::string_view>& taken, std::string& source) {
  constexpr std::string_view directive = "#include \"";
  if (!taken.insert(file).second) return;
  std::string_view text = find_embedded(compute_shader_files(), file);
  for (std::size_t at = 0; (at = text.find(directive)) != std::string_view::npos;) {
    source += text.substr(0, at);
    text.remove_prefix(at + directive.size());
    append_file(text.substr(0, text.find('"')), taken, source);
    text.remove_prefix(text.find('"') + 1);
  }
  source += text;
}

struct Kernel {
  explicit Kernel(std::string_view name) {
    const std::string source = kernel_source(name);
    const char* text = source.c_str();
    program = glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &text);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    std::array<char, 1024> words{};
    if (linked == 0) {
      glGetProgramInfoLog(program, words.size(), nullptr, words.data());
      glDeleteProgram(program);
      throw SystemError(fmt::format("the driver cannot compile {}: {}", name, words.data()));
    }
    glGetProgramiv(program, GL_COMPUTE_WORK_GROUP_SIZE, group_size.data());
    range = glGetUniformLocation(program, "range");
    arguments = glGetUniformLocation(program, "arguments");
    numbers = glGetUniformLocation(program, "numbers");
    GLint count = 0;
    glGetProgramInterfaceiv(program, GL_SHADER_STORAGE_BLOCK, GL_ACTIVE_RESOURCES, &count);
    for (GLuint i = 0; i < static_cast<GLuint>(count); ++i) {
      glGetProgramResourceName(program, GL_SHADER_STORAGE_BLOCK, i, words.size(), nullptr,
                               words.data());
      glShaderStorageBlockBinding(program, i, i);
      const std::string_view block = words.data();
      buffers.emplace_back(block.substr(0, block.rfind("_block")));
    }
  }

  GLuint program = 0;
  std::array<GLint, 3> group_size{};
  GLint range = -1;
  GLint arguments = -1;
  GLint numbers = -1;
  std::vector<std::string> buffers;  // by binding point
};

// Each is compiled when it is first run, and lasts as long as the context.
const Kernel& kernel_named(std::string_view name) {
  thread_local std::map<std::string, Kernel, std::less<>> kernels;
  const auto known = kernels.find(name);
  return (known != kernels.end() ? known : kernels.emplace(name, name).first)->second;
}

void check_for_error() {
  const GLenum error = glGetError();
  if (error == GL_OUT_OF_MEMORY) throw SystemError("the card has run out of memory");
  if (error != GL_NO_ERROR) throw SystemError(fmt::format("OpenGL reports error {:#x}", error));
}

}  // namespace

std::string kernel_source(std::string_view kernel) {
  const std::size_t slash = kernel.find('/');
  const std::string file = fmt::format("{}.comp", kernel.substr(0, slash));
  std::string source =
      fmt::format("#version 430 core\n#define KERNEL {}\n", kernel.substr(slash + 1));
  std::set<std::string_view> taken;
  append_file(file, taken, source);
  return source;
}

void on_card(const std::function<void()>& job) {
  const bool has_context = run_with_compute_context([&] {
    job();
    check_for_error();
  });
  if (!has_context) throw SystemError("OpenGL 4.3 is not available");
}

Device::~Device() {
  if (buffers_.empty()) return;
  run_with_compute_context([this] {
    for (const auto& [name, each] : buffers_) glDeleteBuffers(1, &each.name);
  });
}

void Device::begin(const Step& step) {
  upload("Step", std::span(&step, 1));
  glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer("Step").name);
  bound_program_ = 0;
}

// One that a kernel declares, but that this world has no use for, is small and all zeros.
Device::Buffer& Device::buffer(std::string_view name) {
  constexpr std::size_t least_bytes = 256;
  if (const auto known = buffers_.find(name); known != buffers_.end()) return known->second;
  Buffer& made = buffers_[std::string(name)];
  glGenBuffers(1, &made.name);
  reserve(name, least_bytes);
  return made;
}

void Device::reserve(std::string_view name, std::size_t bytes) {
  Buffer& found = buffer(name);
  if (bytes <= found.bytes) return;
  GLint64 limit = 0;
  glGetInteger64v(GL_MAX_SHADER_STORAGE_BLOCK_SIZE, &limit);
  if (bytes > static_cast<std::size_t>(limit)) {
    throw SystemError(fmt::format("it needs a buffer of {} MB, and the card's largest is {} MB",
                                  bytes / 1'000'000, limit / 1'000'000));
  }
  glBindBuffer(GL_COPY_WRITE_BUFFER, found.name);
  glBufferData(GL_COPY_WRITE_BUFFER, static_cast<GLsizeiptr>(bytes), nullptr, GL_DYNAMIC_COPY);
  check_for_error();
  found.bytes = bytes;
  bound_program_ = 0;
  fill(name);
}

void Device::fill(std::string_view name, Index word) {
  glBindBuffer(GL_COPY_WRITE_BUFFER, buffer(name).name);
  glClearBufferData(GL_COPY_WRITE_BUFFER, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT, &word);
}

void Device::write(std::string_view name, std::size_t offset, std::span<const std::byte> bytes) {
  glBindBuffer(GL_COPY_WRITE_BUFFER, buffer(name).name);
  glBufferSubData(GL_COPY_WRITE_BUFFER, static_cast<GLintptr>(offset), std::ssize(bytes),
                  bytes.data());
}

void Device::read(std::string_view name, std::size_t offset, std::span<std::byte> bytes) {
  glBindBuffer(GL_COPY_READ_BUFFER, buffer(name).name);
  glGetBufferSubData(GL_COPY_READ_BUFFER, static_cast<GLintptr>(offset), std::ssize(bytes),
                     bytes.data());
  check_for_error();
}

void Device::run(std::string_view kernel, std::size_t end, const Launch& launch) {
  if (end <= launch.first) return;
  const Kernel& found = kernel_named(kernel);
  if (bound_program_ != found.program) {
    glUseProgram(found.program);
    for (GLuint i = 0; i < found.buffers.size(); ++i)
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, i, buffer(found.buffers[i]).name);
    bound_program_ = found.program;
  }
  glUniform4uiv(found.arguments, 1, &launch.arguments.x);
  glUniform4fv(found.numbers, 1, &launch.numbers.x);
  const auto group = static_cast<std::size_t>(found.group_size[0]);
  for (std::size_t first = launch.first; first < end; first += launch.batch) {
    const std::size_t count = std::min(end - first, launch.batch);
    glUniform2ui(found.range, static_cast<GLuint>(first), static_cast<GLuint>(first + count));
    glDispatchCompute(static_cast<GLuint>((count + group - 1) / group), 1, 1);
    if (count == launch.batch) glFlush();  // a watchdog times a whole batch of commands
  }
  glMemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
}

Status take_status(Device& device) {
  Status status;
  device.download("status", std::span(&status, 1));
  device.fill("status");
  if (status.is_crowded != 0) throw CrowdedError("too many particles are in one place");
  return status;
}

}  // namespace gpu
}  // namespace taut
