[(line_comment) (block_comment)] @comment
(attribute_item) @decorator

(impl_item type: [(reference_type type: (_) @owner) (type_identifier) @owner (generic_type) @owner
                  (scoped_type_identifier) @owner (primitive_type) @owner (dynamic_type) @owner]
  body: (declaration_list (function_item name: (_) @name body: (_) @body) @definition))
((impl_item body: (declaration_list (function_item name: (_) @name body: (_) @body) @definition))
  (#set! kind method))
((impl_item type: (_) @owner body: (declaration_list (type_item name: (_) @name) @definition)) (#set! kind type))
((impl_item type: (_) @owner body: (declaration_list (const_item name: (_) @name) @definition))
  (#set! kind field))
(function_item name: (_) @name body: (_) @body) @definition
(function_signature_item name: (_) @name) @definition
([(struct_item name: (_) @name body: (field_declaration_list)? @body) (union_item name: (_) @name body: (_) @body)]
  @definition (#set! kind struct))
((enum_item name: (_) @name body: (_) @body) @definition (#set! kind enum))
((trait_item name: (_) @name body: (_) @body) @definition (#set! kind trait))
([(type_item name: (_) @name) (associated_type name: (_) @name)] @definition (#set! kind type))
((mod_item name: (_) @name body: (_) @body) @definition (#set! kind module))
((macro_definition name: (_) @name . (_) @body) @definition (#set! kind macro))
([(field_declaration name: (_) @name) (enum_variant name: (_) @name)] @definition (#set! kind field))
([(const_item name: (_) @name) (static_item name: (_) @name)] @definition (#set! kind variable))

; Even a private `use` is visible to the modules below it, so each one counts as exported.
((scoped_use_list path: (_) @prefix list: (_) @group) (#set! separator "::"))
((use_declaration argument: [(identifier) (scoped_identifier)] @import) (#set! exported))
((use_list [(identifier) (scoped_identifier) (self)] @import) (#set! exported))
((use_as_clause path: (scoped_identifier name: (_) @name) @import alias: (_) @alias) (#set! exported))
((use_as_clause path: (identifier) @name @import alias: (_) @alias) (#set! exported))
((use_as_clause path: (_) @import alias: (_) @alias) (#set! exported))
((use_wildcard) @import (#set! name "*") (#set! exported))
((extern_crate_declaration name: (_) @import alias: (_)? @alias) (#set! exported))
((attribute_item (attribute (identifier) @_key value: (string_literal) @import))
  . [(line_comment) (attribute_item)]* . (mod_item name: (_) @alias !body)
  (#eq? @_key "path") (#set! exported))
((mod_item name: (_) @import !body) (#set! exported))

(call_expression function: [
  (identifier) @name (field_expression field: (field_identifier) @name) (scoped_identifier name: (_) @name)
  (generic_function function: [(identifier) @name (field_expression field: (_) @name)
                               (scoped_identifier name: (_) @name)])]) @call
(struct_expression name: [(type_identifier) @name (scoped_type_identifier name: (_) @name)]) @call
(macro_invocation macro: [(identifier) @name (scoped_identifier name: (_) @name)]) @call
; A macro's arguments are only tokens. The names left out are those of `cfg` conditions.
((token_tree (identifier) @name . (token_tree) @call) (#not-match? @name "^(all|any|not)$") (#set! detached))
[(closure_expression) (impl_item) (match_arm)] @scope

((impl_item trait: (_) @base type: [(reference_type type: (_) @owner) (type_identifier) @owner (generic_type) @owner
                                    (scoped_type_identifier) @owner]) (#set! outer))
(trait_item bounds: (trait_bounds [(type_identifier) (scoped_type_identifier) (generic_type)] @base))
(source_file (type_item type: [(type_identifier) (scoped_type_identifier) (generic_type)] @base))
(function_item return_type: (_) @returns)
(function_signature_item return_type: (_) @returns)

(parameter pattern: (identifier) @binding type: (_) @type)
(field_declaration name: (_) @binding type: (_) @type)
(const_item name: (_) @binding type: (_) @type)
(static_item name: (_) @binding type: (_) @type)
(let_declaration pattern: (identifier) @binding type: (_) @type)
(let_declaration pattern: (identifier) @binding value: (_) @value)
((let_declaration pattern: (tuple_struct_pattern type: (_) @_case (identifier) @binding) value: (_) @value)
  (#any-of? @_case "Some" "Ok"))
((let_condition pattern: (tuple_struct_pattern type: (_) @_case (identifier) @binding) value: (_) @value)
  (#any-of? @_case "Some" "Ok"))
((for_expression pattern: (identifier) @binding value: (_) @value) (#set! then "[]"))
(type_parameter name: (_) @binding bounds: (trait_bounds . (_) @type))
(where_predicate left: (type_identifier) @binding bounds: (trait_bounds . (_) @type))
(closure_parameters (identifier) @binding)
((tuple_pattern (identifier) @binding) (#match? @binding "^[a-z_]"))
((tuple_struct_pattern type: (_) (identifier) @binding) (#match? @binding "^[a-z_]"))
(field_pattern name: (shorthand_field_identifier) @binding)
(string_content) @text
