; adjustments.py reads the settings `symbol`, `relative` and `bare`.
(comment) @comment

((method name: (identifier) @name body: (_)? @body) @definition (#eq? @name "initialize") (#set! kind constructor))
(method name: (_) @name body: (_)? @body) @definition
(singleton_method object: (constant) @owner name: (_) @name body: (_)? @body) @definition
(singleton_method name: (_) @name body: (_)? @body) @definition
((class name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)]) @definition (#set! kind class))
((module name: [(constant) @name (scope_resolution scope: (_)? @owner name: (_) @name)]) @definition
  (#set! kind module))
((assignment left: (constant) @name right: (call receiver: (constant) @_maker method: (_) @_new)) @definition
  (#any-of? @_maker "Struct" "Class" "Data") (#any-of? @_new "new" "define") (#set! kind class))
((assignment left: (constant) @name) @definition (#set! kind variable))
((alias name: (_) @name) @definition (#set! symbol))
((call !receiver method: (_) @_verb arguments: (argument_list . (simple_symbol) @name)) @definition
  (#any-of? @_verb "alias_method" "define_method") (#set! symbol))
((call !receiver method: (_) @_verb arguments: (argument_list (simple_symbol) @name)) @definition
  (#any-of? @_verb "attr_reader" "attr_writer" "attr_accessor") (#set! kind field) (#set! symbol))

((call method: (_) @_verb arguments: (argument_list (string . (string_content) @import .)))
  (#eq? @_verb "require_relative") (#set! name "*") (#set! relative))
((call !receiver method: (_) @_verb arguments: (argument_list (string . (string_content) @import .)))
  (#any-of? @_verb "require" "load" "autoload") (#set! name "*"))

((call receiver: [(constant) @name (scope_resolution name: (_) @name)] method: (_) @_new) @call (#eq? @_new "new"))
((call method: (_) @name) @call (#not-eq? @name "new"))
(super) @name @call
([(body_statement (identifier) @name @call) (block_body (identifier) @name @call)
  (program (identifier) @name @call) (then (identifier) @name @call) (else (identifier) @name @call)
  (do (identifier) @name @call) (begin (identifier) @name @call) (ensure (identifier) @name @call)
  (argument_list (identifier) @name @call) (array (identifier) @name @call)
  (interpolation (identifier) @name @call) (parenthesized_statements (identifier) @name @call)
  (binary (identifier) @name @call) (unary (identifier) @name @call) (conditional (identifier) @name @call)
  (element_reference (identifier) @name @call) (pair value: (identifier) @name @call)
  (call receiver: (identifier) @name @call) (method body: (identifier) @name @call)
  (assignment right: (identifier) @name @call) (operator_assignment right: (identifier) @name @call)
  (if condition: (identifier) @name @call) (unless condition: (identifier) @name @call)
  (elsif condition: (identifier) @name @call) (while condition: (identifier) @name @call)
  (case value: (identifier) @name @call)
  (if_modifier (identifier) @name @call) (unless_modifier (identifier) @name @call)] (#set! bare))
[(block) (do_block) (lambda)] @scope

(superclass [(constant) (scope_resolution)] @base)
((body_statement (call !receiver method: (_) @_verb arguments: (argument_list [(constant) (scope_resolution)] @base)))
  (#any-of? @_verb "include" "prepend" "extend"))
(method body: (body_statement [(call) (identifier) (instance_variable) (self)] @result .))
(singleton_method body: (body_statement [(call) (identifier)] @result .))
(method body: (body_statement [(call) (identifier) (instance_variable) (self)] @result . (comment) .))
(singleton_method body: (body_statement [(call) (identifier)] @result . (comment) .))
(method body: (body_statement (operator_assignment right: (_) @result) .))
(return (argument_list . (_) @result .))

((assignment left: (instance_variable) @binding right: (_) @value) (#set! member))
((operator_assignment left: (instance_variable) @binding "||=" right: (_) @value) (#set! member))
(assignment left: [(identifier) (constant)] @binding right: (_) @value)
(operator_assignment left: (identifier) @binding "||=" right: (_) @value)
[(method_parameters (identifier) @binding) (block_parameters (identifier) @binding)
 (lambda_parameters (identifier) @binding) (destructured_parameter (identifier) @binding)
 (optional_parameter name: (_) @binding) (keyword_parameter name: (_) @binding)
 (splat_parameter name: (_) @binding) (hash_splat_parameter name: (_) @binding)
 (block_parameter name: (_) @binding) (left_assignment_list (identifier) @binding)
 (rest_assignment (identifier) @binding) (exception_variable (identifier) @binding)
 (for pattern: (identifier) @binding)]
[(string_content) (heredoc_content)] @text
