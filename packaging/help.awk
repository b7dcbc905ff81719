# Reads what describe.sh gathers. Command 0 is the program itself.
#   name[c], about[c], usage[c], count[c]      for c from 0 to commands
#   flags[c, o], value[c, o], help[c, o]       for o from 1 to count[c]; flags are separated by spaces
#   version, rules, examples

/^@version / { version = $3; commands = -1; next }
/^@command/ { name[++commands] = $2; count[commands] = 0; heading = ""; open = 0; next }
/^@rules/ { in_rules = 1; next }
in_rules { if ($1 ~ /^[a-z]+(-[a-z]+)+$/) rules = rules (rules == "" ? "" : " ") $1; next }

/^$/ { open = 0; next }
!(commands in about) { about[commands] = $0; next }
/^Usage: / { usage[commands] = substr($0, 8); next }
/^[^ ].*:$/ { heading = $0; next }
heading == "Examples:" && /^ / { examples[++example_count] = substr($0, 3); next }

/^ +-[-a-zA-Z]/ && !/^         / {
  line = $0
  sub(/^ +/, "", line)
  gsub(/, +-/, ",-", line)
  gap = index(line, "  ")
  open = ++count[commands]
  split(gap ? substr(line, 1, gap - 1) : line, word, " ")
  gsub(/,/, " ", word[1])
  flags[commands, open] = word[1]
  value[commands, open] = word[2]
  help[commands, open] = gap ? substr(line, gap) : ""
  sub(/^ +/, "", help[commands, open])
  next
}

# A long option's help starts on the next line.
open && /^         / {
  sub(/^ +/, "")
  help[commands, open] = help[commands, open] (help[commands, open] == "" ? "" : " ") $0
}

# The words that an option takes, separated by spaces; empty when it takes others too.
function choices(c, o,    text) {
  if (flags[c, o] == "--rule") return rules
  if (value[c, o] != "FORMAT" && value[c, o] != "LEVEL") return ""
  text = help[c, o]
  gsub(/ *\([^)]*\)/, "", text)
  sub(/.*: /, "", text)
  gsub(/,| or/, "", text)
  return text
}

# Puts `prefix` before each of the `special` characters.
function escaped(text, special, prefix,    result, i, character) {
  for (i = 1; i <= length(text); i++) {
    character = substr(text, i, 1)
    result = result (index(special, character) ? prefix : "") character
  }
  return result
}
