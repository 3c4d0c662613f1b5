# Turns one --help text into roff. `name` is the program, and `command` its subcommand or empty.

function escaped(text) {
  gsub(/\\/, "\\e", text)
  gsub(/-/, "\\-", text)
  return "\\&" text
}

function literal(on) {
  if (on != in_literal) print (on ? ".nf" : ".fi")
  in_literal = on
}

function heading(text) {
  literal(0)
  print (command == "" ? ".SH \"" toupper(text) "\"" : ".SS \"" text "\"")
  in_prose = 0
}

NR == 1 && command == "" {
  summary = tolower(substr($0, 1, 1)) substr($0, 2)
  sub(/\.( .*)?$/, "", summary)
  print ".SH NAME\n" name " \\- " summary
  description = $0
  next
}
NR == 1 {
  print ".SH \"" toupper(command) "\"\n" escaped($0) "\n.PP"
  next
}

/^Usage: / || (in_usage && /^ /) {
  if (!in_usage && command == "") heading("Synopsis")
  in_usage = 1
  sub(/^(Usage:)? +/, "")
  print ".B " escaped($0) "\n.br"
  next
}
in_usage && command == "" {
  heading("Description")
  print escaped(description)
  in_prose = 1
}
{ in_usage = 0 }

/^$/ {
  literal(0)
  after_gap = 1
  next
}

/^[A-Z].*:$/ {
  sub(/(,.*)?:$/, "")
  heading($0)
  literal($0 ~ /^Example/)
  next
}

in_literal {
  print escaped(substr($0, 3))
  next
}

# A term and its meaning are two spaces apart, or one where the term fills its column.
/^  [^ ]/ {
  line = substr($0, 3)
  if (!match(line, /  +/) && match(line, / [A-Z][a-z]/)) RLENGTH = 1
  print ".TP\n.B " escaped(RSTART ? substr(line, 1, RSTART - 1) : line)
  if (RSTART) print escaped(substr(line, RSTART + RLENGTH))
  next
}

/^ / {
  sub(/^ +/, "")
  print escaped($0)
  next
}

{
  if (!in_prose) heading("Notes")
  else if (after_gap) print ".PP"
  in_prose = 1
  after_gap = 0
  print escaped($0)
}

END { literal(0) }
