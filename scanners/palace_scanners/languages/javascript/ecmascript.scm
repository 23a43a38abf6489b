; What JavaScript and TypeScript share.

(comment) @comment
(decorator) @decorator

(function_declaration name: (_) @name body: (_) @body) @definition
(generator_function_declaration name: (_) @name body: (_) @body) @definition
((class_declaration name: (_) @name body: (_) @body) @definition (#set! kind class))
((method_definition name: (_) @name body: (_) @body) @definition (#eq? @name "constructor")
  (#set! kind constructor))
((method_definition name: (_) @name body: (_) @body) @definition (#set! kind method))

; Functions and classes bound to names.
(variable_declarator name: (identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)
          (generator_function body: (_) @body)]) @definition
((variable_declarator name: (identifier) @name value: (class body: (_) @body)) @definition (#set! kind class))
((pair key: (property_identifier) @name
  value: [(arrow_function body: (statement_block) @body) (function_expression body: (_) @body)]) @definition
  (#set! kind method))
; A short arrow is a member of an object that is kept or returned. In a call's options it is only a callback.
([(variable_declarator value: (object (pair key: (property_identifier) @name value: (arrow_function body: (_) @body)) @definition))
  (variable_declarator value: (object (pair value: (object
    (pair key: (property_identifier) @name value: (arrow_function body: (_) @body)) @definition))))
  (assignment_expression right: (object (pair key: (property_identifier) @name value: (arrow_function body: (_) @body)) @definition))
  (export_statement value: (object (pair key: (property_identifier) @name value: (arrow_function body: (_) @body)) @definition))
  (return_statement (object (pair key: (property_identifier) @name value: (arrow_function body: (_) @body)) @definition))]
  (#set! kind method))
((call_expression function: (member_expression) @_freeze arguments: (arguments
  (object (pair key: (property_identifier) @name value: (arrow_function body: (_) @body)) @definition)))
  (#eq? @_freeze "Object.freeze") (#set! kind method))
((assignment_expression
  left: (member_expression
    object: (member_expression object: (identifier) @owner property: (_) @_prototype) property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition
  (#eq? @_prototype "prototype"))
((assignment_expression
  left: (member_expression object: (identifier) @owner property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition
  (#not-match? @owner "^(exports|module)$"))
((assignment_expression left: (member_expression object: (_) @_exports property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition
  (#any-of? @_exports "exports" "module.exports"))
((assignment_expression left: (member_expression property: (_) @name)
  right: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition
  (#not-eq? @name "exports") (#set! kind method))
((assignment_expression
  left: (member_expression object: (identifier) @owner property: (_) @name)
  right: (assignment_expression right: (function_expression body: (_) @body))) @definition
  (#not-match? @owner "^(exports|module)$"))
(assignment_expression left: (_) @_target right: (function_expression name: (_) @name body: (_) @body)
  (#eq? @_target "module.exports")) @definition
((export_statement value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition
  (#set! name default))

((program [(lexical_declaration (variable_declarator name: (identifier) @name value: (_) @_value) @definition)
           (variable_declaration (variable_declarator name: (identifier) @name value: (_) @_value) @definition)])
  (#not-match? @_value "^require\\(") (#set! kind variable))
((program (_ (variable_declarator name: (identifier) @name !value) @definition)) (#set! kind variable))
((export_statement declaration: (_ (variable_declarator name: (identifier) @name) @definition))
  (#set! kind variable))
; What CommonJS exports without declaring it. The export of a name is an alias, and is among the bindings.
((assignment_expression left: (member_expression object: (_) @_exports property: (_) @name) right: (class body: (_) @body))
  @definition (#any-of? @_exports "exports" "module.exports") (#set! kind class))
((assignment_expression left: (member_expression object: (_) @_exports property: (_) @name)
  right: [(call_expression) (new_expression) (object) (array) (string) (template_string) (number) (regex)
          (binary_expression) (true) (false)] @_value) @definition
  (#any-of? @_exports "exports" "module.exports") (#not-match? @_value "^require\\(") (#set! kind variable))
((assignment_expression left: (member_expression) @_target right: (object (pair key: (property_identifier) @name
  value: [(call_expression) (new_expression) (object) (array) (string) (template_string) (number) (regex)
          (binary_expression) (true) (false)] @_value) @definition))
  (#eq? @_target "module.exports") (#not-match? @_value "^require\\(") (#set! kind variable))

((import_statement (import_clause (identifier) @alias) source: (_) @import) (#set! name default))
(import_statement (import_clause (namespace_import (identifier) @alias)) source: (_) @import)
(import_statement (import_clause (named_imports (import_specifier name: (_) @name alias: (_)? @alias)))
  source: (_) @import)
((export_statement (export_clause (export_specifier name: (_) @name alias: (_)? @alias)) source: (_) @import)
  (#set! exported))
((export_statement (namespace_export (_) @alias) source: (_) @import) (#set! exported))
((export_statement "*" @name source: (_) @import) (#set! exported))
((variable_declarator name: (identifier) @alias
  value: (call_expression function: (identifier) @_require arguments: (arguments . (string) @import)))
  (#eq? @_require "require"))
((variable_declarator
  name: (object_pattern [(shorthand_property_identifier_pattern) @name
                         (pair_pattern key: (_) @name value: (identifier) @alias)])
  value: (call_expression function: (identifier) @_require arguments: (arguments . (string) @import)))
  (#eq? @_require "require"))
((variable_declarator name: (identifier) @alias
  value: (member_expression
    object: (call_expression function: (identifier) @_require arguments: (arguments . (string) @import))
    property: (_) @name))
  (#eq? @_require "require"))
((assignment_expression left: (member_expression) @_target
  right: (call_expression function: (identifier) @_require arguments: (arguments . (string) @import)))
  (#eq? @_target "module.exports") (#eq? @_require "require") (#set! name "*") (#set! exported))
((assignment_expression left: (member_expression object: (_) @_exports property: (_) @alias)
  right: (call_expression function: (identifier) @_require arguments: (arguments . (string) @import)))
  (#any-of? @_exports "exports" "module.exports") (#eq? @_require "require") (#set! exported))
((assignment_expression left: (member_expression) @_target right: (object (pair key: (property_identifier) @alias
  value: (call_expression function: (identifier) @_require arguments: (arguments . (string) @import)))))
  (#eq? @_target "module.exports") (#eq? @_require "require") (#set! exported))
((assignment_expression left: (member_expression) @_target right: (object (spread_element
  (call_expression function: (identifier) @_require arguments: (arguments . (string) @import)))))
  (#eq? @_target "module.exports") (#eq? @_require "require") (#set! name "*") (#set! exported))
; `import()`, whether it is awaited or given a callback.
(variable_declarator
  name: [(identifier) @alias
         (object_pattern [(shorthand_property_identifier_pattern) @name (pair_pattern key: (_) @name value: (identifier) @alias)])]
  value: (await_expression (call_expression function: (import) arguments: (arguments . (string) @import))))
((call_expression
  function: (member_expression object: (call_expression function: (import) arguments: (arguments . (string) @import))
    property: (_) @_then)
  arguments: (arguments . (arrow_function parameter: (identifier) @alias))) (#eq? @_then "then"))
((import_statement source: (_) @import) (#set! fallback))
((call_expression function: [(identifier) (import)] @_loader arguments: (arguments . (string) @import))
  (#any-of? @_loader "require" "import") (#set! fallback))

(call_expression function: [(identifier) @name (super) @name (member_expression property: (_) @name)]) @call
(new_expression constructor: [(identifier) @name (member_expression property: (_) @name)]) @call
[(arrow_function) (function_expression) (for_in_statement) (catch_clause)] @scope

(return_statement [(identifier) (this) (member_expression) (call_expression) (new_expression)] @result)
(variable_declarator value: (arrow_function body: [(call_expression) (new_expression)] @result))

(variable_declarator name: (identifier) @binding value: (_) @value)
(variable_declarator name: (object_pattern (shorthand_property_identifier_pattern) @binding @key) value: (_) @value)
(variable_declarator name: (object_pattern (pair_pattern key: (_) @key value: (identifier) @binding))
  value: (_) @value)
(assignment_expression left: (member_expression object: (this)) @binding right: (_) @value)
((for_in_statement left: (identifier) @binding right: (_) @value) (#set! then "[]"))

; Exports of a name, as it is or under another.
(export_statement (export_clause (export_specifier name: (_) @value @binding !alias)) !source)
((assignment_expression left: (member_expression) @_target
  right: (object [(shorthand_property_identifier) @binding @value
                  (pair key: (property_identifier) @binding value: [(identifier) (member_expression)] @value)]))
  (#eq? @_target "module.exports"))
(export_statement (export_clause (export_specifier name: (_) @value alias: (_) @binding)) !source)
((export_statement "default" @binding value: (identifier) @value))
((export_statement "default" @binding declaration: (_ name: (_) @value)))
((assignment_expression left: (member_expression) @binding right: (identifier) @value)
  (#eq? @binding "module.exports") (#set! name default))
((assignment_expression left: (member_expression) @binding right: (function_expression name: (_) @value))
  (#eq? @binding "module.exports") (#set! name default))
((assignment_expression left: (member_expression object: (_) @_exports property: (_) @binding)
  right: [(identifier) (member_expression) (new_expression)] @value)
  (#any-of? @_exports "exports" "module.exports"))

; These only hide outer names.
(arrow_function parameter: (identifier) @binding)
(catch_clause parameter: (identifier) @binding)
(return_statement (function_expression name: (_) @binding))
(object_pattern (shorthand_property_identifier_pattern) @binding)
(array_pattern (identifier) @binding)
[(string_fragment) (regex_pattern)] @text
