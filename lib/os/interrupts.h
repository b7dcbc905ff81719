#pragma once

namespace willrun {

/// While any of these lives, a signal that asks us to end only makes `is_interrupted` true, so that what is under way
/// can stop and clear up. The signal takes effect when the last one goes.
class DeferredInterrupts {
 public:
  DeferredInterrupts();
  DeferredInterrupts(const DeferredInterrupts&) = delete;
  DeferredInterrupts& operator=(const DeferredInterrupts&) = delete;
  ~DeferredInterrupts();
};

bool is_interrupted();

}  // namespace willrun
