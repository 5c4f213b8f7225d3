#include <exception>
#include <new>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "io/errors.hpp"

// The one place where an exception becomes a message and an exit status.
int main(int count, char** arguments) {
  try {
    return taut::run_command_line(count, arguments);
  } catch (const taut::Interrupted& interrupted) {
    taut::raise_by_default(interrupted.signal);  // as the shell expects
    return 128 + interrupted.signal;
  } catch (const taut::InputError& error) {
    taut::print_message(error.what());
    return taut::exit_bad_input;
  } catch (const std::bad_alloc&) {
    taut::print_message("out of memory");
  } catch (const std::exception& error) {
    taut::print_message(error.what());
  }
  return taut::exit_system_error;
}
