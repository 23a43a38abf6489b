; adjustments.py pairs each name of an assignment with its value, where `assigned` is set.
(comment) @comment

((function_declaration "local" name: (identifier) @name) @definition (#set! private))
(function_declaration name: (identifier) @name) @definition
(function_declaration name: [(dot_index_expression table: (_) @owner field: (_) @name)
                             (method_index_expression table: (_) @owner method: (_) @name)]) @definition
((field name: [(identifier) (string)] @name value: (function_definition)) @definition)
((assignment_statement) @definition (#set! assigned))
((chunk (variable_declaration (variable_list (identifier) @name)) @definition) (#set! kind variable) (#set! private))

((function_call name: (identifier) @_verb arguments: (arguments . (string content: (_) @import) .))
  (#any-of? @_verb "require" "dofile" "loadfile"))
((function_call name: (identifier) @_verb arguments: (arguments . (identifier) @_run . (string content: (_) @import) .))
  (#eq? @_verb "pcall") (#eq? @_run "require"))

(function_call name: [(identifier) @name (dot_index_expression field: (_) @name)]) @call
(function_call name: (method_index_expression table: (_) @receiver method: (_) @name)) @call
[(function_definition) (for_statement) (do_statement) (while_statement)] @scope
(if_statement consequence: (block) @scope)
(elseif_statement consequence: (block) @scope)
(else_statement body: (block) @scope)

((chunk (return_statement (expression_list . (_) @binding @value))) (#set! name default))
(block (return_statement (expression_list . (_) @result)))
[(parameters (identifier) @binding) (for_numeric_clause name: (_) @binding)
 (for_generic_clause (variable_list (identifier) @binding))
 (variable_declaration (variable_list (identifier) @binding))]
(string_content) @text
