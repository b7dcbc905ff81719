#include "shell/run/state.h"

#include "base/limits.h"
#include "base/lists.h"

namespace willrun::shell {
namespace {

bool same_body(const Definition& left, const Definition& right) {
  return left.body == right.body && (left.origin == right.origin || *left.origin == *right.origin);
}

bool same_definition(const Definition* left, const Definition* right) {
  for (; left != right; left = left->other, right = right->other) {
    if (!left || !right || !same_body(*left, *right)) return false;
  }
  return true;
}

List common_start(const List& left, const List& right) {
  List common{.keyed = left.keyed || right.keyed};
  const std::size_t size = std::min({left.items.size(), right.items.size(), left.exact, right.exact});
  for (std::size_t i = 0; i < size && left.keyed == right.keyed && left.items[i] == right.items[i]; ++i) {
    if (left.keyed && left.keys[i] != right.keys[i]) break;
    if (left.keyed) common.keys.push_back(left.keys[i]);
    common.items.push_back(left.items[i]);
  }
  common.extend(List::unknown());
  if (common.keyed) common.keys.push_back(unknown_value());
  return common;
}

List either_list(const List& left, const List& right) {
  if (!left.counted() || !right.counted() || left.items.size() != right.items.size() || left.keys != right.keys) {
    return common_start(left, right);
  }
  List joined = left;
  for (std::size_t i = 0; i < left.items.size(); ++i) joined.items[i] = either_text(left.items[i], right.items[i]);
  return joined;
}

}  // namespace

bool same_value(const Variable& left, const Variable& right) {
  const bool same_list = left.list == right.list || (left.list && right.list && *left.list == *right.list);
  return same_list && left.is_set == right.is_set && left.text == right.text &&
         same_definition(left.definition, right.definition);
}

void List::extend(const List& more) {
  if (!more.counted()) exact = std::min(exact, items.size() + more.exact);
  append(items, more.items);
}

List List::from(std::size_t position) const {
  if (position > exact) return unknown();
  const auto first = items.begin() + static_cast<std::ptrdiff_t>(std::min(position, items.size()));
  return {.items = Strings(first, items.end()), .exact = counted() ? all : exact - position};
}

std::size_t List::bytes() const {
  std::size_t total = 0;
  for (const std::string& item : items) total += item.size() + sizeof(std::string);
  return total;
}

std::string_view Variable::scalar() const {
  if (!list) return text;
  if (list->exact == 0) return unknown_text;
  return list->items.empty() || list->keyed ? std::string_view() : list->items.front();
}

std::shared_ptr<const List> Variable::elements() const {
  if (list) return list;
  if (is_set == Verdict::maybe) return std::make_shared<const List>(List::unknown());
  return std::make_shared<const List>(is_set == Verdict::yes ? List{.items = {text}} : List{});
}

Slot& State::variable(std::string_view name) {
  auto found = variables_.find(name);
  if (found == variables_.end()) {
    found = variables_.try_emplace(std::string(name)).first;
    found->second.name = found->first;
  }
  return touch(found->second);
}

Slot& State::function(std::string_view name) {
  auto found = functions_.find(name);
  if (found == functions_.end()) {
    found = functions_.try_emplace(std::string(name)).first;
    found->second.function = found->first;
  }
  return touch(found->second);
}

void State::define(std::string_view name, const Commands& body, const Origin& origin) {
  set(function(name), {.definition = &definitions_.emplace_back(Definition{&body, &origin})});
}

Slot* State::find_function(std::string_view name) {
  // A sourced file also depends on the functions that are not there.
  if (!source_watches_.empty()) return &function(name);
  const auto found = functions_.find(name);
  return found == functions_.end() ? nullptr : &found->second;
}

const Variable& State::visible(Slot& slot, const Variable& value) {
  if (value.shell == scope.shell) return value;
  if (!source_watches_.empty()) touches_[touch(slot).touched - 1].inherited = true;
  const Variable& seen = from_outside(slot, value);
  note_inherited(slot, value, &seen);
  return seen;
}

void State::watch_next_shell() { watches_.push_back({scope.shell + 1, scope.first > scope.shell, notes_.size()}); }

void State::note_inherited(Slot& slot, const Variable& outer, const Variable* seen) {
  if (watches_.empty() || outer.shell >= watches_.back().shell) return;
  if (slot.name.empty()) {
    for (Watch& watch : watches_) watch.took_function |= outer.shell < watch.shell && is_exported(outer);
    return;
  }
  if (!seen && watches_.back().isolated) return;
  if (slot.noted <= watches_.back().first_note) {
    notes_.push_back({&slot, slot.noted, {std::string(slot.name), is_exported(outer)}});
    slot.noted = notes_.size();
  }
  std::optional<Variable>& value = notes_[slot.noted - 1].inherited.value;
  if (seen && !value) value = *seen;
}

std::optional<std::vector<Inherited>> State::end_watch() {
  const Watch watch = watches_.back();
  watches_.pop_back();
  const auto first = notes_.begin() + static_cast<std::ptrdiff_t>(watch.first_note);
  std::vector<Note> notes(std::make_move_iterator(first), std::make_move_iterator(notes_.end()));
  notes_.erase(first, notes_.end());
  std::vector<Inherited> inherited;
  inherited.reserve(notes.size());
  for (Note& note : notes) {
    note.slot->noted = note.earlier;
    // The parent may in turn have inherited it.
    note_inherited(*note.slot, note.slot->value, note.inherited.value ? &*note.inherited.value : nullptr);
    inherited.push_back(std::move(note.inherited));
  }
  return watch.took_function ? std::nullopt : std::optional(std::move(inherited));
}

bool State::would_inherit(const std::vector<Inherited>& inherited) {
  return std::ranges::all_of(inherited, [&](const Inherited& each) {
    Slot& slot = variable(each.name);
    note_inherited(slot, slot.value, nullptr);
    return is_exported(slot.value) == each.exported &&
           (!each.value || same_value(get_exported(each.name), *each.value));
  });
}

const Variable& State::from_outside(Slot& slot, const Variable& value) {
  const bool from_parent = value.shell >= scope.first;
  if (from_parent && (value.exported || value.is_set == Verdict::no)) return value;
  if (slot.name.empty()) return slot.inherited = Variable::unset();
  if (from_parent && host_.in_environment(slot.name)) return value;
  auto text = from_parent ? std::nullopt : ask_host(slot.name);
  if (!text)
    return slot.inherited = !from_parent && host_.is_unset(slot.name) ? Variable::unset() : Variable::unknown();
  const Verdict is_set = is_wholly_unknown(*text) ? Verdict::maybe : Verdict::yes;
  return slot.inherited = {.text = std::move(*text), .is_set = is_set, .exported = true};
}

const Variable& State::get_exported(std::string_view name) {
  ++scope.shell;
  const Variable& value = get(name);
  --scope.shell;
  return value;
}

void State::restore(Slot& slot, Variable&& value) {
  touch(slot);
  if (value.exported && !slot.function.empty()) has_exported_function_ = true;
  if (!marks_.empty() && slot.saved <= marks_.back()) {
    trail_.emplace_back(slot);
    slot.saved = trail_.size();
  }
  slot.value = std::move(value);
}

void State::set(Slot& slot, Variable&& value) {
  value.shell = scope.shell;
  if (value.opaque || value.text.size() > limits::value_bytes) value.text = unknown_text;
  if (value.list && (value.opaque || value.list->bytes() > limits::value_bytes)) {
    value.list = std::make_shared<const List>(common_start(*value.list, {.keyed = value.list->keyed}));
  }
  restore(slot, std::move(value));
}

void State::assign(Slot& slot, Variable&& value) {
  note_inherited(slot, slot.value, nullptr);
  value.exported = value.exported || is_exported(slot.value) || is_on(export_all);
  value.opaque = slot.value.opaque && slot.value.shell == scope.shell;
  set(slot, std::move(value));
}

std::size_t State::mark() { return marks_.emplace_back(trail_.size()); }

void State::undo() {
  for (; trail_.size() > marks_.back(); trail_.pop_back()) {
    Saved& saved = trail_.back();
    saved.slot->value = std::move(saved.value);
    saved.slot->saved = saved.earlier;
  }
  marks_.pop_back();
}

void State::keep() {
  std::size_t size = marks_.back();
  marks_.pop_back();
  // The enclosing mark needs only the oldest value of each slot, which keeps the trail short in long loops.
  for (std::size_t i = size; i < trail_.size(); ++i) {
    Saved& saved = trail_[i];
    if (marks_.empty() || saved.earlier > marks_.back()) {
      saved.slot->saved = saved.earlier;
      continue;
    }
    saved.slot->saved = size + 1;
    if (i != size) trail_[size] = std::move(saved);
    ++size;
  }
  trail_.erase(trail_.begin() + static_cast<std::ptrdiff_t>(size), trail_.end());
}

Changes State::changes_since(std::size_t position) const {
  Changes changes;
  changes.reserve(trail_.size() - position);
  for (std::size_t i = position; i < trail_.size(); ++i) {
    Slot* slot = trail_[i].slot;
    if (trail_[i].earlier <= position && !slot->retired) changes.emplace_back(slot, slot->value);
  }
  std::ranges::sort(changes, {}, &Changes::value_type::first);
  return changes;
}

bool State::changed_since_mark() const {
  return std::any_of(trail_.begin() + static_cast<std::ptrdiff_t>(marks_.back()), trail_.end(), [](const Saved& saved) {
    return !saved.slot->retired && !same_value(saved.value, saved.slot->value);
  });
}

void State::apply(Changes changes) {
  for (auto& change : changes) restore(*change.first, std::move(change.second));
}

const Definition* State::either_definition(const Definition* left, const Definition* right) {
  if (!left || !right) return left ? left : right;
  std::vector<const Definition*> bodies;
  for (const Definition* list : {left, right}) {
    for (; list; list = list->other) {
      if (std::ranges::none_of(bodies, [&](const Definition* seen) { return same_body(*seen, *list); }))
        bodies.push_back(list);
    }
  }
  // Each join copies the list, so without a bound a long row of redefinitions would take quadratic memory.
  const bool was_cut = std::erase_if(bodies, [](const Definition* each) { return !each->body; }) > 0;
  const Definition* joined =
      was_cut || bodies.size() > limits::shell_function_bodies ? &definitions_.emplace_back() : nullptr;
  bodies.resize(std::min(bodies.size(), limits::shell_function_bodies));
  for (; !bodies.empty(); bodies.pop_back()) {
    joined = &definitions_.emplace_back(Definition{bodies.back()->body, bodies.back()->origin, joined});
  }
  return joined;
}

Variable State::either_variable(const Variable& left, const Variable& right) {
  Variable joined = left;
  joined.exported = left.exported && right.exported;
  joined.opaque = left.opaque || right.opaque;
  if (same_value(left, right)) return joined;
  joined.is_set = agreement(left.is_set, right.is_set);
  joined.definition = either_definition(left.definition, right.definition);
  if (left.list || right.list) {
    joined.text.clear();
    joined.list = std::make_shared<const List>(either_list(*left.elements(), *right.elements()));
  } else {
    joined.text = either_text(left.text, right.text);
  }
  return joined;
}

Changes State::either_changes(Changes left, Changes right) {
  Changes joined;
  joined.reserve(std::max(left.size(), right.size()));
  for (auto one = left.begin(), other = right.begin(); one != left.end() || other != right.end();) {
    const bool left_first = other == right.end() || (one != left.end() && std::less<>()(one->first, other->first));
    Slot& slot = *(left_first ? one : other)->first;
    const Variable& first = one != left.end() && one->first == &slot ? (one++)->second : slot.value;
    const Variable& second = other != right.end() && other->first == &slot ? (other++)->second : slot.value;
    // Such as a local variable of a function that has returned.
    if (first.shell != scope.shell && second.shell != scope.shell) continue;
    Variable value = either_variable(visible(slot, first), visible(slot, second));
    value.shell = scope.shell;
    joined.emplace_back(&slot, std::move(value));
  }
  return joined;
}

bool State::forget(const Changes& changes) {
  bool forgot = false;
  for (const auto& [slot, value] : changes) {
    if (value.shell != scope.shell) continue;
    const Variable& old = get(*slot);
    if (same_value(old, value)) continue;
    Variable wider = either_variable(old, value);
    if (!wider.list) wider.text = unknown_text;
    if (same_value(old, wider)) continue;
    forgot = true;
    set(*slot, std::move(wider));
  }
  return forgot;
}

}  // namespace willrun::shell
