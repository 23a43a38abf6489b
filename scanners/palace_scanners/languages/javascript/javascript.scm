(field_definition property: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition
((field_definition property: (_) @name) @definition (#set! kind field))

((call_expression
  function: (member_expression object: (call_expression function: (import) arguments: (arguments . (string) @import))
    property: (_) @_then)
  arguments: (arguments . (arrow_function parameters: (formal_parameters . [(identifier) @alias
    (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern key: (_) @name value: (identifier) @alias)])]))))
  (#eq? @_then "then"))

(class_heritage (_) @base)
(field_definition property: (_) @binding value: (_) @value)
(formal_parameters [(identifier) @binding (assignment_pattern left: (identifier) @binding)])
