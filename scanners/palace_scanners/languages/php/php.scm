(comment) @comment
(namespace_definition name: (_) @package)

((class_declaration name: (_) @name body: (_) @body) @definition (#set! kind class))
((interface_declaration name: (_) @name body: (_) @body) @definition (#set! kind interface))
((trait_declaration name: (_) @name body: (_) @body) @definition (#set! kind trait))
((enum_declaration name: (_) @name body: (_) @body) @definition (#set! kind enum))
((method_declaration name: (_) @name body: (_)? @body) @definition
  (#eq? @name "__construct") (#set! kind constructor))
((method_declaration name: (_) @name body: (_)? @body) @definition (#set! kind method))
(function_definition name: (_) @name body: (_) @body) @definition
([(property_declaration (property_element name: (variable_name (name) @name))) (enum_case name: (_) @name)]
  @definition (#set! kind field))
((declaration_list (const_declaration (const_element . (name) @name)) @definition) (#set! kind field))
((const_declaration (const_element . (name) @name)) @definition (#set! kind variable))

((namespace_use_declaration (namespace_name) @prefix body: (_) @group) (#set! separator "\\"))
(namespace_use_clause [(name) @name (qualified_name (name) @name)] @import alias: (_) @alias)
(namespace_use_clause [(name) (qualified_name)] @import !alias)
((require_expression (_) @import) (#set! name "*"))
((require_once_expression (_) @import) (#set! name "*"))
((include_expression (_) @import) (#set! name "*"))
((include_once_expression (_) @import) (#set! name "*"))

(function_call_expression function: [(name) @name (qualified_name (name) @name)]) @call
(member_call_expression name: (name) @name) @call
(nullsafe_member_call_expression name: (name) @name) @call
(scoped_call_expression name: (name) @name) @call
(object_creation_expression [(name) @name (qualified_name (name) @name)]) @call
[(anonymous_function) (arrow_function) (anonymous_class)] @scope

(class_declaration (base_clause (_) @base))
(class_declaration (class_interface_clause (_) @base))
(interface_declaration (base_clause (_) @base))
(enum_declaration (class_interface_clause (_) @base))
(use_declaration [(name) (qualified_name)] @base)
(method_declaration return_type: (_) @returns)
(function_definition return_type: (_) @returns)
(return_statement [(object_creation_expression) (variable_name)] @result)

((property_declaration type: (_) @type (property_element name: (_) @binding)) (#set! member))
((property_promotion_parameter type: (_) @type name: (variable_name (name) @binding)) (#set! member))
(property_promotion_parameter type: (_)? @type name: (_) @binding)
(simple_parameter type: (_)? @type name: (_) @binding)
((variadic_parameter type: (_) @type name: (_) @binding) (#set! then "*"))
(catch_clause type: (_) @type name: (_) @binding)
(assignment_expression left: [(variable_name) (member_access_expression)] @binding right: (_) @value)
((foreach_statement . (_) @value . [(variable_name) @binding (pair (variable_name) @binding .)]) (#set! then "[]"))
[(string_content) (nowdoc_string) (text)] @text
