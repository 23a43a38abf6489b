; What C++ adds to c.scm.
((class_specifier name: (_) @declarator body: (_)) @definition (#set! kind class))
((namespace_definition body: (_) @body) @definition (#set! kind module) (#set! transparent))
((alias_declaration name: (_) @declarator) @definition (#set! kind type))
((concept_definition name: (_) @declarator) @definition (#set! kind interface))

(call_expression function: [(qualified_identifier) (template_function)] @name) @call
(new_expression type: [(type_identifier) (qualified_identifier) (template_type)] @name) @call
(compound_literal_expression type: [(type_identifier) (qualified_identifier) (template_type)] @name) @call
((declaration type: [(type_identifier) (qualified_identifier) (template_type)] @name @call
  declarator: [(identifier) (function_declarator) (init_declarator value: [(argument_list) (initializer_list)])]
  @object) (#set! constructs))
((field_initializer . (field_identifier) @name) @call (#match? @name "^[A-Z]"))
(lambda_expression) @scope
(for_range_loop) @scope

(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
(alias_declaration type: (_) @base)
(trailing_return_type (_) @returns)
(function_definition type: [(qualified_identifier) (template_type)] @returns)
(field_declaration type: [(type_identifier) (qualified_identifier) (template_type)] @returns
  declarator: [(function_declarator) (pointer_declarator (function_declarator))
               (reference_declarator (function_declarator))])

((init_declarator declarator: (identifier) @binding
  value: (call_expression function: (qualified_identifier
    name: (template_function name: (_) @_maker arguments: (_ . (type_descriptor) @type)))))
  (#any-of? @_maker "make_unique" "make_shared"))
((for_range_loop type: (_) @type declarator: (_) @binding right: (_) @value) (#set! then "[]"))
(optional_parameter_declaration type: (_) @type declarator: (_) @binding)
(type_parameter_declaration (type_identifier) @binding)
(raw_string_content) @text
