; Also compiled for C++. adjustments.py finds the name in a @declarator, a @binding or a called @name,
; and tells functions from variables where no kind is set.
(comment) @comment

(function_definition declarator: (_) @declarator body: (_)? @body) @definition
((struct_specifier name: (_) @declarator body: (_)) @definition (#set! kind struct))
((union_specifier name: (_) @declarator body: (_)) @definition (#set! kind struct))
((enum_specifier name: (_) @declarator body: (_)) @definition (#set! kind enum))
((type_definition type: [(struct_specifier !name) (union_specifier !name)] declarator: (_) @declarator)
  @definition (#set! kind struct))
((type_definition type: (enum_specifier !name) declarator: (_) @declarator) @definition (#set! kind enum))
((type_definition declarator: (_) @declarator) @definition (#set! kind type))
((enumerator name: (_) @name) @definition (#set! kind field))
(declaration declarator: (_) @declarator) @definition
(field_declaration declarator: (_) @declarator) @definition
((preproc_function_def name: (_) @name value: (_)? @body) @definition (#set! kind macro))
((preproc_def name: (_) @name value: (_)) @definition (#set! kind variable))

((preproc_include path: (_) @import) (#set! name "*") (#set! exported))

(call_expression function: [(identifier) (field_expression)] @name) @call
(for_statement) @scope
(if_statement (compound_statement) @scope)
(else_clause (compound_statement) @scope)

(type_definition type: [(type_identifier) @base (struct_specifier name: (_) @base)])
(function_definition type: [(type_identifier) (struct_specifier)] @returns)

(declaration type: (_) @type declarator: (init_declarator declarator: (_) @binding value: (_) @value))
(declaration type: (_) @type declarator: (_) @binding)
(parameter_declaration type: (_) @type declarator: (_) @binding)
(field_declaration type: (_) @type declarator: (_) @binding)
[(string_content) (system_lib_string)] @text
