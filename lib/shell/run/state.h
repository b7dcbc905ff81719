#pragma once

#include <array>
#include <deque>
#include <list>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "base/partial_text.h"
#include "base/text.h"
#include "shell/run/interpreter.h"

namespace willrun::shell {

inline std::string unknown_value() { return std::string(unknown_text); }
inline bool is_wholly_unknown(std::string_view text) { return text_is_empty(text) == Verdict::maybe; }

/// An array, a function's arguments or a command's words.
struct List {
  static constexpr std::size_t all = std::string::npos;

  Strings items;
  /// How many items have a known position. From there on, an item with unknown text may be any number of items.
  std::size_t exact = all;
  /// For an associative array, the key of each item.
  Strings keys;
  bool keyed = false;

  static List unknown() { return {.items = {unknown_value()}, .exact = 0}; }
  bool counted() const { return exact == all; }
  /// Says that the next item may be any number of items.
  void lose_count() { exact = std::min(exact, items.size()); }
  void extend(const List& more);
  /// The items from a position on.
  List from(std::size_t position) const;
  std::size_t bytes() const;

  bool operator==(const List&) const = default;
};

/// A script as it is being run.
struct Origin {
  const Script* script = nullptr;
  Strings placeholders;
  /// `BASH_SOURCE`
  std::string name;

  bool operator==(const Origin&) const = default;
};

/// One body that a function may have, and a link to the next.
struct Definition {
  /// Null for the last link of a list that was cut short.
  const Commands* body = nullptr;
  const Origin* origin = nullptr;
  const Definition* other = nullptr;
};

/// A variable, a function, or a setting of the shell.
struct Variable {
  std::string text;
  /// Replaces `text` in an array.
  std::shared_ptr<const List> list;
  /// Of a function. The state owns it.
  const Definition* definition = nullptr;
  Verdict is_set = Verdict::yes;
  bool exported = false;
  /// Declared with an attribute that changes what is assigned to it, so its value stays unknown.
  bool opaque = false;
  /// How deep the shell that set it is nested; 0 when none has.
  int shell = 0;

  static Variable unknown() { return {.text = unknown_value(), .is_set = Verdict::maybe}; }
  static Variable unset() { return {.is_set = Verdict::no}; }
  static Variable of(List items) { return {.list = std::make_shared<const List>(std::move(items))}; }

  /// `$name`
  std::string_view scalar() const;
  /// `"${name[@]}"`
  std::shared_ptr<const List> elements() const;
};

/// Where one name's value is kept.
struct Slot {
  /// Empty for a function or setting, which the host is never asked about.
  std::string_view name;
  /// The name of a function.
  std::string_view function;
  Variable value;
  /// Holds the host's answer, so that it can be returned by reference.
  Variable inherited;
  /// One more than the position of its latest entry in the trail.
  std::size_t saved = 0;
  /// One more than the position of its latest note, if a watch has one.
  std::size_t noted = 0;
  /// The same among the touches, if a `source` is being watched.
  std::size_t touched = 0;
  /// Nothing will read it again, so its changes do not count.
  bool retired = false;
};

/// The values that one path through a script left, ordered by slot.
using Changes = std::vector<std::pair<Slot*, Variable>>;

/// What a child shell found of one of its parent's variables.
struct Inherited {
  std::string name;
  bool exported = false;
  /// Nothing if it only assigned to it.
  std::optional<Variable> value;
};

/// What a sourced file found in the shell and left there. It points into no machine, so that any can repeat it.
struct SourceEffects {
  struct Use {
    enum class Kind : std::uint8_t { variable, function, setting };

    Kind kind = Kind::variable;
    std::string name;
    std::size_t setting = 0;
    Variable before;
    std::optional<Variable> after;
    /// Whether it looked past this shell for the value.
    bool inherited = false;
  };

  std::vector<Use> uses;
  /// What it asked of the host's environment, with the answers.
  std::vector<std::pair<std::string, std::optional<std::string>>> environment;
  /// The functions in `uses` point into these.
  std::list<Definition> definitions;
  std::list<Origin> origins;
};

/// Whether two hold the same, whatever their attributes.
bool same_value(const Variable& left, const Variable& right);

/// All that a subshell would copy. Nothing is copied: after `mark`, old values go on a trail, and `undo` restores them.
class State {
 public:
  explicit State(Host& host) : host_(host) {}

  Slot& variable(std::string_view name);
  Slot& function(std::string_view name);
  void define(std::string_view name, const Commands& body, const Origin& origin);
  /// Null if no function ever had the name.
  Slot* find_function(std::string_view name);
  /// On any path so far.
  bool has_exported_function() const { return has_exported_function_; }

  /// `PWD` and `IFS`, which nearly every command reads.
  Slot& directory() { return directory_; }
  Slot& separators() { return separators_; }

  const Variable& get(Slot& slot) {
    return touch(slot).value.shell == scope.shell ? slot.value : visible(slot, slot.value);
  }
  const Variable& get(std::string_view name) { return get(variable(name)); }
  /// Whether a setting is certainly on.
  bool is_on(Slot& setting) { return touch(setting).value.shell == scope.shell && setting.value.text == "1"; }
  /// As a child process would see it.
  const Variable& get_exported(std::string_view name);
  void set(Slot& slot, Variable&& value);
  /// Puts back a copy of `Slot::value`.
  void restore(Slot& slot, Variable&& value);
  /// Keeps the variable's attributes.
  void assign(Slot& slot, Variable&& value);
  void assign(std::string_view name, Variable&& value) { assign(variable(name), std::move(value)); }
  void assign(std::string_view name, std::string text) { assign(name, Variable{.text = std::move(text)}); }

  /// Each mark ends with one `undo` or `keep`.
  std::size_t mark();
  void undo();
  void keep();
  Changes changes_since(std::size_t position) const;
  bool changed_since_mark() const;
  void apply(Changes changes);
  /// What holds after either of two paths from the present state.
  Changes either_changes(Changes left, Changes right);
  /// Makes unknown whatever `changes` would alter, and returns whether anything was known of it.
  bool forget(const Changes& changes);

  /// Notes what the next child shell takes from this one, until `end_watch`. That gives nothing if it took a function.
  void watch_next_shell();
  std::optional<std::vector<Inherited>> end_watch();
  bool would_inherit(const std::vector<Inherited>& inherited);

  /// Notes what a sourced file reads and changes, until `end_source`.
  void watch_source();
  SourceEffects end_source();
  bool would_repeat(const SourceEffects& effects);
  /// `effects` must outlive the state.
  void repeat(const SourceEffects& effects);

  /// Which shell is running, and the outermost one whose exported variables it inherits.
  struct Scope {
    int shell = 0;
    int first = 0;
  };
  Scope scope;

  Slot arguments, script_name, directory_stack, no_globbing, pipefail, export_all, ignore_case;

 private:
  struct Saved {
    explicit Saved(Slot& changed) : slot(&changed), value(std::move(changed.value)), earlier(changed.saved) {}
    Slot* slot;
    Variable value;
    std::size_t earlier;
  };

  struct Watch {
    int shell = 0;
    /// Whether the child inherits from the host alone.
    bool isolated = false;
    std::size_t first_note = 0;
    bool took_function = false;
  };

  struct Note {
    Slot* slot;
    std::size_t earlier;
    Inherited inherited;
  };

  struct SourceWatch {
    std::size_t mark = 0;
    std::size_t first_touch = 0;
    std::size_t first_answer = 0;
  };

  struct Touch {
    Slot* slot;
    std::size_t earlier;
    Variable before;
    bool inherited = false;
  };

  /// Every way to a slot passes here before it reads or writes the value.
  Slot& touch(Slot& slot) {
    if (!source_watches_.empty() && slot.touched <= source_watches_.back().first_touch) add_touch(slot, slot.value);
    return slot;
  }
  void add_touch(Slot& slot, const Variable& before);
  std::array<Slot*, 7> settings() {
    return {&arguments, &script_name, &directory_stack, &no_globbing, &pipefail, &export_all, &ignore_case};
  }
  Slot& slot_of(const SourceEffects::Use& use);
  std::optional<std::string> ask_host(std::string_view name);
  const Variable& visible(Slot& slot, const Variable& value);
  const Variable& from_outside(Slot& slot, const Variable& value);
  bool is_exported(const Variable& value) const { return value.exported && value.shell >= scope.first; }
  Variable either_variable(const Variable& left, const Variable& right);
  const Definition* either_definition(const Definition* left, const Definition* right);
  void note_inherited(Slot& slot, const Variable& outer, const Variable* seen);

  Host& host_;
  TextMap<Slot> variables_;
  TextMap<Slot> functions_;
  bool has_exported_function_ = false;
  std::vector<Saved> trail_;
  std::vector<std::size_t> marks_;
  std::vector<Watch> watches_;
  std::vector<Note> notes_;
  std::vector<SourceWatch> source_watches_;
  std::vector<Touch> touches_;
  decltype(SourceEffects::environment) answers_;
  std::deque<Definition> definitions_;
  Slot& directory_ = variable("PWD");
  Slot& separators_ = variable("IFS");
};

}  // namespace willrun::shell
