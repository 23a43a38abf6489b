(field_definition property: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition
((field_definition property: (_) @name) @definition (#set! kind field))
