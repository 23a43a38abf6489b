(comment) @comment
(decorator) @decorator
(expression_statement . (string) @docstring .)

(function_definition name: (identifier) @name body: (_) @body) @definition
((class_definition name: (identifier) @name body: (_) @body) @definition (#set! kind class))
((type_alias_statement left: (type [(identifier) @name (generic_type (identifier) @name)])) @definition
  (#set! kind type))
((module (expression_statement (assignment left: (identifier) @name) @definition)) (#set! kind variable))
((class_definition body: (block (expression_statement (assignment left: (identifier) @name) @definition)))
  (#set! kind field))

(import_statement name: (dotted_name) @import)
(import_statement name: (aliased_import name: (_) @import alias: (_) @alias))
(import_from_statement module_name: (_) @import name: (dotted_name) @name)
(import_from_statement module_name: (_) @import name: (aliased_import name: (_) @name alias: (_) @alias))
(import_from_statement module_name: (_) @import (wildcard_import) @name)
