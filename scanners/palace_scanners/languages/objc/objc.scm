; c/c.scm follows this file, and has the patterns for the C part of the language.
([(class_interface "@interface" . (identifier) @name) (class_implementation "@implementation" . (identifier) @name)]
  @definition (#set! kind class))
((protocol_declaration "@protocol" . (identifier) @name) @definition (#set! kind interface))
(method_definition (method_type) . (identifier) @name (compound_statement) @body) @definition
(method_declaration (method_type) . (identifier) @name) @definition
((property_declaration (struct_declaration (struct_declarator . (_) @declarator))) @definition (#set! kind field))
((instance_variable (struct_declaration (struct_declarator . (_) @declarator))) @definition (#set! kind field))

(message_expression receiver: (_) @receiver . method: (identifier) @name) @call
(block_literal) @scope

(class_interface superclass: (_) @base)
(class_interface (parameterized_arguments (type_name (type_identifier) @base)))
(protocol_reference_list (identifier) @base)
(method_definition (method_type (type_name [(type_identifier) (typedefed_specifier)] @returns)))
(method_declaration (method_type (type_name [(type_identifier) (typedefed_specifier)] @returns)))

(method_parameter (method_type (type_name (type_identifier) @type)) . (identifier) @binding)
(method_parameter (method_type) . (identifier) @binding)
(struct_declaration (type_identifier) @type (struct_declarator . (_) @binding))
(for_statement type: (_) @type . (pointer_declarator) @binding)
