(comment) @comment
(decorator) @decorator
(expression_statement . (string) @docstring .)

(function_definition name: (identifier) @name body: (_) @body) @definition
((class_definition name: (identifier) @name body: (_) @body) @definition (#set! kind class))
((type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @definition
  (#set! kind type))
((module (expression_statement (assignment left: (identifier) @name) @definition)) (#set! kind variable))
((module (if_statement condition: (_) @_if (block (expression_statement (assignment left: (identifier) @name) @definition))))
  (#not-match? @_if "__name__") (#set! kind variable))
((module [(try_statement (block (expression_statement (assignment left: (identifier) @name) @definition)))
          (with_statement (block (expression_statement (assignment left: (identifier) @name) @definition)))
          (_ [(else_clause (block (expression_statement (assignment left: (identifier) @name) @definition)))
              (except_clause (block (expression_statement (assignment left: (identifier) @name) @definition)))])])
  (#set! kind variable))
((class_definition body: (block (expression_statement (assignment left: (identifier) @name) @definition)))
  (#set! kind field))

(import_statement name: (dotted_name) @import)
(import_statement name: (aliased_import name: (_) @import alias: (_) @alias))
(import_from_statement module_name: (_) @import name: (dotted_name) @name)
(import_from_statement module_name: (_) @import name: (aliased_import name: (_) @name alias: (_) @alias))
(import_from_statement module_name: (_) @import (wildcard_import) @name)
((assignment left: (identifier) @alias right: (call function: (_) @_loader
  arguments: (argument_list . (string (string_start) . (string_content) @import . (string_end)) .)))
  (#any-of? @_loader "importlib.import_module" "import_module"))
((call function: (_) @_loader
  arguments: (argument_list . (string (string_start) . (string_content) @import . (string_end)) .))
  (#any-of? @_loader "importlib.import_module" "import_module") (#set! fallback))

(call function: [(identifier) @name (attribute attribute: (identifier) @name)]) @call
(decorator [(identifier) @name (attribute attribute: (identifier) @name)] @call)
(lambda) @scope

(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))
(function_definition return_type: (_) @returns)
(return_statement [(identifier) (attribute) (call)] @result)

(assignment left: [(identifier) (attribute)] @binding type: (_) @type)
(assignment left: [(identifier) (attribute)] @binding right: (_) @value)
(named_expression name: (_) @binding value: (_) @value)
(typed_parameter . (identifier) @binding type: (_) @type)
(typed_default_parameter name: (_) @binding type: (_) @type)
(as_pattern . (_) @value alias: (as_pattern_target (identifier) @binding))
((for_statement left: (identifier) @binding right: (_) @value) (#set! then "[]"))
((for_in_clause left: (identifier) @binding right: (_) @value) (#set! then "[]"))
; These only hide outer names.
(parameters (identifier) @binding)
(lambda_parameters (identifier) @binding)
(default_parameter name: (identifier) @binding)
(pattern_list (identifier) @binding)
(tuple_pattern (identifier) @binding)
(string_content) @text
