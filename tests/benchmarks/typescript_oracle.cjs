// Prints the compiler's answer for each call in a folder, as JSON. calls_typescript.py states the rules.
// Usage: node typescript_oracle.cjs NODE_MODULES FOLDER [CONDITION...]
const path = require("node:path");

const [modules, root, ...customConditions] = process.argv.slice(2);
const ts = require(path.join(modules, "typescript"));

const files = new Set(ts.sys.readDirectory(root, [".ts", ".tsx", ".mts", ".cts"], ["**/node_modules"]));
const program = ts.createProgram([...files], {
  strict: true,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve,
  typeRoots: [path.join(modules, "@types")],
  customConditions,
});
const checker = program.getTypeChecker();

function placeOf(node) {
  const file = node.getSourceFile();
  const { line } = file.getLineAndCharacterOfPosition(node.getStart());
  return [path.relative(root, file.fileName).replaceAll(path.sep, "/"), line + 1];
}

function isDefinition(declaration) {
  if (ts.isParameter(declaration)) return ts.isParameterPropertyDeclaration(declaration, declaration.parent);
  if (!ts.isVariableDeclaration(declaration) && !ts.isBindingElement(declaration)) return true;
  const holder = ts.findAncestor(declaration, (node) => ts.isBlock(node) || ts.isFunctionLike(node));
  const value = declaration.initializer;
  return !holder || (value !== undefined && (ts.isFunctionLike(value) || ts.isClassExpression(value)));
}

function siteOf(name) {
  let symbol = checker.getSymbolAtLocation(name);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const declarations = symbol?.declarations ?? [];
  const inside = declarations
    .filter((declaration) => files.has(declaration.getSourceFile().fileName) && isDefinition(declaration))
    .map((declaration) => placeOf(ts.getNameOfDeclaration(declaration) ?? declaration));
  const [file, line] = placeOf(name);
  return { path: file, line, name: name.text, answered: declarations.length > 0, inside };
}

const sites = [];
function visit(node) {
  if (ts.isCallExpression(node) || ts.isNewExpression(node)) {
    const called = node.expression;
    if (ts.isIdentifier(called)) sites.push(siteOf(called));
    else if (ts.isPropertyAccessExpression(called)) sites.push(siteOf(called.name));
  }
  ts.forEachChild(node, visit);
}
for (const file of files) visit(program.getSourceFile(file));
process.stdout.write(JSON.stringify(sites));
