(comment) @comment
(package_clause (package_identifier) @package)

(function_declaration name: (_) @name body: (_)? @body) @definition
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner))
  name: (_) @name body: (_)? @body) @definition
((type_spec name: (_) @name type: (struct_type)) @definition (#set! kind struct))
((type_spec name: (_) @name type: (interface_type)) @definition (#set! kind interface))
((type_spec name: (_) @name) @definition (#set! kind type))
((type_alias name: (_) @name) @definition (#set! kind type))
((method_elem name: (_) @name) @definition (#set! kind method))
((type_spec type: (struct_type (field_declaration_list (field_declaration name: (_) @name) @definition)))
  (#set! kind field))
((source_file (const_declaration (const_spec name: (identifier) @name) @definition)) (#set! kind variable))
((source_file (var_declaration [(var_spec name: (identifier) @name) @definition
                                (var_spec_list (var_spec name: (identifier) @name) @definition)]))
  (#set! kind variable))

(import_spec name: (package_identifier) @alias path: (_) @import)
((import_spec name: (dot) path: (_) @import) (#set! name "*"))
((import_spec path: (_) @import) (#set! fallback))

(call_expression function: [(identifier) @name (selector_expression field: (_) @name)]) @call
(composite_literal type: [(type_identifier) @name (qualified_type name: (_) @name)
                          (generic_type type: (type_identifier) @name)]) @call
(func_literal) @scope

(field_declaration !name type: (_) @base)
(interface_type (type_elem (_) @base))
(type_alias type: (_) @base)
(type_spec type: [(slice_type) (array_type) (map_type)] @base)
(_ name: (_) result: (parameter_list . (parameter_declaration type: (_) @returns)))
(_ name: (_) result: [(type_identifier) (pointer_type) (qualified_type) (slice_type) (generic_type)] @returns)

(parameter_declaration name: (_) @binding type: (_) @type)
(field_declaration name: (_) @binding type: (_) @type)
(var_spec name: (_) @binding type: (_) @type)
(var_spec . name: (_) @binding value: (expression_list . (_) @value))
(short_var_declaration left: (expression_list . (identifier) @binding)
  right: (expression_list . [(type_assertion_expression type: (_) @type)
                             (composite_literal type: [(slice_type) (map_type)] @type)]))
(short_var_declaration left: (expression_list . (identifier) @binding) right: (expression_list . (_) @value))
((range_clause left: (expression_list (_) . (identifier) @binding) right: (_) @value) (#set! then "[]"))
(short_var_declaration left: (expression_list (identifier) @binding))
(range_clause left: (expression_list (identifier) @binding) ":=")
[(interpreted_string_literal) (raw_string_literal)] @text
