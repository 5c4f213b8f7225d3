#pragma once

#include <array>

namespace taut {

// Thrown in answer to a signal, so that destructors remove the temporary files on the way out.
struct Interrupted {
  int signal = 0;

  // Dies of the signal, as the shell expects. Should that fail, returns the status for it.
  [[nodiscard]] int end_process() const;
};

// While it lives, Ctrl-C, a hang-up or a plain kill waits for the next check(). A closed pipe or a
// file over its size limit fails the write instead of ending the process.
class Interrupts {
 public:
  Interrupts();
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;
  ~Interrupts();

  [[nodiscard]] bool came() const;
  // Throws Interrupted.
  void check() const;

 private:
  std::array<void (*)(int), 5> previous_{};
};

}  // namespace taut
