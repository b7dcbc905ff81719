// What a sourced file reads and changes of the state, so that its run can be repeated without it.

#include "base/lists.h"
#include "shell/run/state.h"

namespace willrun::shell {
namespace {

bool is_identical(const Variable& left, const Variable& right) {
  return left.shell == right.shell && left.exported == right.exported && left.opaque == right.opaque &&
         same_value(left, right);
}

const Definition* copy_into(SourceEffects& effects, const Definition* definition) {
  if (!definition) return nullptr;
  const Definition* other = copy_into(effects, definition->other);
  const Origin* origin = nullptr;
  if (definition->origin) {
    const auto known = std::ranges::find(effects.origins, *definition->origin);
    origin = known != effects.origins.end() ? &*known : &effects.origins.emplace_front(*definition->origin);
  }
  return &effects.definitions.emplace_back(Definition{definition->body, origin, other});
}

Variable copy_into(SourceEffects& effects, Variable value) {
  value.definition = copy_into(effects, value.definition);
  return value;
}

}  // namespace

void State::add_touch(Slot& slot, const Variable& before) {
  touches_.push_back({&slot, slot.touched, before});
  slot.touched = touches_.size();
}

std::optional<std::string> State::ask_host(std::string_view name) {
  std::optional<std::string> text = host_.environment(name);
  if (!source_watches_.empty()) answers_.emplace_back(name, text);
  return text;
}

void State::watch_source() { source_watches_.push_back({mark(), touches_.size(), answers_.size()}); }

SourceEffects State::end_source() {
  const SourceWatch watch = source_watches_.back();
  source_watches_.pop_back();
  SourceEffects effects{
      .environment = {answers_.begin() + static_cast<std::ptrdiff_t>(watch.first_answer), answers_.end()}};
  sort_unique(effects.environment);
  if (source_watches_.empty()) answers_.clear();

  const auto first = touches_.begin() + static_cast<std::ptrdiff_t>(watch.first_touch);
  const std::vector<Touch> touches(std::make_move_iterator(first), std::make_move_iterator(touches_.end()));
  touches_.erase(first, touches_.end());
  const auto all_settings = settings();
  for (const Touch& each : touches) {
    Slot& slot = *each.slot;
    slot.touched = each.earlier;
    if (slot.retired) continue;
    // The file that sourced this one depends on it too.
    if (!source_watches_.empty()) {
      if (slot.touched <= source_watches_.back().first_touch) add_touch(slot, each.before);
      touches_[slot.touched - 1].inherited |= each.inherited;
    }
    using Kind = SourceEffects::Use::Kind;
    SourceEffects::Use use{.before = copy_into(effects, each.before), .inherited = each.inherited};
    use.setting = static_cast<std::size_t>(std::ranges::find(all_settings, &slot) - all_settings.begin());
    use.kind = use.setting < all_settings.size() ? Kind::setting : slot.name.empty() ? Kind::function : Kind::variable;
    use.name = slot.name.empty() ? slot.function : slot.name;
    if (slot.saved > watch.mark) use.after = copy_into(effects, slot.value);
    effects.uses.push_back(std::move(use));
  }
  keep();
  return effects;
}

Slot& State::slot_of(const SourceEffects::Use& use) {
  if (use.kind == SourceEffects::Use::Kind::setting) return touch(*settings().at(use.setting));
  return use.kind == SourceEffects::Use::Kind::function ? function(use.name) : variable(use.name);
}

bool State::would_repeat(const SourceEffects& effects) {
  return std::ranges::all_of(effects.uses,
                             [&](const auto& use) { return is_identical(slot_of(use).value, use.before); }) &&
         std::ranges::all_of(effects.environment,
                             [&](const auto& asked) { return ask_host(asked.first) == asked.second; });
}

void State::repeat(const SourceEffects& effects) {
  for (const SourceEffects::Use& use : effects.uses) {
    Slot& slot = slot_of(use);
    // The shell's own run may be being kept, and must learn what it took from its parent.
    if (use.inherited) get(slot);
    if (!slot.name.empty()) note_inherited(slot, slot.value, nullptr);
    if (use.after) restore(slot, Variable(*use.after));
  }
}

}  // namespace willrun::shell
