// Prints the references that javac finds in a Java project, as scoring.py's `Answers`.
// Usage: java Oracle.java FOLDER
// The project's dependencies are not on the class path, so names that rest on them have no answer.
import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.tools.*;

public class Oracle extends TreePathScanner<Void, Void> {
    static final List<String> declarations = new ArrayList<>(), references = new ArrayList<>();
    static JavacTask task;
    static Trees trees;
    CompilationUnitTree unit;
    String path, source;

    public static void main(String[] arguments) throws Exception {
        Path root = Path.of(arguments[0]);
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var sources = Files.walk(root).filter(file -> file.toString().matches(".*(?<!-info)\\.java")).toList();
        var options = List.of("-proc:none", "-encoding", "UTF-8", "-XDshould-stop.ifError=FLOW");
        var inputs = compiler.getStandardFileManager(null, null, null).getJavaFileObjectsFromPaths(sources);
        task = (JavacTask) compiler.getTask(null, null, error -> {}, options, null, inputs);
        trees = Trees.instance(task);
        var units = task.parse();
        task.analyze();
        List<String> files = new ArrayList<>();
        for (CompilationUnitTree unit : units) {
            Oracle oracle = new Oracle();
            oracle.unit = unit;
            oracle.path = root.relativize(Path.of(unit.getSourceFile().toUri())).toString().replace('\\', '/');
            oracle.source = unit.getSourceFile().getCharContent(true).toString();
            files.add(oracle.path);
            oracle.scan(unit, null);
        }
        System.out.printf("{\"files\":%s,\"declarations\":%s,\"references\":%s}", quoted(files), declarations, references);
    }

    static String quoted(List<String> texts) {
        return texts.stream().map(text -> '"' + text + '"').toList().toString();
    }

    static String id(Element element) {
        if (element.getKind() == ElementKind.CONSTRUCTOR) return id(element.getEnclosingElement());
        if (element instanceof TypeElement type) return task.getElements().getBinaryName(type).toString();
        if (!(element.getEnclosingElement() instanceof TypeElement owner)) return "local";
        return id(owner) + "#" + element.getSimpleName() + (element instanceof ExecutableElement ? "()" : "");
    }

    static Stream<TypeElement> ancestors(TypeElement type) {
        return task.getTypes().directSupertypes(type.asType()).stream()
            .map(base -> (TypeElement) task.getTypes().asElement(base))
            .flatMap(base -> Stream.concat(Stream.of(base), ancestors(base)));
    }

    String place(long position, CharSequence name) {
        long line = unit.getLineMap().getLineNumber(position);
        return "\"path\":\"%s\",\"line\":%d,\"name\":\"%s\"".formatted(path, line, name);
    }

    long end(Tree tree) {
        return tree == null ? -1 : trees.getSourcePositions().getEndPosition(unit, tree);
    }

    /** A declaration's name is the first such word after its modifiers and its type. */
    void declare(Tree tree, Tree... before) {
        Element element = trees.getElement(getCurrentPath());
        if (element == null || end(tree) < 0) return;
        boolean isConstructor = element.getKind() == ElementKind.CONSTRUCTOR;
        String name = (isConstructor ? element.getEnclosingElement() : element).getSimpleName().toString();
        long start = trees.getSourcePositions().getStartPosition(unit, tree);
        for (Tree each : before) start = Math.max(start, end(each));
        Matcher word = Pattern.compile("\\b" + Pattern.quote(name) + "\\b").matcher(source);
        if (name.isEmpty() || id(element).equals("local") || !word.find((int) start)) return;
        if (isConstructor) {
            references.add("{%s,\"symbols\":[\"%s\"]}".formatted(place(word.start(), name), id(element)));
            return;
        }
        List<String> bases = List.of();
        String kind = element.getModifiers().contains(Modifier.STATIC) ? "constant" : "field";
        if (element instanceof ExecutableElement method) {
            TypeElement owner = (TypeElement) method.getEnclosingElement();
            kind = kind.equals("constant") ? "function" : "method";
            bases = ancestors(owner).flatMap(base -> base.getEnclosedElements().stream())
                .filter(other -> other instanceof ExecutableElement base && task.getElements().overrides(method, base, owner))
                .map(Oracle::id).toList();
        }
        if (element instanceof TypeElement) kind = "type";
        if (id(element).matches(".*\\$\\d.*")) kind = ""; // in a local or anonymous class
        declarations.add("{%s,\"symbol\":\"%s\",\"kind\":\"%s\",\"overrides\":%s}"
            .formatted(place(word.start(), name), id(element), kind, quoted(bases)));
    }

    void refer(Tree tree, Name name) {
        if (end(tree) < 0 || name.contentEquals("this") || name.contentEquals("super") || name.contentEquals("class")) return;
        Element element = trees.getElement(getCurrentPath());
        boolean isKnown = element != null && element.asType().getKind() != TypeKind.ERROR;
        List<String> symbols = isKnown ? List.of(id(element)) : List.of();
        references.add("{%s,\"symbols\":%s}".formatted(place(end(tree) - 1, name), quoted(symbols)));
    }

    @Override public Void visitClass(ClassTree tree, Void none) {
        declare(tree, tree.getModifiers());
        return super.visitClass(tree, none);
    }

    @Override public Void visitMethod(MethodTree tree, Void none) {
        declare(tree, tree.getModifiers(), tree.getReturnType());
        return super.visitMethod(tree, none);
    }

    @Override public Void visitVariable(VariableTree tree, Void none) {
        declare(tree, tree.getModifiers());
        return super.visitVariable(tree, none);
    }

    @Override public Void visitIdentifier(IdentifierTree tree, Void none) {
        refer(tree, tree.getName());
        return null;
    }

    @Override public Void visitMemberSelect(MemberSelectTree tree, Void none) {
        refer(tree, tree.getIdentifier());
        return super.visitMemberSelect(tree, none);
    }

    @Override public Void visitMemberReference(MemberReferenceTree tree, Void none) {
        refer(tree, tree.getName());
        return super.visitMemberReference(tree, none);
    }
}
