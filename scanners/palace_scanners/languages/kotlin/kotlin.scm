[(line_comment) (block_comment)] @comment
(package_header (qualified_identifier) @package)

((class_declaration "interface" name: (_) @name [(class_body) (enum_class_body)]? @body) @definition
  (#set! kind interface))
((class_declaration (modifiers (class_modifier "enum")) name: (_) @name (enum_class_body)? @body) @definition
  (#set! kind enum))
((class_declaration name: (_) @name [(class_body) (enum_class_body)]? @body) @definition (#set! kind class))
((object_declaration name: (_) @name (class_body)? @body) @definition (#set! kind class))
; A companion's members are called as the class's own.
((companion_object name: (_) @name (class_body)? @body) @definition (#set! kind module) (#set! transparent))
((companion_object "companion" @name !name (class_body)? @body) @definition
  (#set! name Companion) (#set! kind module) (#set! transparent))
((type_alias type: (identifier) @name) @definition (#set! kind type))
(source_file (function_declaration [(user_type) @owner (nullable_type (user_type) @owner)] name: (_) @name
  (function_body)? @body) @definition)
((class_body (function_declaration name: (_) @name (function_body)? @body) @definition) (#set! kind method))
(function_declaration name: (_) @name (function_body)? @body) @definition
((secondary_constructor "constructor" @name (block)? @body) @definition (#set! kind constructor))
((class_parameter ["val" "var"] (identifier) @name . [(user_type) (nullable_type) (function_type)]) @definition
  (#set! kind field))
((class_body (property_declaration (variable_declaration . (identifier) @name)) @definition) (#set! kind field))
((enum_class_body (property_declaration (variable_declaration . (identifier) @name)) @definition)
  (#set! kind field))
((enum_entry (identifier) @name) @definition (#set! kind field))
((source_file (property_declaration (variable_declaration . (identifier) @name)) @definition)
  (#set! kind variable))

((import (qualified_identifier) @import "*") (#set! name "*"))
(import (qualified_identifier (identifier) @name .) @import (identifier) @alias)
((import (qualified_identifier) @import) (#set! fallback))

; With a lambda after the brackets there are two call nodes. The outer one comes first, as it is the whole call.
(call_expression . (call_expression . [(identifier) @name (navigation_expression (identifier) @name .)])
  . (annotated_lambda)) @call
(call_expression . [(identifier) @name (navigation_expression (identifier) @name .)]) @call
(call_expression . (unary_expression argument: (identifier) @name)) @call
(constructor_invocation (user_type (identifier) @name . (type_arguments)? .)) @call
(constructor_delegation_call ["this" "super"] @name) @call
[(lambda_literal) (anonymous_function) (object_literal) (anonymous_initializer) (getter) (setter)
 (for_statement) (catch_block)] @scope

(class_declaration (delegation_specifiers (delegation_specifier
  [(user_type) @base (constructor_invocation (user_type) @base) (explicit_delegation . (user_type) @base)])))
(object_declaration (delegation_specifiers (delegation_specifier
  [(user_type) @base (constructor_invocation (user_type) @base) (explicit_delegation . (user_type) @base)])))
(type_alias (user_type) @base)
(function_declaration (function_value_parameters) . [(user_type) (nullable_type)] @returns)
(function_declaration (function_value_parameters) . (function_body "=" (_) @result))

(variable_declaration (identifier) @binding . [(user_type) (nullable_type)] @type)
(parameter (identifier) @binding . (_) @type)
(class_parameter (identifier) @binding . [(user_type) (nullable_type) (function_type)] @type)
(catch_block (identifier) @binding . (user_type) @type)
(property_declaration (variable_declaration (identifier) @binding) "=" (as_expression right: (_) @type))
(property_declaration (variable_declaration (identifier) @binding) "=" . (_) @value)
((property_declaration (variable_declaration (identifier) @binding)
  (property_delegate (call_expression (identifier) @_by (annotated_lambda (lambda_literal (_) @value .)))))
  (#eq? @_by "lazy"))
((for_statement (variable_declaration (identifier) @binding) . (_) @value) (#set! then "[]"))
(type_parameter (identifier) @binding . (user_type) @type)
(variable_declaration (identifier) @binding)
((lambda_literal "{" @binding) (#set! name it))
(string_content) @text
