((abstract_class_declaration name: (_) @name body: (_) @body) @definition (#set! kind class))
((interface_declaration name: (_) @name body: (_) @body) @definition (#set! kind interface))
((enum_declaration name: (_) @name body: (_) @body) @definition (#set! kind enum))
((enum_body (property_identifier) @name @definition) (#set! kind field))
((enum_assignment name: (_) @name) @definition (#set! kind field))
((ambient_declaration (_ (variable_declarator name: (identifier) @name) @definition)) (#set! kind variable))
((type_alias_declaration name: (_) @name) @definition (#set! kind type))
((internal_module name: (_) @name body: (_) @body) @definition (#set! kind module))
(function_signature name: (_) @name) @definition
((abstract_method_signature name: (_) @name) @definition (#set! kind method))
((method_signature name: (_) @name) @definition (#set! kind method))
(public_field_definition name: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition
((public_field_definition name: (_) @name) @definition (#set! kind field))
((interface_body (property_signature name: (_) @name) @definition) (#set! kind field))
([(as_expression (object (pair key: (property_identifier) @name value: (arrow_function body: (_) @body)) @definition))
  (satisfies_expression (object (pair key: (property_identifier) @name value: (arrow_function body: (_) @body)) @definition))]
  (#set! kind method))

(import_statement (import_require_clause (identifier) @alias source: (_) @import))
((call_expression
  function: (member_expression object: (call_expression function: (import) arguments: (arguments . (string) @import))
    property: (_) @_then)
  arguments: (arguments . (arrow_function parameters: (formal_parameters . (required_parameter pattern: [(identifier) @alias
    (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern key: (_) @name value: (identifier) @alias)])])))))
  (#eq? @_then "then"))

(extends_clause value: (_) @base)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)
(type_alias_declaration value: [(type_identifier) (nested_type_identifier) (generic_type)] @base)
(type_alias_declaration value: (intersection_type (_) @base))
(_ return_type: (type_annotation) @returns)
((type_alias_declaration value: (object_type (property_signature name: (_) @name) @definition))
  (#set! kind field))

(variable_declarator name: (identifier) @binding type: (_) @type)
(variable_declarator name: (identifier) @binding value: (as_expression (_) (type_identifier) @type))
((required_parameter [(accessibility_modifier) "readonly"] pattern: (identifier) @binding type: (_) @type)
  (#set! member))
(required_parameter pattern: (object_pattern (shorthand_property_identifier_pattern) @binding @key) type: (_) @type)
(required_parameter pattern: (identifier) @binding type: (_)? @type)
(optional_parameter pattern: (identifier) @binding type: (_)? @type)
(public_field_definition name: (_) @binding type: (_) @type)
(public_field_definition name: (_) @binding value: (_) @value)
(property_signature name: (_) @binding type: (_) @type)
(type_parameter name: (_) @binding constraint: (constraint (_) @type))
