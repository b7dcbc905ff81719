#pragma once

#include <utility>
#include <vector>

#include "base/lists.h"
#include "expr/evaluate.h"
#include "simulate/event.h"
#include "simulate/gate.h"

namespace willrun {

class Run;

/// One thing that a job read from outside itself.
struct Read {
  const expr::Reference* reference = nullptr;
  Traced result;
};

/// Answers a job's expressions from its run, and remembers what they asked. The reads explain a verdict, and tell
/// when the work done for one event can serve another.
class JobContext : public expr::Context {
 public:
  JobContext(Run& run, const Job& job, expr::Value matrix = {});

  Run& run() const { return run_; }
  const Job& job() const { return job_; }

  expr::Value lookup(const expr::Reference& reference) override;
  expr::Value call(std::string_view function, std::span<const expr::Value> arguments) override;
  /// The changed files; null when they are unknown.
  const Change* read_change();

  const std::vector<Read>& reads() const { return reads_; }
  bool has_read_change() const { return has_read_change_; }
  /// Whether it would get the same answers, without recording them.
  bool would_read(const std::vector<Read>& reads);

  /// Returns a value to an expression, and notes the gates behind it.
  expr::Value use(const Traced& traced);
  /// Runs `work` and returns the gates behind all that it used.
  template <typename Work>
  Gates gates_behind(const Work& work) {
    Gates outer = std::exchange(gates_, {});
    work();
    Gates inner = std::exchange(gates_, std::move(outer));
    add_all_unique(gates_, inner);
    return inner;
  }
  /// Evaluates in this context or in one built on it.
  Traced trace(const Field& field, expr::Context& context);

 private:
  Traced resolve(const expr::Reference& reference);
  Traced needs_value(std::span<const std::string> path);
  Traced need_value(const Job& need, std::span<const std::string> path);

  Run& run_;
  const Job& job_;
  expr::Value matrix_;
  std::vector<Read> reads_;
  Gates gates_;
  bool has_read_change_ = false;
};

}  // namespace willrun
