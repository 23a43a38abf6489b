(comment) @comment
(namespace_declaration name: (_) @package)
(file_scoped_namespace_declaration name: (_) @package)

((record_declaration "struct" name: (_) @name body: (_)? @body) @definition (#set! kind struct))
([(class_declaration name: (_) @name body: (_)? @body) (record_declaration name: (_) @name body: (_)? @body)]
  @definition (#set! kind class))
((struct_declaration name: (_) @name body: (_)? @body) @definition (#set! kind struct))
((interface_declaration name: (_) @name body: (_)? @body) @definition (#set! kind interface))
((enum_declaration name: (_) @name body: (_)? @body) @definition (#set! kind enum))
((delegate_declaration name: (_) @name) @definition (#set! kind type))
((method_declaration name: (_) @name body: (_)? @body) @definition (#set! kind method))
(local_function_statement name: (_) @name body: (_)? @body) @definition
((constructor_declaration name: (_) @name body: (_)? @body) @definition (#set! kind constructor))
((destructor_declaration name: (_) @name body: (_)? @body) @definition (#set! before "~"))
((operator_declaration operator: _ @name body: (_)? @body) @definition (#set! before "operator"))
((conversion_operator_declaration type: (_) @name body: (_)? @body) @definition (#set! before "operator "))
((indexer_declaration "this" @name accessors: (_)? @body) @definition (#set! name "this[]"))
([(property_declaration name: (_) @name accessors: (_)? @body) (event_declaration name: (_) @name)
  (enum_member_declaration name: (_) @name)
  (field_declaration (variable_declaration (variable_declarator name: (_) @name)))
  (event_field_declaration (variable_declaration (variable_declarator name: (_) @name)))]
  @definition (#set! kind field))
((record_declaration (parameter_list (parameter name: (_) @name) @definition)) (#set! kind field))

(using_directive name: (_) @alias (qualified_name name: (identifier) @name) @import)
(using_directive name: (_) @alias (_) @import)
((using_directive !name [(identifier) (qualified_name) (alias_qualified_name) (generic_name)] @import)
  (#set! name "*"))

(invocation_expression function: [(identifier) @name (generic_name (identifier) @name)]) @call
; In `a?.B().C()` the calls' nodes start after the `?`.
((invocation_expression function: [
  (member_access_expression name: [(identifier) @name (generic_name (identifier) @name)])
  (member_binding_expression name: [(identifier) @name (generic_name (identifier) @name)])]) @call
  (#set! detached))
(object_creation_expression type: [(identifier) @name (generic_name (identifier) @name)
  (qualified_name name: [(identifier) @name (generic_name (identifier) @name)])]) @call
(constructor_initializer ["base" "this"] @name @call)
(variable_declaration type: [(identifier) @name @call (generic_name (identifier) @name) @call]
  (variable_declarator (implicit_object_creation_expression)))
[(lambda_expression) (anonymous_method_expression) (accessor_declaration) (foreach_statement) (catch_clause)] @scope

(base_list [(identifier) (qualified_name) (generic_name)] @base)
(primary_constructor_base_type type: (_) @base)
(method_declaration returns: (_) @returns)
(local_function_statement type: (_) @returns)

(variable_declaration type: (implicit_type) (variable_declarator name: (_) @binding
  [(cast_expression type: (_) @type) (as_expression right: (_) @type)]))
(variable_declaration type: (implicit_type) (variable_declarator name: (_) @binding (_) @value))
((foreach_statement type: (implicit_type) left: (identifier) @binding right: (_) @value) (#set! then "[]"))
(declaration_expression type: (implicit_type) name: (_) @binding)
(variable_declaration type: (_) @type (variable_declarator name: (_) @binding))
(foreach_statement type: (_) @type left: (identifier) @binding)
(parameter type: (_)? @type name: (_) @binding)
(parameter_list type: (_) @type . name: (_) @binding)
(property_declaration type: (_) @type name: (_) @binding)
(declaration_expression type: (_) @type name: (_) @binding)
(declaration_pattern type: (_) @type name: (_) @binding)
(catch_declaration type: (_) @type name: (_) @binding)
(type_parameter_constraints_clause (identifier) @binding (type_parameter_constraint type: (_) @type))
(implicit_parameter) @binding
[(string_literal_content) (verbatim_string_literal) (raw_string_content) (string_content)] @text
