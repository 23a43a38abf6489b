(field_definition property: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition
((field_definition property: (_) @name) @definition (#set! kind field))

(class_heritage (_) @base)
(field_definition property: (_) @binding value: (_) @value)
(formal_parameters [(identifier) @binding (assignment_pattern left: (identifier) @binding)])
