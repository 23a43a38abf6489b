((abstract_class_declaration name: (_) @name body: (_) @body) @definition (#set! kind class))
((interface_declaration name: (_) @name body: (_) @body) @definition (#set! kind interface))
((enum_declaration name: (_) @name body: (_) @body) @definition (#set! kind enum))
((type_alias_declaration name: (_) @name) @definition (#set! kind type))
((internal_module name: (_) @name body: (_) @body) @definition (#set! kind module))
(function_signature name: (_) @name) @definition
((abstract_method_signature name: (_) @name) @definition (#set! kind method))
((method_signature name: (_) @name) @definition (#set! kind method))
(public_field_definition name: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition
((public_field_definition name: (_) @name) @definition (#set! kind field))
((interface_body (property_signature name: (_) @name) @definition) (#set! kind field))

(import_statement (import_require_clause (identifier) @alias source: (_) @import))
