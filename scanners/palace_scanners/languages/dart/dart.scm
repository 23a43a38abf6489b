[(comment) (documentation_comment)] @comment
(annotation) @decorator
(library_name (dotted_identifier_list) @package)

((class_definition name: (_) @name body: (_) @body) @definition (#set! kind class))
((class_definition (mixin_application_class . (identifier) @name)) @definition (#set! kind class))
((mixin_declaration (identifier) @name (class_body) @body) @definition (#set! kind trait))
((enum_declaration name: (_) @name body: (_) @body) @definition (#set! kind enum))
((extension_type_declaration name: (_) @name body: (_) @body) @definition (#set! kind class))
((extension_declaration name: (_) @name body: (_) @body) @definition (#set! kind module) (#set! transparent))
((type_alias (type_identifier) @name . (type_parameters)? . ["=" (formal_parameter_list)]) @definition
  (#set! kind type))
((enum_constant name: (_) @name) @definition (#set! kind field))
((representation_declaration name: (_) @name) @definition (#set! kind field))

; A signature's body is its next sibling, which `adjustments.py` adds.
[(function_signature name: (_) @name) (getter_signature name: (_) @name) (setter_signature name: (_) @name)]
  @definition
((operator_signature "operator" . _ @name) @definition (#set! before operator))
; `Box.small()` is called like a static method. Only `Box()` is the class's constructor.
[(constructor_signature "." . (identifier) @name)
 (constant_constructor_signature "." . (identifier) @name)
 (factory_constructor_signature "." . (identifier) @name)
 (redirecting_factory_constructor_signature "." . (identifier) @name . (formal_parameter_list))] @definition
([(constructor_signature (identifier) @name . (formal_parameter_list))
  (constant_constructor_signature (identifier) @name . (formal_parameter_list))
  (factory_constructor_signature (identifier) @name . (formal_parameter_list))
  (redirecting_factory_constructor_signature (identifier) @name . (formal_parameter_list))] @definition
  (#set! kind constructor))
((declaration (_ [(initialized_identifier . (identifier) @name) (static_final_declaration . (identifier) @name)]))
  @definition (#set! kind field))
((program (_ [(initialized_identifier . (identifier) @name) (static_final_declaration . (identifier) @name)]
  @definition)) (#set! kind variable))

(import_specification [(configurable_uri . (uri) @import) (uri) @import] (identifier) @alias)
(import_specification (configurable_uri . (uri) @import) . (combinator "show" (identifier) @name))
((import_specification (configurable_uri . (uri) @import)) (#set! name "*") (#set! fallback))
((library_export (configurable_uri . (uri) @import) (combinator "show" (identifier) @name)) (#set! exported))
((library_export (configurable_uri . (uri) @import)) (#set! name "*") (#set! exported) (#set! fallback))
(configuration_uri (uri) @import)
((part_directive (uri) @import) (#set! name "*") (#set! exported) (#set! part))
((part_of_directive [(uri) (dotted_identifier_list)] @import) (#set! name "*") (#set! part))

; These have no name yet: `adjustments.py` finds it among the siblings before the arguments.
(selector (argument_part)) @call
(cascade_section (cascade_selector (identifier) @name) . (argument_part)) @call
[(new_expression [(type_identifier) (identifier)] @name . (type_arguments)? . (arguments))
 (const_object_expression [(type_identifier) (identifier)] @name . (type_arguments)? . (arguments))
 (constructor_invocation (identifier) @name . (arguments))] @call
(initializer_list_entry [(super) (identifier)] @name . (arguments)) @call
[(function_expression) (block) (for_statement) (for_element) (switch_expression_case)] @scope

(superclass (type_identifier) @base)
[(mixins (type_identifier) @base) (interfaces (type_identifier) @base)]
[(mixin_declaration (type_identifier) @base) (mixin_application (type_identifier) @base)]
[(function_signature name: (_) @returns) (getter_signature name: (_) @returns)]
[(constructor_signature . (identifier) @returns . ".")
 (constant_constructor_signature (identifier) @returns . ".")
 (factory_constructor_signature (identifier) @returns . ".")
 (redirecting_factory_constructor_signature (identifier) @returns . ".")]

; `adjustments.py` adds the type before each name and the value after it.
[(initialized_variable_definition name: (_) @binding) (formal_parameter (identifier) @binding)
 (initialized_identifier . (identifier) @binding) (static_final_declaration . (identifier) @binding)
 (for_loop_parts name: (_) @binding) (catch_parameters (identifier) @binding)
 (variable_pattern (identifier) @binding) (representation_declaration name: (_) @binding)]
(pattern_variable_declaration (_ (constant_pattern (identifier) @binding)))
(string_literal) @text
