; adjustments.py finds the name in a @head, and drops the calls and variables that are part of a declaration.
(comment) @comment
((unary_operator "@" operand: (call target: (identifier) @_attribute)) @comment
  (#any-of? @_attribute "doc" "typedoc" "moduledoc"))
((unary_operator "@" operand: (call target: (identifier) @_attribute)) @decorator
  (#any-of? @_attribute "spec" "impl" "deprecated" "tag"))

((call target: (identifier) @_verb (arguments . (alias) @name) (do_block) @body) @definition
  (#any-of? @_verb "defmodule" "defprotocol" "defimpl") (#set! kind module))
((call target: (identifier) @_verb (arguments . (_) @head)) @definition (#any-of? @_verb "def" "defdelegate"))
((call target: (identifier) @_verb (arguments . (_) @head)) @definition (#eq? @_verb "defp") (#set! private))
((call target: (identifier) @_verb (arguments . (_) @head)) @definition
  (#any-of? @_verb "defmacro" "defguard") (#set! kind macro))
((call target: (identifier) @_verb (arguments . (_) @head)) @definition
  (#any-of? @_verb "defmacrop" "defguardp") (#set! kind macro) (#set! private))
((unary_operator "@" operand: (call target: (identifier) @_attribute (arguments . (_) @head))) @definition
  (#any-of? @_attribute "callback" "macrocallback"))
((unary_operator "@" operand: (call target: (identifier) @_attribute (arguments . (_) @head))) @definition
  (#any-of? @_attribute "type" "typep" "opaque") (#set! kind type))

((call target: (identifier) @_verb (arguments . (_) @import (keywords (pair key: (_) @_key value: (alias) @alias))))
  (#any-of? @_verb "alias" "require") (#match? @_key "^as:"))
((call target: (identifier) @_verb (arguments . (dot right: (tuple (alias) @import))))
  (#eq? @_verb "alias") (#set! alias "."))
((call target: (identifier) @_verb (arguments . [(alias) (dot right: (alias))] @import .))
  (#eq? @_verb "alias") (#set! alias "."))
((call target: (identifier) @_verb (arguments . (alias) @import (keywords) @_options))
  (#eq? @_verb "alias") (#not-match? @_options "as:") (#set! alias "."))
((call target: (identifier) @_verb (arguments . (alias) @import)) (#eq? @_verb "import") (#set! name "*"))
; Any module can be used by its full name, so each name of a module counts as an import that binds nothing.
((alias) @import (#set! fallback))
((dot left: (_) @prefix right: (tuple) @group) (#set! separator "."))

(call target: [(identifier) @name (dot right: (identifier) @name)]) @call
(binary_operator operator: "|>" right: (identifier) @name @call)
(unary_operator "&" operand: (binary_operator left: (identifier) @name @call operator: "/" right: (integer)))
[(do_block) (stab_clause)] @scope

(identifier) @binding
[(quoted_content) (keyword)] @text
