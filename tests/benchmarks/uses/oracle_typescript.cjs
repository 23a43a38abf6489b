// Prints the compiler's references in a TypeScript project, as scoring.py's `Answers`.
// Usage: node oracle_typescript.cjs NODE_MODULES FOLDER
// Aliases are followed. A key of an object literal or a pattern also refers to the property of the type that is
// expected there. A member overrides its namesakes in the types that its own extends or implements.
const path = require("node:path");

const [modules, root] = process.argv.slice(2);
const ts = require(path.join(modules, "typescript"));

const files = ts.sys.readDirectory(root, [".ts", ".tsx", ".mts", ".cts"], ["**/node_modules"]);
const program = ts.createProgram(files, {
  strict: true,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve,
  typeRoots: [path.join(modules, "@types")],
});
const checker = program.getTypeChecker();
const relative = (file) => path.relative(root, file).replaceAll(path.sep, "/");

function placeOf(node) {
  const file = node.getSourceFile();
  return { path: relative(file.fileName), line: file.getLineAndCharacterOfPosition(node.getStart()).line + 1 };
}

function idsOf(symbol) {
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const firsts = (symbol ? checker.getRootSymbols(symbol) : []).flatMap((each) => each.declarations?.[0] ?? []);
  return firsts.map((first) => `${relative(first.getSourceFile().fileName)}:${first.pos}`);
}

const propertyOf = (type, name) =>
  (type?.isUnion() ? type.types : type ? [type] : []).flatMap((each) => idsOf(each.getProperty(name)));

function symbolsOf(name) {
  const parent = name.parent;
  const found = idsOf(checker.getSymbolAtLocation(name));
  if (ts.isShorthandPropertyAssignment(parent)) found.push(...idsOf(checker.getShorthandAssignmentValueSymbol(parent)));
  if (ts.isObjectLiteralExpression(parent.parent) && parent.name === name) {
    found.push(...propertyOf(checker.getContextualType(parent.parent), name.text));
  }
  if (ts.isObjectBindingPattern(parent.parent) && (parent.propertyName ?? parent.name) === name) {
    found.push(...propertyOf(checker.getTypeAtLocation(parent.parent), name.text));
  }
  return found;
}

const isTopLevel = (node) => node !== undefined && ts.isSourceFile(node.parent);
const isMember = (node) => ts.isClassElement(node) || ts.isTypeElement(node) || ts.isEnumMember(node);

function kindOf(node) {
  if (ts.isVariableDeclaration(node) && ts.isVariableStatement(node.parent.parent) && isTopLevel(node.parent.parent)) {
    return node.initializer && ts.isFunctionLike(node.initializer) ? "function" : "constant";
  }
  if (isMember(node)) {
    const owner = ts.isTypeLiteralNode(node.parent) ? node.parent.parent : node.parent;
    if (!owner.name || !isTopLevel(owner)) return "";
    return ts.isMethodDeclaration(node) || ts.isMethodSignature(node) ? "method" : "field";
  }
  if (!isTopLevel(node) || ts.isModuleDeclaration(node) || ts.isImportEqualsDeclaration(node)) return undefined;
  return ts.isFunctionDeclaration(node) ? "function" : "type";
}

function overridden(owner, name, seen = new Set()) {
  const bases = (owner.heritageClauses ?? []).flatMap((clause) => clause.types.map(checker.getTypeAtLocation));
  return bases.flatMap((base) => [
    ...propertyOf(base, name),
    ...(base.symbol?.declarations ?? []).flatMap((each) => (seen.has(each) ? [] : overridden(each, name, seen.add(each)))),
  ]);
}

const declarations = [];
const references = [];
function visit(node) {
  if (ts.isIdentifier(node) || ts.isPrivateIdentifier(node)) {
    const place = { ...placeOf(node), name: node.text };
    const symbols = symbolsOf(node);
    const kind = node.parent.name === node ? kindOf(node.parent) : undefined;
    if (kind !== undefined && symbols.length) {
      const overrides = isMember(node.parent) ? overridden(node.parent.parent, node.text) : [];
      declarations.push({ ...place, symbol: symbols[0], kind, overrides });
    }
    references.push({ ...place, symbols });
  }
  ts.forEachChild(node, visit);
}
for (const file of files) visit(program.getSourceFile(file));
process.stdout.write(JSON.stringify({ files: files.map(relative), declarations, references }));
