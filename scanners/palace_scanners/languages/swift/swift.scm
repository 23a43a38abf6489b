[(comment) (multiline_comment)] @comment

; adjustments.py adds the owner of an extension's members, and what is private.
(function_declaration "func" . _ @name body: (_)? @body) @definition
(protocol_function_declaration "func" . _ @name) @definition
((init_declaration "init" @name body: (_)? @body) @definition (#set! kind constructor))
(deinit_declaration "deinit" @name body: (_) @body) @definition
(subscript_declaration "subscript" @name (computed_property) @body) @definition
((class_declaration declaration_kind: ["class" "actor"] name: (_) @name body: (_) @body) @definition (#set! kind class))
((class_declaration declaration_kind: "struct" name: (_) @name body: (_) @body) @definition (#set! kind struct))
((class_declaration declaration_kind: "enum" name: (_) @name body: (_) @body) @definition (#set! kind enum))
((protocol_declaration name: (_) @name body: (_) @body) @definition (#set! kind interface))
((typealias_declaration "typealias" . (type_identifier) @name) @definition (#set! kind type))
((associatedtype_declaration "associatedtype" . (type_identifier) @name) @definition (#set! kind type))
((enum_entry name: (simple_identifier) @name) @definition (#set! kind field))
((protocol_property_declaration name: (pattern (simple_identifier) @name)) @definition (#set! kind field))
((class_body (property_declaration name: (pattern (simple_identifier) @name)) @definition) (#set! kind field))
((enum_class_body (property_declaration name: (pattern (simple_identifier) @name)) @definition) (#set! kind field))
((source_file (property_declaration name: (pattern (simple_identifier) @name)) @definition) (#set! kind variable))

((import_declaration (identifier . (simple_identifier) @import)) (#set! name "*"))

; A subscript is a call_expression too, told apart by its bracket.
(call_expression . [(simple_identifier) @name (navigation_expression (navigation_suffix (simple_identifier) @name))]
  (call_suffix . [(value_arguments "(") (lambda_literal)])) @call
; The grammar reads `a + b.f()` as a call of `a + b.f`, and `!f()` as a call of `!f`.
(call_expression . [(additive_expression rhs: (simple_identifier) @name @call)
                    (multiplicative_expression rhs: (simple_identifier) @name @call)
                    (prefix_expression (bang) (simple_identifier) @name @call)
                    (additive_expression (navigation_expression (navigation_suffix (simple_identifier) @name)) @call .)
                    (multiplicative_expression (navigation_expression (navigation_suffix (simple_identifier) @name)) @call .)
                    (prefix_expression (navigation_expression (navigation_suffix (simple_identifier) @name)) @call)]
  (call_suffix . (value_arguments "(")))
(constructor_expression constructed_type: (user_type (type_identifier) @name . (type_arguments))) @call
[(lambda_literal) (computed_property) (for_statement) (if_statement)] @scope

(class_declaration "extension" name: (_) @owner (inheritance_specifier (user_type) @base))
(inheritance_specifier (user_type) @base)
(typealias_declaration (user_type) @base)
(function_declaration "->" . (_) @returns)
(protocol_function_declaration "->" . (_) @returns)

(parameter (simple_identifier) @binding . ":" [(user_type) (optional_type) (array_type)] @type)
(parameter (simple_identifier) @binding . ":")
(lambda_parameter (simple_identifier) @binding . ":" (user_type) @type)
(lambda_parameter (simple_identifier) @binding)
(property_declaration name: (pattern (simple_identifier) @binding) . (type_annotation) @type)
(protocol_property_declaration name: (pattern (simple_identifier) @binding) (type_annotation) @type)
(property_declaration name: (pattern (simple_identifier) @binding) . "=" . (as_expression (user_type) @type .))
(property_declaration name: (pattern (simple_identifier) @binding) . "=" . (_) @value)
(if_statement (simple_identifier) @binding . "=" . (as_expression (user_type) @type .))
(guard_statement (simple_identifier) @binding . "=" . (as_expression (user_type) @type .))
((if_statement (simple_identifier) @binding . "=" . (_) @value) (#not-eq? @binding @value))
((guard_statement (simple_identifier) @binding . "=" . (_) @value) (#not-eq? @binding @value))
((for_statement item: (pattern (simple_identifier) @binding) collection: (_) @value) (#set! then "[]"))
[(line_str_text) (multi_line_str_text)] @text
