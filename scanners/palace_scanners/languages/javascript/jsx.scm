; Rendering a component calls it. Lower-case tags are HTML.
((jsx_opening_element name: [(identifier) @name (member_expression property: (_) @name)]) @call
  (#match? @name "^[A-Z]"))
((jsx_self_closing_element name: [(identifier) @name (member_expression property: (_) @name)]) @call
  (#match? @name "^[A-Z]"))
(jsx_text) @text
