(comment) @comment

(function_definition name: (_) @name body: (_) @body) @definition
((program [(variable_assignment name: (variable_name) @name) @definition
           (declaration_command (variable_assignment name: (variable_name) @name) @definition)])
  (#set! kind variable))

((command name: (_) @_verb . argument: (_) @import) (#any-of? @_verb "source" ".") (#set! name "*") (#set! exported))

((command name: (command_name (word) @name @call)) (#match? @name "^[A-Za-z_][\\w:-]*$"))
[(string_content) (raw_string) (heredoc_content)] @text
((heredoc_body) @text (#not-match? @text "[$`]"))
