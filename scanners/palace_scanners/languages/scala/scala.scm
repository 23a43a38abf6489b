[(comment) (block_comment)] @comment
[(package_clause name: (_) @package) (package_object name: (_) @package)]

((class_definition name: (_) @name body: (_)? @body) @definition (#set! kind class))
((object_definition name: (_) @name body: (_)? @body) @definition (#set! kind class))
((trait_definition name: (_) @name body: (_)? @body) @definition (#set! kind trait))
((enum_definition name: (_) @name body: (_)? @body) @definition (#set! kind enum))
((package_object name: (_) @name body: (_)? @body) @definition (#set! kind module) (#set! transparent))
((type_definition name: (_) @name) @definition (#set! kind type))
((full_enum_case name: (_) @name) @definition (#set! kind class))
((simple_enum_case name: (_) @name) @definition (#set! kind field))
((given_definition name: (_) @name body: (with_template_body) @body) @definition (#set! kind class))
((function_definition name: (_) @name body: (_) @body) @definition (#eq? @name "this") (#set! kind constructor))
((object_definition (template_body (function_definition name: (_) @name body: (_) @body) @definition))
  (#set! kind method))
(extension_definition (parameters . (parameter type: (_) @owner))
  (function_definition name: (_) @name body: (_) @body) @definition)
(function_definition name: (_) @name body: (_) @body) @definition
(function_declaration name: (_) @name) @definition
((class_parameter name: (_) @name) @definition (#set! kind field))
; `adjustments.py` drops the local ones, and makes variables of those outside a type.
([(val_definition pattern: [(identifier) @name (identifiers (identifier) @name) (tuple_pattern (identifier) @name)])
  (var_definition pattern: [(identifier) @name (identifiers (identifier) @name) (tuple_pattern (identifier) @name)])
  (val_declaration name: (_) @name) (var_declaration name: (_) @name) (given_definition name: (_) @name)]
  @definition (#set! kind field))

; The grammar has no node for a path, so `adjustments.py` takes these apart.
[(import_declaration) (export_declaration)] @import

; With two lists of arguments there are two call nodes. The outer one comes first, as it is the whole call.
(call_expression function: (call_expression
  function: [(identifier) @name (field_expression field: (identifier) @name)])) @call
(call_expression function: [(identifier) @name (field_expression field: (identifier) @name)]) @call
(call_expression function: (generic_function
  function: [(identifier) @name (field_expression field: (identifier) @name)])) @call
(infix_expression operator: (identifier) @name) @call
(instance_expression . [(type_identifier) @name (stable_type_identifier (type_identifier) @name)
  (generic_type type: [(type_identifier) @name (stable_type_identifier (type_identifier) @name)])]) @call
[(lambda_expression) (block) (case_clause) (for_expression) (extension_definition)] @scope
(instance_expression (template_body) @scope)

(extends_clause [(type_identifier) (stable_type_identifier) (generic_type)] @base)
(type_definition type: [(type_identifier) (stable_type_identifier) (generic_type)] @base)
(given_definition name: (_) return_type: (_) @base body: (with_template_body))
[(function_definition return_type: (_) @returns) (function_declaration return_type: (_) @returns)]
(function_definition !return_type body: [(call_expression) (instance_expression) (field_expression)] @result)

[(parameter name: (_) @binding type: (_) @type) (class_parameter name: (_) @binding type: (_) @type)
 (binding name: (_) @binding type: (_) @type) (typed_pattern pattern: (identifier) @binding type: (_) @type)
 (val_declaration name: (_) @binding type: (_) @type) (var_declaration name: (_) @binding type: (_) @type)
 (val_definition pattern: (identifier) @binding type: (_) @type)
 (var_definition pattern: (identifier) @binding type: (_) @type)]
[(val_definition pattern: (identifier) @binding value: (_) @value)
 (var_definition pattern: (identifier) @binding value: (_) @value)]
((enumerator . (identifier) @binding "<-" (_) @value) (#set! then "[]"))
[(binding name: (_) @binding) (lambda_expression parameters: (identifier) @binding)
 (enumerator . (identifier) @binding)]
; In a pattern, a name with a capital letter is a constant to compare with.
([(case_clause pattern: (identifier) @binding) (case_class_pattern pattern: (identifier) @binding)
  (tuple_pattern (identifier) @binding)] (#match? @binding "^[a-z]"))
[(string) (interpolated_string)] @text
