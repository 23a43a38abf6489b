[(line_comment) (block_comment)] @comment
(package_declaration [(identifier) (scoped_identifier)] @package)

([(class_declaration name: (_) @name body: (_) @body) (record_declaration name: (_) @name body: (_) @body)]
  @definition (#set! kind class))
([(interface_declaration name: (_) @name body: (_) @body)
  (annotation_type_declaration name: (_) @name body: (_) @body)] @definition (#set! kind interface))
((enum_declaration name: (_) @name body: (_) @body) @definition (#set! kind enum))
([(method_declaration name: (_) @name body: (_)? @body) (annotation_type_element_declaration name: (_) @name)]
  @definition (#set! kind method))
([(constructor_declaration name: (_) @name body: (_) @body)
  (compact_constructor_declaration name: (_) @name body: (_) @body)] @definition (#set! kind constructor))
([(field_declaration declarator: (variable_declarator name: (_) @name))
  (constant_declaration declarator: (variable_declarator name: (_) @name))
  (enum_constant name: (_) @name)] @definition (#set! kind field))
((record_declaration parameters: (formal_parameters (formal_parameter name: (_) @name) @definition))
  (#set! kind field))

((import_declaration [(identifier) (scoped_identifier)] @import (asterisk)) (#set! name "*"))
((import_declaration [(identifier) (scoped_identifier)] @import) (#set! fallback))

(method_invocation name: (_) @name) @call
(object_creation_expression type: [
  (type_identifier) @name (scoped_type_identifier (type_identifier) @name .)
  (generic_type [(type_identifier) @name (scoped_type_identifier (type_identifier) @name .)])]) @call
(explicit_constructor_invocation constructor: (_) @name) @call
(method_reference "::" (identifier) @name) @call
(lambda_expression) @scope
(object_creation_expression (class_body) @scope)
(enum_constant body: (_) @scope)
[(static_initializer) (enhanced_for_statement) (catch_clause)] @scope

(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))
(method_declaration type: [(type_identifier) (scoped_type_identifier) (generic_type) (array_type)] @returns)

((local_variable_declaration type: (_) @_type declarator: (variable_declarator name: (_) @binding value: (_) @value))
  (#eq? @_type "var"))
((resource type: (_) @_type name: (_) @binding value: (_) @value) (#eq? @_type "var"))
((enhanced_for_statement type: (_) @_type name: (_) @binding value: (_) @value)
  (#eq? @_type "var") (#set! then "[]"))
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @binding))
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @binding))
(constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @binding))
(formal_parameter type: (_) @type name: (_) @binding)
(resource type: (_) @type name: (_) @binding)
(enhanced_for_statement type: (_) @type name: (_) @binding)
(catch_formal_parameter (catch_type) @type name: (_) @binding)
(instanceof_expression right: (_) @type name: (_) @binding)
(type_pattern . (_) @type (identifier) @binding)
((spread_parameter (_) @type . (variable_declarator name: (_) @binding)) (#set! then "*"))
(type_parameter (type_identifier) @binding (type_bound . (_) @type))
(lambda_expression parameters: (identifier) @binding)
(inferred_parameters (identifier) @binding)
[(string_fragment) (multiline_string_fragment)] @text
