#include "platform/parallel.hpp"

#include <hwy/targets.h>

namespace taut {

Execution::Execution(Limits limits)
    : thread_limit_(detail::limit_threads(limits.threads)), scalar_(!limits.simd) {
  if (scalar_) hwy::DisableTargets(~(HWY_SCALAR | HWY_EMU128));
}

Execution::~Execution() {
  if (scalar_) hwy::DisableTargets(0);
}

}  // namespace taut
